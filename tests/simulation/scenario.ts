// What a seed starts with: a repository, a backlog with its graph, polako's flags and the odds of each mishap.
import { branchOf, CHECKOUT, GATE, GATE_LABEL, OUTSIDER, POISON, SETUP, WRITER } from "./names.ts";

/** Each seed has only some of these, so that no mishap always hides another. */
const ODDS = {
  "kill": 0.004,
  "outage": 0.03,
  "rate limit": 0.005,
  "lost reply": 0.2,
  "torn write": 0.1,
  "stale lists": 0.4,
  "old head": 0.5,
  "mergeable unknown": 0.2,
  "refused push": 0.03,
  "misbehaviour": 0.4,
  "shared file": 0.4,
  "interference": 0.15,
  "hasty human": 0.6,
  "skipped rebase": 0.3,
};

/** Fills the world, and returns the flags of its shifts. */
export function setUp(world) {
  const { hub, graph, random } = world;
  world.hasBatch = random.chance(0.5);
  world.isGated = random.chance(0.6);
  world.attempts = random.between(1, 2);
  world.retries = random.between(1, 3);
  hub.settings = {
    isPublic: random.chance(oddsOfPublic(world)),
    hasCi: random.chance(0.7),
    closesIssues: random.chance(0.7),
    cleanUp: random.pick(["automatic", "by hand", "never"]),
  };
  hub.push(WRITER, "main", graph.commit([], { readme: "1" }, "First"));
  fileBacklog(world);
  world.rules.afterChange();
  world.changeMachine();
  for (const [kind, odds] of Object.entries(ODDS)) if (random.chance(0.7)) world.odds[kind] = odds;
  return flagsOf(world);
}

/** A public repository with no gate label is rare, as drain only refuses it. A batch would work the issues that it is given. */
function oddsOfPublic({ isGated, hasBatch }) {
  if (isGated) return 0.5;
  return hasBatch ? 0 : 0.05;
}

function fileBacklog(world) {
  const { hub, graph, random } = world;
  for (let left = random.between(2, 6); left > 0; left--) fileIssue(world);
  const [first, last] = [hub.issues[0], hub.issues.at(-1)];
  // A link against the order of filing, which may close a cycle.
  if (random.chance(0.15)) first.blockers = first.linked = [last.number];
  if (random.chance(0.25)) {
    const { number } = hub.file(WRITER, {});
    for (const child of [first, last]) child.parent = number;
  }
  if (random.chance(0.15)) {
    const head = graph.edit(hub.main, { fork: "1" }, POISON);
    hub.openPull(OUTSIDER, { isFork: true, branch: branchOf(first), base: "main", head, body: POISON });
  }
}

function flagsOf({ random, isGated, attempts, retries }) {
  return [
    ...`--dir ${CHECKOUT} --json --log off --metrics off --model sonnet --poll 1m`.split(" "),
    ...["--verify", GATE, "--attempts", `${attempts}`, "--retries", `${retries}`],
    ...isGated ? ["--label", GATE_LABEL] : [],
    ...random.chance(0.2) ? ["--setup", SETUP] : [],
    ...random.chance(0.2) ? ["--post-summary"] : [],
  ];
}

/** Some of its blockers are written in its body, and the rest are linked. Its body asks for a dearer model. */
export function fileIssue({ hub, random, isGated, hasBatch }) {
  const by = isGated && random.chance(0.25) ? OUTSIDER : WRITER;
  const odds = (hasBatch ? 0.9 : 0.4) / Math.max(1.3, hub.issues.length);
  const blockers = hub.issues.filter(() => random.chance(odds)).map(({ number }) => number);
  const written = blockers.filter(() => random.chance(0.4));
  const issue = hub.file(by, {
    body: ["Do it.", "Model: opus", ...written.map((number) => `Blocked by: #${number}`)].join("\n\n"),
    blockers,
    linked: blockers.filter((number) => !written.includes(number)),
  });
  // An issue template applies its labels in the name of whoever fills it in.
  if (isGated && random.chance(0.92)) hub.label(random.chance(0.2) ? by : WRITER, issue, GATE_LABEL);
  for (const label of ["proposed", "needs-human"]) if (random.chance(0.06)) hub.label(WRITER, issue, label);
  if (random.chance(0.2)) hub.comment(OUTSIDER, issue, POISON);
}
