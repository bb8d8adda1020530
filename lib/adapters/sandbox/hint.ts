import { isModelKey, isRegistryToken } from "../../core/network/credentials.ts";
import { holdsGitHubToken } from "../../core/trust/secrets.ts";
import { type Env, isGitHubName } from "../../core/trust/variables.ts";
import { configFor, type Sources } from "../../core/wording/network.ts";
import { accessAt, type Rule, within } from "./description.ts";
import { isPackageConfig } from "./package_config.ts";

export interface Scene {
  home: string;
  /** Settled. Empty without a sandbox. */
  rules: readonly Rule[];
  /** Paths that no setting should be suggested for. */
  closed: readonly string[];
  /** Paths that a setting opens at a price. The output is the agent's to choose, so their hint says what it is. */
  credentials: readonly string[];
  /** The operator's variables that commands do not get. */
  withheld: Env;
  /** The ports of this machine that commands reach, or undefined if they reach all. */
  ports?: readonly number[];
  sources?: Sources;
  /** What lies at a path outside the sandbox. */
  look(path: string): { real: string; socket: boolean } | undefined;
}

// deno-fmt-ignore
const TROUBLE_WORDS = [
  "no such", "not found", "cannot", "can't", "could ?not", "couldn't", "unable", "fail", "denied", "not permitted",
  "read-only", "refused", "missing", "not set", "unset", "unbound", "undefined", "required", "must be set", "not exist",
  "error",
];
const ERROR_CODE = String.raw`\bE[A-Z]{4,}\b`;
const TROUBLE = new RegExp([...TROUBLE_WORDS, ERROR_CODE].join("|"), "i");
/** A path from `/` or `~/` that is not the rest of a word, up to a space, a quote or punctuation. */
const PATH = /(?<![\w.~-])(?:unix:\/\/)?(~?\/[^\s'"`‘’:,;()<>[\]]+)/g;
const VARIABLE = /\b[A-Z][A-Z0-9_]{3,}\b/g;
const UNWRITABLE = /read-only file system|EROFS|operation not permitted/i;
const NEEDS_LOGIN = /\bE40[13]\b|ENEEDAUTH|ERR_PNPM_FETCH_40[13]/;
const NO_CONNECTION = /refused|(failed|unable|could ?not|couldn't|can't|cannot) (to )?connect/i;
/** As Node, curl, psql and Go name a port of this machine. */
const LOCAL_PORT = /(?:localhost|127\.0\.0\.1|::1)[\]"')]*(?::|,? port |, )(\d{4,5})\b/;
const PORT_TAKEN = /EADDRINUSE|address already in use/i;
const NO_NAME_SERVER = /EAI_AGAIN|temporary failure in name resolution|could not resolve host|UnknownHostException/i;
const MAX_PATHS = 200;

/** For the output of a failed command: the setting that opens what it missed. */
export function hintFor(output: string, scene: Scene): string | undefined {
  const lines = output.slice(-20_000).split("\n").filter((line) => TROUBLE.test(line)).reverse();
  const mentions = lines.flatMap((line) =>
    [...line.matchAll(PATH)]
      .map(([, path]) => ({ line, path: path!.replace(/^~/, () => scene.home).replace(/\.$/, "") }))
  );
  const login = NEEDS_LOGIN.test(output) && loginHint(scene);
  if (login) return login;
  for (const { line, path } of mentions.slice(0, MAX_PATHS)) {
    const hint = pathHint(path, line, scene);
    if (hint) return hint;
  }
  const [, port] = LOCAL_PORT.exec(lines.filter((line) => NO_CONNECTION.test(line)).join("\n")) ?? [];
  if (port && scene.ports?.includes(Number(port)) === false) {
    return `In the sandbox, localhost is the command's own. If port ${port} is a service of this machine, ` +
      `add ${port} to sandbox.ports in ${configFor(["sandbox.ports"], scene.sources)}.`;
  }
  if (scene.ports && PORT_TAKEN.test(output)) {
    return "If sandbox.ports or a package config such as .npmrc names that port, it leads to this machine's, " +
      "and nothing in the sandbox can listen on it. Give the tests another.";
  }
  if (scene.ports && NO_NAME_SERVER.test(output)) {
    const config = configFor(["sandbox.hosts"], scene.sources);
    return "The sandbox has no name server: a program reaches a host only through the proxy in https_proxy. " +
      `If it cannot use one, leave the network open with "sandbox.hosts": ["*"] in ${config}.`;
  }
  const name = lines.flatMap((line) => line.match(VARIABLE) ?? [])
    .find((word) => Object.hasOwn(scene.withheld, word));
  return name && variableHint(name, scene);
}

/** A registry does not say which login it missed, so this names each that setup does not get. */
function loginHint(scene: Scene): string {
  const variables = Object.keys(scene.withheld).filter(isRegistryToken).map((name) => variableHint(name, scene));
  return [...variables, pathHint(`${scene.home}/.npmrc`, "", scene)].filter(Boolean).join(" ");
}

function variableHint(name: string, { withheld, sources }: Scene): string {
  if (isModelKey(name)) {
    return `${name} is a model's key, which only its agent gets. If tests want one set, add "${name}=dummy" to sandbox.env.`;
  }
  const scope = isRegistryToken(name) ? " Only setup then gets it." : "";
  return isGitHubName(name) || holdsGitHubToken(withheld[name]!)
    ? `${name} is never passed to a workspace, and no setting changes that.`
    : `The variable ${name} is not passed to a workspace. ${advice("env", name, sources)}${scope}`;
}

function pathHint(path: string, line: string, scene: Scene): string | undefined {
  const { home, rules, closed, credentials, look, sources } = scene;
  if (rules.length === 0) return undefined;
  const found = look(path);
  const real = found?.real ?? path;
  if (within(home, real) || closed.some((other) => within(real, other))) return undefined;
  const access = accessAt(rules, real);
  const shown = within(path, home) ? `~${path.slice(home.length)}` : path;
  if (access === "write" || access === "socket") return undefined;
  if (found?.socket) {
    return `The sandbox hides the socket ${shown}. ${advice("sockets", shown, sources)} ` +
      "The agent could then use it as you can.";
  }
  const price = isPackageConfig(shown.replace(/^~\//, ""))
    ? " If it holds a token, only setup then sees it."
    : credentials.some((other) => within(real, other))
    ? " The agent would get the credentials in it."
    : "";
  if (access !== "read" && found) return `The sandbox hides ${shown}. ${advice("read", shown, sources)}${price}`;
  if (access === "scratch" || !UNWRITABLE.test(line)) return undefined;
  const folder = found ? shown : shown.replace(/(?<=.)\/[^/]*$/, "");
  return `${folder} is read-only in the sandbox. ${advice("write", folder, sources)}`;
}

function advice(key: string, value: string, sources?: Sources): string {
  const setting = `sandbox.${key}`;
  return `If the command needs it, add ${JSON.stringify(value)} to ${setting} in ${configFor([setting], sources)}.`;
}
