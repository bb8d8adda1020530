import { dirname, join } from "node:path";
import { build } from "../../scripts/build.ts";
import { POLAKO } from "../../scripts/programs.ts";
import { temporaryFolder } from "../../scripts/task.ts";
import { type Figure, within } from "./figure.ts";
import { timeInTurns } from "./measure.ts";

export default async function (): Promise<Figure> {
  using folder = temporaryFolder();
  const home = folder.path;
  const env = { HOME: home, PATH: `${dirname(Deno.execPath())}:${Deno.env.get("PATH")}`, DENO_NO_UPDATE_CHECK: "1" };
  const [polako] = await build(home, [POLAKO]) as [string];
  Deno.writeTextFileSync(join(home, "empty.js"), "");
  const commands = [[polako, "--help"], [Deno.execPath(), "run", "--no-config", "empty.js"]]
    .map((argv) => ({ argv, cwd: home, env }));
  const [ours, value] = await timeInTurns(commands, { rounds: 21, warmUps: 2 }) as [number, number];
  return within(2, { what: "`polako --help`", ours, unit: "ms", baseline: { what: "an empty Deno script", value } });
}
