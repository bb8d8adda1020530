/** What an agent, or a command of the project, gets beyond a step of polako's own. */
import { basename, dirname, join } from "node:path";
import { homeFolder, makePrivateFolder } from "../../base/system/folders.ts";
import { statOf } from "../../base/system/look.ts";
import { removeFolder } from "../../base/system/remove_folder.ts";
import { parseAllowedHost } from "../../core/network/allowlist.ts";
import { tokenVariablesIn } from "../../core/network/credentials.ts";
import type { Endpoint } from "../../core/network/endpoint.ts";
import type { ProjectFiles } from "../../core/network/registries.ts";
import { holdsGitHubToken } from "../../core/trust/secrets.ts";
import { type Env, withoutGitHub } from "../../core/trust/variables.ts";
import { tokenLeftOut, variableLeftOut } from "../../core/wording/network.ts";
import type { Enclosed, Launch } from "../../engine/ports/sandbox.ts";
import { cacheFor } from "./caches.ts";
import { confine, type Interior, interiorOf, MAC, tempOf } from "./confine.ts";
import { accessAt, type Rule, settle } from "./description.ts";
import { cachesIn, ownProxy, proxiedBy, withoutRegistryTokens } from "./environment.ts";
import { namedHosts, registryHosts } from "./hosts.ts";
import { type ControlGroup, SET_LIMITS } from "./limits.ts";
import { connectByForwarder, connectOnLoopback } from "./network.ts";
import { byVisibility, type PackageConfig, packageConfigs, writeRegistrySettings } from "./package_config.ts";
import { opened, realOf } from "./paths.ts";
import { masks } from "./private_paths.ts";
import type { Repository, Survey } from "./survey.ts";

/** What the sandbox knows when a command is about to start. */
export interface Surroundings {
  repository: Repository;
  survey: Survey;
  files: ProjectFiles;
  group?: ControlGroup;
  /** The variables that any command gets. */
  env: Env;
  /** The start of the path of a folder that lasts as long as the command. */
  scratchPrefix: string;
  hasTerminal?: boolean;
  onRefused(target: Endpoint): void;
  warn(text: string): void;
}

export interface Prepared extends AsyncDisposable {
  command: Enclosed;
}

export type Start = Omit<Launch, "limit" | "stdin">;

/** Opens a command's network and caches. Dispose of the result when the command has ended. */
export async function prepare(around: Surroundings, start: Start): Promise<Prepared> {
  const { repository, survey, files, group, hasTerminal, onRefused } = around;
  const { place, needs = {} } = start;
  const operator = { ...Deno.env.toObject(), ...needs.proxySettings };
  await using stack = new AsyncDisposableStack();
  const scratch = Deno.makeTempDirSync({ dir: dirname(around.scratchPrefix), prefix: basename(around.scratchPrefix) });
  stack.defer(() => removeFolder(scratch));

  const configs = packageConfigs(operator, homeFolder());
  const named = namedHosts(repository.settings);
  const hosts = named && [
    ...named,
    ...registryHosts(files, configs, around.env, repository.settings),
    ...(needs.hosts ?? []).flatMap((entry) => parseAllowedHost(entry) ?? []),
  ];
  const plan = { hosts, api: needs.api, onRefused, willCall: Boolean(needs.api || start.isSetup) };
  const { network, ports, prelude, rules: forwarding } = stack.use(
    hosts && !MAC
      ? connectByForwarder(plan, operator, scratch, tempOf(place, true))
      : await connectOnLoopback(plan, operator),
  );

  const interior = interiorOf(survey, place, operator.PATH);
  const own = ownFolders(repository.state, await cacheFor(repository, start), scratch);
  const rules = [
    ...survey.systemSettings,
    ...[Deno.execPath(), ...needs.programs ?? []].flatMap(survey.program),
    ...interior.rules,
    ...needs.agentGrants ? survey.agentGrants : [],
    ...own.rules,
    ...forwarding,
    ...(needs.read ?? []).flatMap((path) => opened("read", path)),
    ...(needs.write ?? []).flatMap((path) => opened("write", path)),
  ];
  rules.push(...packageConfigRules(around, configs, rules, interior.env.HOME ?? join(scratch, "home"), start.isSetup));

  const tokens = [...files.texts.values(), ...configs.map(({ text }) => text)].flatMap(tokenVariablesIn);
  for (const name of start.isSetup ? tokens : []) {
    if (operator[name] && !(name in around.env)) around.warn(variableLeftOut(name, operator[name], repository.sources));
  }
  const passed: Env = {
    ...start.isSetup ? around.env : withoutRegistryTokens(around.env, tokens),
    ...interior.env,
    ...own.env,
  };
  const env = withoutGitHub({
    ...passed,
    ...needs.env,
    ...Object.fromEntries((needs.tempVariables ?? []).map((name) => [name, passed.TMPDIR!])),
    ...hosts ? proxiedBy(ports.proxy!, passed) : ownProxy(operator),
    ...needs.api?.pointAt(`http://127.0.0.1:${ports.gateway}`),
    ...start.env,
  }, operator);
  const argv = MAC ? start.argv : ["sh", "-c", `${SET_LIMITS}\n${prelude ?? ""}\nexec "$@"`, "sh", ...start.argv];
  const command = confine(argv, env, { rules, cwd: place.workspace, network, hasTerminal });
  const held = stack.move();
  return {
    command: { ...command, argv: [...group?.argv ?? [], ...command.argv], env: { ...env, ...group?.env } },
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
}

/** On Linux every cache shows under one path, which a virtual environment or a store may have noted. */
export function ownFolders(state: string, cache: string, scratch: string, isMac = MAC): Interior {
  if (!isMac) {
    const path = join(realOf(state), "cache");
    return { rules: [{ access: "write", path, from: cache }], env: cachesIn(path) };
  }
  // The workspace's temp folder has too long a path for a socket.
  const temp = makePrivateFolder(join(scratch, "tmp"));
  return { rules: [cache, temp].flatMap((path) => opened("write", path)), env: { ...cachesIn(cache), TMPDIR: temp } };
}

/**
 * A config with a token shows to setup alone, and only if a setting opens it. In the place of one that does not show,
 * commands find its registries, in the home folder that `home` stands for.
 */
function packageConfigRules(
  { warn, repository }: Surroundings,
  configs: readonly PackageConfig[],
  rules: readonly Rule[],
  home: string,
  isSetup?: boolean,
): Rule[] {
  const settled = settle(rules);
  const { shown, hidden } = byVisibility(configs, settled);
  const covered = shown.filter(({ holdsToken, text }) => holdsGitHubToken(text) || (holdsToken && !isSetup));
  const withheld = [...hidden, ...covered];
  for (const config of isSetup ? withheld : []) {
    const notice = tokenLeftOut(config.path.replace(realOf(homeFolder()), "~"), config, repository.sources);
    if (notice) warn(notice);
  }
  const written = writeRegistrySettings(withheld, home);
  const standIns = written.map((
    name,
  ) => ({ access: "read", path: join(realOf(homeFolder()), name), from: join(home, name) } as const));
  // No mount point can be made in a read-only folder.
  const mountable = standIns.filter(({ path }) => statOf(path) || accessAt(settled, path) !== "read");
  return [...masks(covered.map(({ path }) => path)), ...MAC ? [] : mountable];
}
