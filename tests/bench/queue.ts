import { issueFields } from "../../lib/adapters/github/fields.ts";
import type { Scenario } from "../stage/stage.ts";
import { atMost, type Figure, within } from "./figure.ts";
import { peakMemory, timeInTurns } from "./measure.ts";
import { distantStage, onStage, polako, seededRandom } from "./rig.ts";

const VERBS = ["status", "drain --dry-run", "batch -n"];

/** The shorter a run, the more of it is noise, and so the more rounds it gets. */
const BACKLOGS = [
  { size: 10, rounds: 41, warmUps: 1 },
  { size: 1_000, rounds: 3, warmUps: 1 },
  { size: 10_000, rounds: 1, warmUps: 0, withMemory: true },
];

/** The same fields, a gh process a page, and nothing done with them. */
const QUERY =
  `query($after: String) { repository(owner: "acme", name: "app") { issues(first: 100, states: OPEN, after: $after) {
  pageInfo { hasNextPage endCursor } nodes { ${issueFields({ subIssues: true, dependencies: true })} } } } }`;
const BARE =
  `after=; while after=$(gh api graphql -f query="$1" \${after:+-f after=$after} --jq '.data.repository.issues.pageInfo | select(.hasNextPage).endCursor'); [ -n "$after" ]; do :; done`;

export default async function (): Promise<Figure[]> {
  const figures: Figure[] = [];
  const random = seededRandom();
  const program = await polako();
  for (const { size, withMemory, ...turns } of BACKLOGS) {
    await using stage = await distantStage({ issues: backlog(size, random) });
    const commands = VERBS.map((verb) => onStage(stage, [...program, ...verb.split(" ")]));
    const names = VERBS.map((verb) => `\`${verb}\`, ${size} issues`);
    const [bare, ...times] = await timeInTurns([onStage(stage, ["sh", "-ec", BARE, "sh", QUERY]), ...commands], turns);
    const baseline = { what: "a bare gh call a page", value: bare! };
    figures.push(...times.map((ours, index) => within(1.3, { what: names[index]!, ours, unit: "ms", baseline })));
    if (!withMemory) continue;
    stage.github.latency = 0;
    for (const [index, command] of commands.entries()) {
      figures.push(atMost(200, { what: `${names[index]}: peak memory`, ours: await peakMemory(command), unit: "MB" }));
    }
  }
  return figures;
}

function backlog(size: number, random: () => number): Scenario["issues"] {
  return Array.from({ length: size }, (_, index) => ({
    number: index + 1,
    title: `Make the part numbered ${index} behave`,
    body: "A paragraph about what should change, and why.\n\n".repeat(1 + Math.floor(random() * 40)) +
      (index > 0 && random() < 0.1 ? `Blocked by: #${1 + Math.floor(random() * index)}` : ""),
    labels: random() < 0.7 ? ["ready-for-agent", "bug"] : ["proposed"],
    blockedBy: index > 0 && random() < 0.2 ? [1 + Math.floor(random() * index)] : [],
  }));
}
