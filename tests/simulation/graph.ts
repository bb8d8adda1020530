/** Commits with files. A tree maps paths to text, and a file is as one line: two different changes to it conflict. */
export class Graph {
  #commits = new Map();

  constructor(world) {
    this.world = world;
  }

  commit(parents, tree, message) {
    const order = this.#commits.size + 1;
    // Hashes differ from their first digits on, as polako shortens them.
    const id = (Math.imul(order, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0").repeat(5);
    const history = new Set([id, ...parents.flatMap((parent) => [...this.get(parent).history])]);
    this.#commits.set(id, { id, order, parents, tree, message, history, at: this.world.now });
    return id;
  }

  /** A commit on top of another. An undefined text deletes its file. */
  edit(parent, files, message) {
    return this.commit([parent], withFiles(this.tree(parent), files), message);
  }

  get(id) {
    return this.#commits.get(id);
  }

  tree(id) {
    return this.get(id).tree;
  }

  contains(descendant, ancestor) {
    return this.get(descendant).history.has(ancestor);
  }

  /** The commits of `head` that none of the `others` has, oldest first. */
  only(head, others) {
    return [...this.get(head).history].filter((id) => !others.some((other) => this.contains(other, id)))
      .map((id) => this.get(id)).sort((a, b) => a.order - b.order);
  }

  /** The best common ancestors, newest first. */
  mergeBases(a, b) {
    const best = [];
    for (const { id } of this.only(a, []).reverse()) {
      if (this.contains(b, id) && !best.some((other) => this.contains(other, id))) best.push(id);
    }
    return best;
  }

  /** The merged tree and the files in conflict, which are as `theirs` has them. */
  mergeTrees(ours, theirs) {
    const [base, second] = this.mergeBases(ours, theirs);
    return threeWay(second ? this.mergeTrees(base, second).tree : this.tree(base), this.tree(ours), this.tree(theirs));
  }

  merge(ours, theirs, message, { mayFastForward = false } = {}) {
    if (this.contains(ours, theirs)) return { head: ours, conflicts: [] };
    if (mayFastForward && this.contains(theirs, ours)) return { head: theirs, conflicts: [] };
    const { tree, conflicts } = this.mergeTrees(ours, theirs);
    return { head: this.commit([ours, theirs], tree, message), conflicts };
  }

  /** `git rebase --onto`: merges are flattened, and a commit that changes nothing any more is dropped. */
  rebase(tip, onto, upstream) {
    const result = { head: onto, conflicts: [] };
    for (const { id, parents, tree, message } of this.only(tip, [upstream])) {
      if (parents.length > 1) continue;
      const picked = threeWay(this.tree(parents[0]), this.tree(result.head), tree);
      result.conflicts.push(...picked.conflicts);
      if (parents[0] === result.head) result.head = id;
      else if (changed(this.tree(result.head), picked.tree).length > 0) {
        result.head = this.commit([result.head], picked.tree, message);
      }
    }
    return result;
  }
}

export function withFiles(tree, files) {
  return Object.fromEntries(Object.entries({ ...tree, ...files }).filter(([, text]) => text !== undefined));
}

export function changed(before, after) {
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
}

/** The files of a kind: `bug` fails the gate and CI, and `lint` fails only CI. */
export function filesOf(tree, ...kinds) {
  return Object.keys(tree).filter((path) => kinds.includes(path.split("-")[0]));
}

/** The change that deletes them. */
export function without(tree, ...kinds) {
  return Object.fromEntries(filesOf(tree, ...kinds).map((path) => [path, undefined]));
}

function threeWay(base, ours, theirs) {
  const paths = changed(base, theirs);
  return {
    tree: withFiles(ours, Object.fromEntries(paths.map((path) => [path, theirs[path]]))),
    conflicts: paths.filter((path) => ours[path] !== base[path] && ours[path] !== theirs[path]),
  };
}
