// What runs in a workspace: polako's git scripts, and the project's setup and gate.
import * as scripts from "../../lib/adapters/git/scripts.ts";
import { changed, filesOf, withFiles, without } from "./graph.ts";
import { GATE, SETUP } from "./names.ts";

/** Takes what follows `sh -c`: the script, its name and its arguments. */
export function shell(world, path, [script, , ...args]) {
  const { machine, random } = world;
  if (script === SETUP || script === GATE) {
    return world.call(random.between(500, 6_000), () => build(world, machine.workspace(path), script), { danger: 4 });
  }
  const name = Object.keys(SCRIPTS).find((name) => scripts[name] === script);
  if (!name) world.fail("stand-in", `workspace.ts does not know the script ${script.slice(-200)}`);
  return world.call(random.between(20, 200), () => {
    const absent = args.find((arg) => /^[0-9a-f]{40}$/.test(arg) && !machine.resolve(arg));
    if (absent) return { code: 128, stderr: `fatal: bad object ${absent}` };
    return SCRIPTS[name](world, machine.workspace(path), args);
  });
}

/** The setup command and the gate both leave a file behind. */
function build({ graph, rules }, workspace, command) {
  const tree = workspace.files ?? graph.tree(workspace.head);
  workspace.files = { ...tree, "junk-of-the-build": "1" };
  if (command === SETUP) return {};
  if (filesOf(tree, "bug").length > 0) return { code: 1, stdout: "1 failed\n" };
  rules.gatePassed(withFiles(tree, without(tree, "junk")));
  return { stdout: "1 passed\n" };
}

/** Runs `git rebase --onto` or `git merge` on a head. What conflicts is taken from the commit being applied. */
export function combine(graph, { head, base }, args) {
  if (args[0] === "rebase") return graph.rebase(head, ...args.slice(-2));
  return graph.merge(head, args.at(-1).replace(/^origin\/.*/, base), "Merge", {
    mayFastForward: !args.includes("--no-ff"),
  });
}

/** By their names in lib/adapters/git/scripts.ts. One that returns nothing succeeds in silence. */
const SCRIPTS = {
  RESTORE() {},
  REOPEN() {},
  SURVEY() {},
  FINGERPRINT: () => ({ stdout: "the same in every clone" }),
  MOVE(_, workspace, [head, , base]) {
    Object.assign(workspace, { head, base, files: undefined });
  },
  DISCARD(_, workspace, [commit, leftovers]) {
    if (!workspace.head) return { code: 128, stderr: "fatal: not a git repository" };
    Object.assign(workspace, { head: commit === "HEAD" ? workspace.head : commit, files: undefined });
    return { stdout: `config\0${leftovers === "keep" ? "junk-of-the-build\0" : ""}` };
  },
  COLLECT({ graph, machine }, workspace, [start, message, mode]) {
    workspace.head ??= start;
    const isDirty = workspace.files && changed(graph.tree(workspace.head), workspace.files).length > 0;
    const commit = isDirty ? graph.commit([workspace.head], workspace.files, message) : workspace.head;
    Object.assign(workspace, { files: undefined, head: mode === "commit" ? commit : workspace.head });
    machine.receive(commit);
    const rest = !isDirty ? "no" : mode === "commit" ? "yes" : `no ${commit}`;
    return { stderr: `\n${workspace.head} ${rest}\n` };
  },
  COMBINE({ graph }, workspace, args) {
    const { head, conflicts } = combine(graph, workspace, args);
    if (conflicts.length > 0) return { code: 1, stdout: conflicts.join("\n") };
    workspace.head = head;
  },
  INSPECT: (_, { head, files }) => head ? { stdout: `${head}\n${files ? "?? file\n" : ""}` } : { code: 128 },
};
