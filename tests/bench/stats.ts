import { dirname, join } from "node:path";
import { permissionFlags } from "../../lib/config/verbs.ts";
import { temporaryFolder } from "../../scripts/task.ts";
import { writeHistory } from "../stories/stats_history.ts";
import { succeed } from "../succeed.ts";
import { atMost, type Figure } from "./figure.ts";
import { peakMemory, timeInTurns } from "./measure.ts";
import { bundled } from "./rig.ts";

const RECORDS = 50_000;

const PARSE_ONLY = `
  let rest = "";
  for await (const text of (await Deno.open(Deno.args[0])).readable.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\\n");
    rest = lines.pop();
    lines.forEach((line) => JSON.parse(line));
  }`;

export default async function (): Promise<Figure[]> {
  using folder = temporaryFolder();
  const home = folder.path;
  const file = join(home, ".polako/metrics/acme--app.jsonl");
  Deno.mkdirSync(dirname(file), { recursive: true });
  writeHistory(file, RECORDS, Date.UTC(2024, 0, 1), 400);
  const permissions = permissionFlags("stats").map((flag) => flag.replaceAll("${HOME}", home));
  const argv = await bundled("verbs/stats.ts", permissions);
  const stats = { argv: [...argv, "--by", "shift", "--html", "page.html", "--json"], cwd: home, env: { HOME: home } };

  const { skipped, totals } = JSON.parse((await succeed(stats)).stdout);
  if (skipped.torn > 0 || totals.runs < RECORDS / 2) throw new Error("stats did not read all the records.");
  const parseOnly = { argv: [Deno.execPath(), "eval", "--no-config", PARSE_ONLY, file], env: { HOME: home } };
  const [ours, bare] = await timeInTurns([stats, parseOnly], { rounds: 3, warmUps: 0 }) as [number, number];
  const what = "stats on 50,000 records";
  return [
    atMost(5_000, { what, ours, unit: "ms", baseline: { what: "JSON.parse of each line", value: bare } }),
    atMost(300, { what: `${what}, peak memory`, ours: await peakMemory(stats), unit: "MB" }),
  ];
}
