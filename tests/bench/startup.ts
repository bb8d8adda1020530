import { dirname, join } from "node:path";
import { messageOf } from "../../lib/base/stop.ts";
import { build } from "../../scripts/build.ts";
import { POLAKO } from "../../scripts/programs.ts";
import { temporaryFolder } from "../../scripts/task.ts";
import { succeed } from "../succeed.ts";
import { type Figure, within } from "./figure.ts";
import { timeInTurns } from "./measure.ts";

/** Other tools that run coding agents unattended: the npm package, and its command. */
const OTHERS = [["ralphy-cli@4.7.2", "ralphy"], ["@ai-hero/sandcastle@0.13.0", "sandcastle"]] as const;

export default async function (): Promise<Figure[]> {
  using folder = temporaryFolder();
  const home = folder.path;
  const place = {
    cwd: home,
    env: { HOME: home, PATH: `${dirname(Deno.execPath())}:${Deno.env.get("PATH")}`, DENO_NO_UPDATE_CHECK: "1" },
  };
  const [polako] = await build(home, [POLAKO]) as [string];
  Deno.writeTextFileSync(join(home, "empty.js"), "");
  const others = await installOthers(home);

  const commands = [
    [Deno.execPath(), "run", "--no-config", "empty.js"],
    [polako, "--help"],
    [polako, "drain", "--help"],
    ...others.map(({ path }) => [path, "--help"]),
  ];
  const times = await timeInTurns(commands.map((argv) => ({ ...place, argv })), { rounds: 21, warmUps: 2 });
  const [empty, overview, drain, ...theirs] = times as [number, number, number, ...number[]];
  const overviewAgainst = (what: string, value: number) =>
    ({ what: "polako --help", ours: overview, unit: "ms", baseline: { what, value } }) as const;
  const againstEmpty = overviewAgainst("an empty Deno script", empty);
  return [
    within(2, againstEmpty),
    within(2, { ...againstEmpty, what: "polako drain --help", ours: drain }),
    ...others.map(({ name }, index) => within(1, overviewAgainst(`--help of ${name}`, theirs[index]!))),
  ];
}

/** Those that install with no scripts. Any other is left out, and said to be. */
async function installOthers(home: string): Promise<{ name: string; path: string }[]> {
  const installed = [];
  for (const [name, command] of OTHERS) {
    const prefix = join(home, command);
    try {
      await succeed({ argv: ["npm", "install", "--ignore-scripts", "--no-audit", "--prefix", prefix, name] });
      installed.push({ name, path: join(prefix, "node_modules/.bin", command) });
    } catch (error) {
      console.error(`Left out ${name}: ${messageOf(error)}`);
    }
  }
  return installed;
}
