import { issueFields } from "../../lib/github/fields.ts";
import { type Figure, peakMemory, timeInTurns } from "./measure.ts";
import { distantStage, generator, polako, under, within } from "./rig.ts";

const VERBS = [["status"], ["drain", "--dry-run"], ["batch", "-n"]];

/** By the number of issues. The shorter a run, the more of it is noise. */
const ROUNDS = new Map([[10, 41], [1_000, 3], [10_000, 1]]);

/** The same fields, a gh process a page, and nothing done with them. */
const QUERY =
  `query($after: String) { repository(owner: "acme", name: "app") { issues(first: 100, states: OPEN, after: $after) {
  pageInfo { hasNextPage endCursor } nodes { ${issueFields({ subIssues: true, dependencies: true })} } } } }`;
const BARE =
  `after=; while after=$(gh api graphql -f query="$1" \${after:+-f after=$after} --jq '.data.repository.issues.pageInfo | select(.hasNextPage).endCursor'); [ -n "$after" ]; do :; done`;

export default async function (): Promise<Figure[]> {
  const figures: Figure[] = [];
  const random = generator();
  for (const size of ROUNDS.keys()) {
    const issues = Array.from({ length: size }, (_, index) => ({
      number: index + 1,
      title: `Make the part numbered ${index} behave`,
      body: "A paragraph about what should change, and why.\n\n".repeat(1 + Math.floor(random() * 40)) +
        (index > 0 && random() < 0.1 ? `Blocked by: #${1 + Math.floor(random() * index)}` : ""),
      labels: random() < 0.7 ? ["ready-for-agent", "bug"] : ["proposed"],
      blockedBy: index > 0 && random() < 0.2 ? [1 + Math.floor(random() * index)] : [],
    }));
    await using stage = await distantStage({ issues });
    const place = { cwd: stage.checkout, env: stage.env };
    const program = await polako();
    const commands = VERBS.map((args) => ({ ...place, argv: [...program, ...args] }));
    const rounds = { rounds: ROUNDS.get(size), warmUps: size > 1_000 ? 0 : 1 };
    const [bare, ...ours] = await timeInTurns(
      [{ ...place, argv: ["sh", "-ec", BARE, "sh", QUERY] }, ...commands],
      rounds,
    );
    figures.push(
      ...VERBS.map((args, index) =>
        within(1.3, `\`${args.join(" ")}\`, ${size} issues`, [ours[index]!], [bare!], "a bare gh call a page")
      ),
    );
    stage.github.latency = 0;
    for (const [index, command] of size > 1_000 ? commands.entries() : []) {
      figures.push(
        under(200, "MB", `\`${VERBS[index]!.join(" ")}\`, ${size} issues: peak memory`, await peakMemory(command)),
      );
    }
  }
  return figures;
}
