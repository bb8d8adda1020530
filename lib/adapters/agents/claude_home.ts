/** The files that a run of Claude Code has in the place of the operator's own. */
import { join } from "node:path";
import { freshFolder, makePrivateFolder } from "../../base/system/folders.ts";
import type { Place } from "../../core/place.ts";
import type { Env } from "../../core/trust/variables.ts";
import type { Json } from "./claude_config.ts";

// deno-fmt-ignore
const KEPT_SETTINGS = [
  "forceLoginMethod", "forceLoginOrgUUID", "model", "modelOverrides", "modelSettings", "effortLevel", "maxEffortLevel",
  "attribution", "includeCoAuthoredBy",
];
/** These hand out a key, so a run has them only where no gateway can do that for it. */
const LOGIN_COMMANDS = ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"];

export interface ClaudeHome {
  folder: string;
  transcripts: string;
  /** Puts a login into the folder, also while the run goes on. */
  lend(login: string): void;
}

/** The file for `--setting-sources "" --settings FILE`. */
export function claudeSettingsFile(place: Place): string {
  return join(place.aside, "claude", "settings.json");
}

/** The operator's login and model settings, and nothing else that would run. Their variables come by the environment. */
export function settingsForRun(own: Json, logsInItself: boolean): Json {
  const permissions = only((own.permissions ?? {}) as Json, ["deny"]);
  return {
    ...only(own, [...KEPT_SETTINGS, ...logsInItself ? LOGIN_COMMANDS : []]),
    permissions,
    disableAllHooks: true,
  };
}

export function writeClaudeSettings(place: Place, settings: Json): string {
  makePrivateFolder(join(place.aside, "claude"));
  Deno.writeTextFileSync(claudeSettingsFile(place), JSON.stringify(settings), { mode: 0o600 });
  return claudeSettingsFile(place);
}

/** A config folder for one run. Only the transcripts outlast it, so no run can leave settings for the next. */
export function makeClaudeHome(place: Place, account: Json, env: Env): ClaudeHome {
  const folder = freshFolder(join(place.aside, "claude", "runs"));
  const transcripts = makePrivateFolder(join(place.aside, "claude", "projects"));
  Deno.symlinkSync(transcripts, join(folder, "projects"));
  const state = {
    ...only(account, ["oauthAccount", "theme"]),
    // A person who takes the conversation over has answered a first start's questions already.
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY?.slice(-20)].filter(Boolean) },
    projects: { [Deno.realPathSync(place.workspace)]: { hasTrustDialogAccepted: true } },
  };
  Deno.writeTextFileSync(join(folder, ".claude.json"), JSON.stringify(state), { mode: 0o600 });
  return {
    folder,
    transcripts,
    lend(login) {
      // The run may have put a link there, which a rename does not follow.
      Deno.writeTextFileSync(`${folder}.login`, login, { mode: 0o600 });
      Deno.renameSync(`${folder}.login`, join(folder, ".credentials.json"));
    },
  };
}

function only(object: Json, keys: readonly string[]): Json {
  return Object.fromEntries(Object.entries(object).filter(([key]) => keys.includes(key)));
}
