import { succeed } from "../succeed.ts";
import { type Figure, within } from "./figure.ts";
import { median } from "./measure.ts";
import { COMMIT, distantStage, onStage, opensPull, plainIssues, polako } from "./rig.ts";

const [ISSUES, ROUNDS] = [12, 2];

/** Only what no tool can do without. It already holds its credential, and checks nothing. */
const BARE = `
auth="http.extraHeader=Authorization: Basic $(printf "x:$GH_TOKEN" | base64 | tr -d '\\n')"
ask() { gh api graphql -f query="$1" --jq "$2"; }
id=$(ask '{repository(owner:"acme",name:"app"){id}}' .data.repository.id)
while n=$(ask '{repository(owner:"acme",name:"app"){issues(states:OPEN,first:100){nodes{number}}}}' '.data.repository.issues.nodes[0].number // empty'); [ -n "$n" ]; do
  ask "{repository(owner:\\"acme\\",name:\\"app\\"){issue(number:$n){body comments(first:100){nodes{body}}}}}" . >/dev/null
  git -c "$auth" fetch -q origin main && git merge -q --ff-only origin/main
  git worktree add -q -b issue-$n ../work origin/main
  (cd ../work && export POLAKO_ISSUE=$n && sh -c '${COMMIT}' && sh -c true)
  git -c "$auth" push -q origin issue-$n
  ask "mutation{createPullRequest(input:{repositoryId:\\"$id\\",headRefName:\\"issue-$n\\",baseRefName:\\"main\\",title:\\"T\\",body:\\"Closes #$n\\"}){clientMutationId}}" . >/dev/null
  git worktree remove ../work
done`;

export default async function (): Promise<Figure[]> {
  const drain = [...await polako(), "drain", "--verify", "true", "--build-cmd", COMMIT];
  const ours: number[] = [];
  const bare: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(...await timesBetweenPulls(drain));
    bare.push(...await timesBetweenPulls(["sh", "-ec", BARE]));
  }
  return [
    within(1.3, {
      what: "Supervisor time an issue, pull request to pull request",
      ours: median(ours),
      unit: "ms",
      baseline: { what: "a script of the unavoidable git and gh calls", value: median(bare) },
    }),
  ];
}

/** Has the command work a backlog, and returns the milliseconds from each pull request being opened to the next. */
async function timesBetweenPulls(argv: string[]): Promise<number[]> {
  await using stage = await distantStage({ issues: plainIssues(ISSUES), maintainer: "squash" });
  await succeed(onStage(stage, argv));
  const times = (await stage.report()).requests.filter(opensPull).map(({ time }) => time);
  if (times.length !== ISSUES) throw new Error(`${ISSUES} issues led to ${times.length} pull requests.`);
  return times.slice(1).map((time, index) => time - times[index]!);
}
