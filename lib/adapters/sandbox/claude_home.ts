import { join } from "node:path";
import { homeFolder, makePrivateFolder } from "../../base/system/folders.ts";
import { entriesOf, ifReadable } from "../../base/system/look.ts";
import type { Place } from "../../core/place.ts";
import { claudeConfigFolder, type Json, operatorSettings, readJson } from "./claude_config.ts";
import type { Rule } from "./description.ts";
import { cloudsOf, type Env, withoutGitHub } from "./environment.ts";
import { opened, realOf } from "./paths.ts";
import { claudeSettingsFile } from "./place.ts";
import { pathsNamed } from "./private_paths.ts";

// deno-fmt-ignore
const KEPT_SETTINGS = [
  "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "forceLoginMethod", "forceLoginOrgUUID",
  "model", "modelOverrides", "modelSettings", "effortLevel", "maxEffortLevel", "attribution", "includeCoAuthoredBy",
];
// deno-fmt-ignore
const CLOUD_FILES = [
  "GOOGLE_APPLICATION_CREDENTIALS", "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE",
  "AZURE_FEDERATED_TOKEN_FILE", "CLAUDE_CODE_CLIENT_CERT", "CLAUDE_CODE_CLIENT_KEY",
];

/** Writes the operator's login and model settings, and nothing that would run. Returns the variables among them. */
export function writeClaudeSettings(place: Place, operator: Env, ours: Env): Env {
  const settings = settingsForRun(operatorSettings(), operator, ours);
  makePrivateFolder(join(place.aside, "claude"));
  writeJson(claudeSettingsFile(place), settings);
  return settings.env;
}

/** A variable in the settings beats the environment, so those that polako sets, `ours`, are left out. */
export function settingsForRun(own: Json, operator: Env, ours: Env): Json & { env: Env } {
  const named = Object.entries(own.env ?? {}).filter(([name]) => name !== "CLAUDE_CONFIG_DIR" && !(name in ours));
  const variables = Object.fromEntries(named.map(([name, value]) => [name, String(value)]));
  const env = withoutGitHub(variables, { ...variables, ...operator });
  const permissions = only((own.permissions ?? {}) as Json, ["deny"]);
  return { ...only(own, KEPT_SETTINGS), env, permissions, disableAllHooks: true };
}

/** A config folder for one run. Only the transcripts outlast it, so no run can leave settings for the next. */
export function makeClaudeHome(place: Place, env: Env, login?: string): { folder: string; rules: Rule[] } {
  const folder = freshFolder(join(place.aside, "claude", "runs"));
  const transcripts = makePrivateFolder(transcriptsOf(place));
  Deno.symlinkSync(transcripts, join(folder, "projects"));
  const account = readJson(join(Deno.env.get("CLAUDE_CONFIG_DIR") || homeFolder(), ".claude.json"));
  writeJson(join(folder, ".claude.json"), only(account, ["oauthAccount", "primaryApiKey"]));

  const cloud = cloudsOf(env).flatMap(({ files }) => files.map((path) => join(homeFolder(), path)));
  const rules: Rule[] = [
    ...[claudeSettingsFile(place), ...cloud, ...pathsNamed(env, CLOUD_FILES)].flatMap((path) => opened("read", path)),
    ...[folder, transcripts].flatMap((path) => opened("write", path)),
  ];
  // Claude Code fails to rename over a mounted file, and then writes into it.
  if (login) rules.push({ access: "write", path: join(realOf(folder), ".credentials.json"), from: login });
  return { folder, rules };
}

/** An empty folder under a name that no earlier command knew. The earlier ones go. */
export function freshFolder(parent: string): string {
  ifReadable(() => Deno.removeSync(parent, { recursive: true }));
  return Deno.makeTempDirSync({ dir: makePrivateFolder(parent) });
}

/** Copies a transcript to the operator's own Claude Code, so that `cd WORKSPACE && claude --resume ID` works. */
export function keepTranscript(place: Place, sessionId: string): void {
  const name = `${sessionId}.jsonl`;
  // Listings tell links from what they point to, and the agent could have planted either.
  for (const project of entriesOf(transcriptsOf(place))) {
    const from = join(transcriptsOf(place), project.name);
    if (!project.isDirectory || !isFolderOf(place, project.name)) continue;
    if (!entriesOf(from).some((entry) => entry.isFile && entry.name === name)) continue;
    const to = join(makePrivateFolder(join(claudeConfigFolder(), "projects", project.name)), name);
    Deno.copyFileSync(join(from, name), to);
    Deno.chmodSync(to, 0o600);
  }
}

/** Claude Code names the folder after the workspace's path, and ends a long one in a hash. */
function isFolderOf(place: Place, name: string): boolean {
  const expected = realOf(place.workspace).replace(/[^a-zA-Z0-9]/g, "-");
  return expected.length > 200 ? name.startsWith(expected.slice(0, 200)) : name === expected;
}

function transcriptsOf(place: Place): string {
  return join(place.aside, "claude", "projects");
}

function only(object: Json, keys: readonly string[]): Json {
  return Object.fromEntries(Object.entries(object).filter(([key]) => keys.includes(key)));
}

function writeJson(path: string, value: Json): void {
  Deno.writeTextFileSync(path, JSON.stringify(value), { mode: 0o600 });
}
