import { join } from "node:path";
import { fatal } from "../../base/stop.ts";
import { homeFolder, makePrivateFolder } from "../../base/system/folders.ts";
import { statOf } from "../../base/system/look.ts";
import { located, which } from "../../base/system/which.ts";
import type { Place } from "../../core/place.ts";
import type { Enclosed, Extras, Sandbox, Temp } from "../../engine/ports/sandbox.ts";
import { bubblewrapArguments } from "./bubblewrap.ts";
import { freshFolder, makeClaudeHome, writeClaudeSettings } from "./claude_home.ts";
import { type Description, type Rule, settle } from "./description.ts";
import { allowed, cachesIn, type Env, forModel, ownFolders, withoutGitHub } from "./environment.ts";
import { hintFor, type Scene } from "./hint.ts";
import { opened, realOf } from "./paths.ts";
import { gitHubCredentials, otherCredentials } from "./private_paths.ts";
import { seatbeltProfile } from "./seatbelt.ts";
import { type Site, type Survey, survey } from "./survey.ts";

/** Short, because the path of a socket is limited to about 100 bytes. */
const SHORT_TEMP = "/run/polako";
const GIT = { GIT_CONFIG_NOSYSTEM: "1", GIT_TERMINAL_PROMPT: "0" };
const MAC = Deno.build.os === "darwin";

/** Looks at nothing and writes nothing until the first command. */
export function openSandbox(site: Site): Sandbox {
  const { settings } = site;
  const confined = !settings.unconfined;
  let found: Survey | undefined;
  const surveyed = (): Survey => found ??= survey(site, Deno.env.toObject());

  function tempOf(place: Place): Temp {
    const outside = makePrivateFolder(join(place.aside, "tmp"));
    // The last command may have locked it.
    if (Deno.lstatSync(outside).isDirectory) Deno.chmodSync(outside, 0o700);
    return { outside, inside: confined && !MAC ? SHORT_TEMP : outside };
  }

  function enclose(place: Place, typed: string[], extras: Extras = {}): Enclosed {
    // From the workspace, a relative path would name one of the agent's files.
    const argv = typed[0] === settings.claude ? typed.with(0, located(settings.claude)) : typed;
    const operator = Deno.env.toObject();
    const temp = tempOf(place);
    const fromSettings = extras.model ? writeClaudeSettings(place, operator, extras.env ?? {}) : undefined;
    const model = fromSettings ? forModel(operator, fromSettings) : {};
    const inside = confined
      ? confinement(surveyed(), place, temp, fromSettings && { ...model, ...fromSettings })
      : { rules: [], env: loggedOut(operator, temp.inside) };
    const passed = { ...allowed(operator, settings["sandbox.env"]), ...model };
    const wanted = { ...passed, ...inside.env, ...GIT, TMPDIR: temp.inside, ...extras.env };
    const env = withoutGitHub(wanted, operator);
    if (!confined) return { argv, cwd: place.workspace, env, clearEnv: true };
    const launcher = launcherFor({ rules: inside.rules, env, cwd: place.workspace });
    // bubblewrap starts outside the workspace, where a relative library path cannot name the agent's files.
    return { argv: [...launcher, ...argv], cwd: MAC ? place.workspace : "/", env, clearEnv: true };
  }

  const hint = (output: string): string | undefined =>
    hintFor(output, sceneOf(site, confined ? settle(surveyed().rules()) : []));
  return { confined, tempOf, enclose, hint };
}

function sceneOf({ settings, state, checkout }: Site, rules: Rule[]): Scene {
  const operator = Deno.env.toObject();
  const home = homeFolder();
  const passed = { ...allowed(operator, settings["sandbox.env"]), ...cachesIn(""), TMPDIR: "", PWD: "" };
  return {
    home,
    rules,
    closed: [realOf(state), realOf(checkout.gitDir), SHORT_TEMP, ...gitHubCredentials(operator, home)],
    credentials: otherCredentials(operator, home),
    withheld: Object.fromEntries(Object.entries(operator).filter(([name]) => !(name in passed))),
    look(path) {
      const info = statOf(path);
      return info && { real: realOf(path), socket: info.isSocket === true };
    },
  };
}

/** `model` holds the model's variables, if the command is Claude Code. */
function confinement(
  found: Survey,
  place: Place,
  temp: Temp,
  model: Env | undefined,
): Pick<Description, "rules" | "env"> {
  const claude = model && makeClaudeHome(place, model, MAC ? undefined : found.lendLogin());
  // Seatbelt can deny a folder, but cannot put an empty one in its place.
  const home = MAC ? freshFolder(join(place.aside, "home")) : undefined;
  const rules: Rule[] = [
    ...found.rules(),
    ...(place.read ?? []).flatMap((path) => opened("read", path)),
    ...opened(place.readOnly ? "read" : "write", place.workspace),
    { access: "write", path: realOf(temp.inside), from: temp.outside },
    ...(home ? opened("write", home) : []),
    ...(claude?.rules ?? []),
  ];
  const env = {
    ...found.toolchainHomes,
    ...cachesIn(found.cache),
    ...(home && { HOME: home }),
    ...(claude && { CLAUDE_CONFIG_DIR: claude.folder, CLAUDE_CODE_TMPDIR: temp.inside }),
  };
  return { rules: settle(rules), env };
}

/** Without a sandbox, gh's config, the keyring and git's credential helpers are at least not found by accident. */
function loggedOut(operator: Env, temp: string): Env {
  return {
    ...ownFolders(operator),
    GH_CONFIG_DIR: join(temp, "no-gh"),
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_SSH_COMMAND: "false",
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
  };
}

function launcherFor(description: Description): string[] {
  if (MAC) return ["/usr/bin/sandbox-exec", "-p", seatbeltProfile(description)];
  const bwrap = which("bwrap");
  if (bwrap) return [bwrap, ...bubblewrapArguments(description)];
  throw fatal(
    "bubblewrap, which confines the agent, is not installed.\n" +
      "Install the package bubblewrap (`sudo apt install bubblewrap`), or pass --unconfined inside a container.",
  );
}
