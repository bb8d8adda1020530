import { issueFields } from "../../lib/adapters/github/fields.ts";
import type { Scenario } from "../stage/stage.ts";
import { type Figure, within } from "./figure.ts";
import { timeInTurns } from "./measure.ts";
import { distantStage, onStage, polako, seededRandom } from "./rig.ts";

const ISSUES = 1_000;

/** The same fields, a gh process a page, and nothing done with them. */
const QUERY =
  `query($after: String) { repository(owner: "acme", name: "app") { issues(first: 100, states: OPEN, after: $after) {
  pageInfo { hasNextPage endCursor } nodes { ${issueFields({ subIssues: true, dependencies: true })} } } } }`;
const BARE =
  `after=; while after=$(gh api graphql -f query="$1" \${after:+-f after=$after} --jq '.data.repository.issues.pageInfo | select(.hasNextPage).endCursor'); [ -n "$after" ]; do :; done`;

export default async function (): Promise<Figure> {
  await using stage = await distantStage({ issues: backlog(ISSUES, seededRandom()) });
  const commands = [[...await polako(), "status"], ["sh", "-ec", BARE, "sh", QUERY]].map((argv) =>
    onStage(stage, argv)
  );
  const [ours, value] = await timeInTurns(commands, { rounds: 3, warmUps: 0 }) as [number, number];
  const baseline = { what: "a bare gh call for each page", value };
  return within(1.3, { what: "`status` on 1,000 issues", ours, unit: "ms", baseline });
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
