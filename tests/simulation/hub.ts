import { filesOf } from "./graph.ts";
import { GATE_LABEL } from "./names.ts";

export const isOpen = ({ state }) => state === "OPEN";

/** GitHub's own records, and what it does by itself. `step` orders what its whole seconds cannot. */
export class Hub {
  issues = [];
  pulls = [];
  branches = new Map();
  labels = new Set([GATE_LABEL, "proposed"]);
  checks = new Map();
  /** `isPublic`, `hasCi`, `closesIssues`, and `cleanUp`: what becomes of a merged branch. */
  settings = {};
  /** Counts the changes to issues and pull requests. */
  version = 0;

  constructor(world) {
    this.world = world;
    this.graph = world.graph;
  }

  get main() {
    return this.branches.get("main");
  }

  issue(number) {
    return this.issues.find((issue) => issue.number === number);
  }

  item(number) {
    return this.issue(number) ?? this.pulls.find((pull) => pull.number === number);
  }

  childrenOf({ number }) {
    return this.issues.filter(({ parent }) => parent === number);
  }

  openBlockersOf({ blockers }) {
    return blockers.map((number) => this.issue(number)).filter(isOpen);
  }

  /** The issue whose branch this is, if it is one's. */
  issueOn(branch) {
    return this.issue(Number(/^issue-(\d+)$/.exec(branch)?.[1]));
  }

  lastPullOf(branch) {
    return this.pulls.findLast((pull) => pull.branch === branch && !pull.isFork);
  }

  openPulls() {
    return this.pulls.filter((pull) => isOpen(pull) && !pull.isFork);
  }

  stamp(by) {
    this.version++;
    return { by, at: this.world.now, step: this.world.serial() };
  }

  file(by, fields) {
    const issue = { ...this.#blank(by), edits: [], blockers: [], linked: [], ...fields };
    this.issues.push(issue);
    return issue;
  }

  label(by, item, label) {
    if (item.labels.includes(label)) return;
    this.labels.add(label);
    item.labels = [...item.labels, label];
    item.events.push({ kind: "LabeledEvent", label, ...this.stamp(by) });
  }

  unlabel(by, item, label) {
    if (!item.labels.includes(label)) return;
    item.labels = item.labels.filter((other) => other !== label);
    item.events.push({ kind: "UnlabeledEvent", label, ...this.stamp(by) });
  }

  comment(by, item, body) {
    item.comments.push({ body, ...this.stamp(by) });
  }

  close(by, item) {
    if (isOpen(item)) Object.assign(item, { state: "CLOSED", ended: this.stamp(by) });
  }

  reopen(by, issue) {
    issue.state = "OPEN";
    issue.events.push({ kind: "ReopenedEvent", ...this.stamp(by) });
  }

  openPull(by, fields) {
    const head = fields.head ?? this.branches.get(fields.branch);
    const pull = { ...this.#blank(by), reviews: [], lines: [], head, ...fields };
    this.pulls.push(pull);
    this.#runChecks(head, pull.base);
    return pull;
  }

  /** Sets a branch, and the pull requests from it and into it follow. */
  push(by, branch, commit) {
    this.branches.set(branch, commit);
    if (branch === "main") this.#runChecks(commit, "main");
    for (const pull of this.#openPullsAt(branch)) {
      if (pull.branch === branch && pull.head !== commit) this.#moveHead(by, pull, commit);
      if (!this.graph.contains(this.branches.get(pull.base), pull.head)) continue;
      if (pull.base === branch) this.#markMerged(by, pull, commit);
      else this.close(by, pull);
    }
  }

  deleteBranch(by, branch) {
    this.branches.delete(branch);
    for (const pull of this.#openPullsAt(branch)) {
      pull.lostItsBase = pull.base === branch;
      this.close(by, pull);
    }
  }

  conflicts({ base, head }) {
    return this.graph.mergeTrees(this.branches.get(base), head).conflicts.length > 0;
  }

  /** Returns whether GitHub could merge it in that style. */
  merge(by, pull, style) {
    const mergeCommit = this.#mergeCommit(pull, style);
    if (!mergeCommit) return false;
    this.#markMerged(by, pull, mergeCommit);
    this.push(by, pull.base, mergeCommit);
    const { cleanUp } = this.settings;
    if (cleanUp === "automatic") {
      for (const above of this.openPulls()) if (above.base === pull.branch) above.base = pull.base;
    }
    if (cleanUp !== "never") this.deleteBranch(by, pull.branch);
    return true;
  }

  /** The base's tip after the merge, or nothing if it conflicts. */
  #mergeCommit(pull, style) {
    const { graph } = this;
    const base = this.branches.get(pull.base);
    const result = style === "rebase" ? graph.rebase(pull.head, base, base) : graph.merge(base, pull.head, "Merge");
    if (result.conflicts.length > 0 || this.conflicts(pull)) return undefined;
    if (style === "merge") return result.head;
    // GitHub's rebase makes new commits even where it could fast-forward.
    const originals = style === "squash" ? [graph.get(result.head)] : graph.only(result.head, [base]);
    return originals.reduce((parent, { tree, message }) => graph.commit([parent], tree, message), base);
  }

  #openPullsAt(branch) {
    return this.openPulls().filter((pull) => pull.branch === branch || pull.base === branch);
  }

  /** The pull request may go on showing its old head for a while. */
  #moveHead(by, pull, head) {
    if (this.world.mishap("old head")) pull.lag = { head: pull.head, until: this.world.now + 8_000 };
    Object.assign(pull, { head, pushed: this.stamp(by) });
    this.#runChecks(head, pull.base);
  }

  #markMerged(by, pull, mergeCommit) {
    Object.assign(pull, { state: "MERGED", mergeCommit, ended: this.stamp(by) });
    const issue = this.issue(Number(/^Closes #(\d+)/m.exec(pull.body)?.[1]));
    if (issue && pull.base === "main" && this.settings.closesIssues) this.close(by, issue);
  }

  /** CI tests a head as merged into its base. */
  #runChecks(commit, base) {
    if (!this.settings.hasCi || this.checks.has(commit)) return;
    const { now, random } = this.world;
    const { tree } = this.graph.mergeTrees(this.branches.get(base), commit);
    const from = now + random.between(0, 5_000);
    const isGreen = filesOf(tree, "bug", "lint").length === 0;
    this.checks.set(commit, { id: this.world.serial(), from, until: from + random.between(2_000, 25_000), isGreen });
  }

  #blank(by) {
    const number = this.issues.length + this.pulls.length + 1;
    const lists = { labels: [], comments: [], events: [] };
    return { number, title: `Item ${number}`, body: "", state: "OPEN", made: this.stamp(by), ...lists };
  }
}
