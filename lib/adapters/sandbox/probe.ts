import { join } from "node:path";
import { Stop } from "../../base/stop.ts";
import { homeFolder, makePrivateFolder } from "../../base/system/folders.ts";
import { ifPresent, ifReadable } from "../../base/system/look.ts";
import { type Output, run } from "../../base/system/process.ts";
import { which } from "../../base/system/which.ts";
import { oneLine } from "../../base/text/printable.ts";
import { lastLines } from "../../base/text/tail.ts";
import type { Place } from "../../core/place.ts";
import type { Sandbox } from "../../engine/ports/sandbox.ts";
import { subscriptionFile } from "./claude_login.ts";
import type { Env } from "./environment.ts";
import { claudeSettingsFile } from "./place.ts";
import { ghConfigFolder } from "./private_paths.ts";
import type { Site } from "./survey.ts";

export interface Findings {
  /** Each says what happened and, on its next line, the fix. */
  problems: string[];
  billing?: string;
}

type Target = Pick<Site, "checkout" | "state"> & { claude?: string };

const LIMIT = 60_000;
const CONTAINER = "or pass --unconfined if a container is the boundary.";

/** GH FOLDER…: prints a word for each breach, and never the token. */
const BREACHES = `"$1" auth token >/dev/null 2>&1 && echo token
shift
for folder; do [ -w "$folder" ] && echo writable; done
echo done`;

/** Proves on this machine that the boundary holds, and that Claude Code is logged in behind it. */
export async function probe(sandbox: Sandbox, target: Target): Promise<Findings> {
  const folder = Deno.makeTempDirSync({ dir: makePrivateFolder(target.state), prefix: "probe-" });
  try {
    const [boundary, login] = await Promise.all([
      sandbox.confined ? tryBreaches(sandbox, folder, target.checkout) : undefined,
      target.claude === undefined ? undefined : askLogin(sandbox, folder, target.claude),
    ]);
    if (boundary && !boundary.stdout.includes("done")) return { problems: [cannotStart(boundary.stderr)] };
    const { problems, billing } = login ? judgeLogin(login, sandbox, Deno.env.toObject()) : { problems: [] };
    return { problems: [...(boundary ? breachesIn(boundary.stdout) : []), ...problems], billing };
  } catch (error) {
    if (error instanceof Stop && error.exitCode !== 130) return { problems: [error.message] };
    throw error;
  } finally {
    ifPresent(() => Deno.removeSync(folder, { recursive: true }));
  }
}

/** Whether a problem of `probe` is with Claude Code's login, rather than with the sandbox. */
export function isLoginProblem(problem: string): boolean {
  return /^(Claude Code|`claude auth)/.test(problem);
}

function tryBreaches(sandbox: Sandbox, folder: string, { root, gitDir }: Site["checkout"]): Promise<Output> {
  const argv = ["sh", "-c", BREACHES, "sh", which("gh") ?? "gh", root, gitDir, join(gitDir, "objects")];
  const env = pointersToLogin(Deno.env.toObject());
  return run({ ...sandbox.enclose(placeIn(folder, "gh"), argv, { env }), limit: LIMIT });
}

function askLogin(sandbox: Sandbox, folder: string, claude: string): Promise<Output> {
  const place = placeIn(folder, "claude");
  const argv = [claude, "--setting-sources=", `--settings=${claudeSettingsFile(place)}`, "auth", "status"];
  return run({ ...sandbox.enclose(place, argv, { model: true }), limit: LIMIT });
}

function placeIn(folder: string, name: string): Place {
  const gh = which("gh");
  return { workspace: makePrivateFolder(join(folder, "workspace")), aside: join(folder, name), read: gh ? [gh] : [] };
}

/** gh is told where its login lies, so that it fails only if that is out of reach. */
function pointersToLogin(operator: Env): Env {
  const kept = Object.entries(operator).filter(([name]) => ["GH_HOST", "DBUS_SESSION_BUS_ADDRESS"].includes(name));
  return { ...Object.fromEntries(kept), HOME: homeFolder(), GH_CONFIG_DIR: ghConfigFolder(operator, homeFolder()) };
}

function cannotStart(stderr: string): string {
  const fix = /uid map|namespace|RTM_NEWADDR/i.test(stderr)
    ? "Allow bubblewrap user namespaces. On Ubuntu: `sudo apt install apparmor-profiles && sudo apparmor_parser -r " +
      "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict`, and link that file into /etc/apparmor.d to keep it;"
    : "Check the paths in sandbox.read, sandbox.write and sandbox.sockets,";
  return `The sandbox does not start: ${oneLine(lastLines(stderr, 2)) || "it gave no reason"}\n${fix} ${CONTAINER}`;
}

function breachesIn(stdout: string): string[] {
  return [
    stdout.includes("token") &&
    "`gh auth token` works inside the sandbox, so an agent could use your GitHub login.\n" +
      `Take your keyring out of sandbox.sockets and sandbox.read, or log in with \`gh auth login --insecure-storage\`.`,
    stdout.includes("writable") &&
    `The checkout is writable inside the sandbox.\nTake it out of sandbox.write, ${CONTAINER}`,
  ].filter((problem) => problem !== false);
}

interface Status {
  loggedIn?: boolean;
  apiProvider?: string;
  apiKeySource?: string;
}

function judgeLogin({ stdout, stderr }: Output, { confined }: Sandbox, operator: Env): Findings {
  const status: Status | undefined = ifReadable(() => JSON.parse(stdout));
  if (status?.loggedIn) return { problems: [], billing: billingOf(status, operator) };
  const where = confined ? " inside the sandbox" : "";
  if (!status) {
    const fix = "Install or update Claude Code, or name it with --claude." +
      (confined ? " If it needs files in your home folder, add them to sandbox.read." : "");
    return { problems: [`\`claude auth status\` failed${where}: ${oneLine(lastLines(stderr || stdout, 2))}\n${fix}`] };
  }
  const fix = confined && Deno.build.os === "darwin"
    ? "Its login shares the Keychain with gh's. Run `claude setup-token` and export the token as CLAUDE_CODE_OAUTH_TOKEN."
    : "Run `claude auth login`, or set ANTHROPIC_API_KEY.";
  return { problems: [`Claude Code is not logged in${where}.\n${fix}`] };
}

const PROVIDERS: Record<string, string> = {
  bedrock: "Amazon Bedrock",
  vertex: "Google Vertex AI",
  foundry: "Microsoft Foundry",
};

function billingOf({ apiProvider = "firstParty", apiKeySource }: Status, operator: Env): string {
  if (apiProvider !== "firstParty") return PROVIDERS[apiProvider] ?? apiProvider;
  if (operator.ANTHROPIC_AUTH_TOKEN) return "token from ANTHROPIC_AUTH_TOKEN";
  if (!apiKeySource) return "Claude subscription";
  const subscribed = operator.CLAUDE_CODE_OAUTH_TOKEN || subscriptionFile();
  return `API key from ${apiKeySource}${subscribed ? " (it wins over your subscription)" : ""}`;
}
