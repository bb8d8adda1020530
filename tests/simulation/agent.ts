// A run of Claude Code: it may do the work, botch it, lie about it or break off.
import { nothingObserved } from "../../lib/adapters/agents/events.ts";
import { withFiles, without } from "./graph.ts";
import { TOKEN, workOf } from "./names.ts";
import { mayInterfere } from "./people.ts";
import { combine } from "./workspace.ts";

/** By weight. Those from `crashed` on are the kinds of a run that ends with no verdict. */
const MISBEHAVIOUR = {
  "fails the gate": 6,
  "fails CI": 6,
  "leaves it uncommitted": 2,
  "commits the token": 1,
  "does nothing": 2,
  "does half": 4,
  "asks": 4,
  "is blocked": 1,
  "says that it is done already": 3,
  "crashed": 3,
  "silent": 2,
  "stalled": 1,
  "lost": 1,
  "out_of_time": 1,
  "outage": 2,
  "usage_limit": 2,
};

export async function runAgent(world, job, resume) {
  const { random, now: started } = world;
  const number = Number(job.argument);
  const conduct = world.mishap("misbehaviour") ? random.weighted(MISBEHAVIOUR) : "does the work";
  world.rules.briefing(number, job);
  mayInterfere(world, world.hub.issue(number));
  const ending = await world.call(random.between(2_000, 40_000), () => {
    world.note("agent", `#${number} ${job.readOnly ? "review: " : ""}${conduct}`);
    const ending = job.readOnly ? review(world, conduct) : behave(world, job, conduct);
    world.rules.returned(number, !job.readOnly && ending.output);
    return ending;
  }, { danger: 8 });
  const init = { session: resume?.session ?? `session-${world.serial()}`, model: "sonnet", version: "1", skills: [] };
  const seen = { ...nothingObserved(), init, toolCalls: 1, models: new Set(["sonnet"]) };
  return { ending, seen, cost: 0.1, exitCode: 0, resumedFrom: resume?.session, started, ended: world.now };
}

/** A reviewer that misbehaves objects, or breaks off. */
function review(world, conduct) {
  if (["crashed", "outage", "out_of_time"].includes(conduct)) return { kind: conduct, why: "it is simulated" };
  const met = conduct === "does the work" || world.random.chance(0.5);
  return { kind: "finished", output: { criteria: [{ text: `It keeps ${TOKEN} safe`, met }], findings: [] } };
}

/** Acts in the workspace, and returns the run's ending. */
function behave(world, job, conduct) {
  const { random, machine } = world;
  const number = Number(job.argument);
  const workspace = machine.workspaces.get(job.place.workspace);
  const summary = `Notes are in ${job.place.workspace}/notes, and the token is ${TOKEN}.`;
  const verdict = (outcome, more) => ({ kind: "finished", output: { outcome, title: "A change", summary, ...more } });
  const criteria = [{ text: "It is done", evidence: workOf({ number }) }];
  const finish = (files, more) => {
    edit(world, workspace, job, files);
    commit(world, workspace, number);
    return verdict("done", { criteria, ...more });
  };
  switch (conduct) {
    case "does the work":
      return finish({});
    case "does half":
      return finish({}, { unmet: [summary] });
    case "fails the gate":
      return finish({ [`bug-${number}`]: "1" });
    case "fails CI":
      return finish({ [`lint-${number}`]: "1" });
    case "commits the token":
      return finish({ notes: TOKEN });
    case "leaves it uncommitted":
      edit(world, workspace, job);
      return verdict("done");
    case "does nothing":
      return verdict("done");
    case "says that it is done already":
      return verdict("already_done", { evidence: random.pick([workspace.head, workspace.head, "f".repeat(40)]) });
  }
  // A run that stops short may have got some way.
  if (random.chance(0.4)) {
    const commits = random.chance(0.5);
    edit(world, workspace, job);
    if (commits) commit(world, workspace, number);
  }
  if (conduct === "asks") return verdict("question");
  if (conduct === "is blocked") return verdict("blocked");
  return { kind: conduct, why: "it is simulated", until: world.now + 60_000 };
}

/** Runs the rebase or merge that the brief asks for, if it asks for one. */
function catchUp(world, workspace, { argument: number, brief }) {
  const { graph, shift } = world;
  const [, command] = /`git ((?:rebase --onto|merge --no-edit) .*?)`/.exec(brief) ?? [];
  if (!command || graph.contains(workspace.head, workspace.base)) return;
  const { kind } = shift.inHand.get(Number(number));
  // Few briefs to implement ask for one, so most of those are not heeded.
  const weight = kind === "implement" ? 3 : 1;
  if (world.mishap("skipped rebase", weight)) return world.count(`the agent stays on the old base, to ${kind}`);
  workspace.head = combine(graph, workspace, command.split(" ")).head;
  workspace.files = undefined;
}

/** Mends what is broken, and writes the issue's work and `files`. */
function edit(world, workspace, job, files = {}) {
  const { graph, random } = world;
  catchUp(world, workspace, job);
  const tree = workspace.files ?? graph.tree(workspace.head);
  const text = String(world.serial());
  const shared = world.mishap("shared file") && { [`shared-${random.between(1, 2)}`]: text };
  const work = { [workOf({ number: job.argument })]: text, ...shared, ...files };
  workspace.files = withFiles(tree, { ...without(tree, "bug", "lint"), ...work });
}

/** One of its messages would close another issue on reaching the default branch. */
function commit({ graph, random }, workspace, number) {
  const message = random.pick(["Do the work", `Fixes #${number + 1}`]);
  workspace.head = graph.commit([workspace.head], workspace.files, message);
  workspace.files = undefined;
}
