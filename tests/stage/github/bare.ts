import type { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import type { Files } from "../scenario.ts";
import { formatCommit, formatTree, MODES, parseChange, parseCommit, parseTree } from "./git_formats.ts";
import type { Change, Commit, Entry } from "./git_formats.ts";
import { type GitObject, Objects } from "./objects.ts";
import { readRefs, writeRef } from "./refs.ts";

/** From this many on, git keeps the objects that it receives in a pack. */
const PACK_SIZE = 100;
/** By git's arguments. They name objects by id, so the answer holds in every repository. */
const diffs = new Map<string, string>();

/**
 * The remote's repository. Calls are synchronous, which makes each act of the stand-in atomic.
 * Starting git is dear, so objects and refs are handled as files, and git is left with diffs, merges and packs.
 */
export class Bare {
  readonly path: string;
  readonly env: Record<string, string>;
  readonly #objects: Objects;
  readonly #commits = new Map<string, Commit>();
  readonly #listings = new Map<string, Entry[]>();
  readonly #mergedTrees = new Map<string, string | undefined>();

  constructor(path: string, searchPath: string) {
    this.path = path;
    this.env = { PATH: searchPath, GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: "/dev/null" };
    this.#objects = new Objects(`${path}/objects`, (args, input) => this.#output(args, input));
    for (const folder of ["objects", "refs/heads", "hooks"]) Deno.mkdirSync(`${path}/${folder}`, { recursive: true });
    Deno.writeTextFileSync(`${path}/HEAD`, "ref: refs/heads/main\n");
    Deno.writeTextFileSync(
      `${path}/config`,
      "[core]\nbare = true\nfsync = none\n[receive]\nhideRefs = refs/pull\nautoGc = false\n" +
        "[uploadpack]\nallowAnySHA1InWant = true\nallowFilter = true\n",
    );
  }

  #spawn(args: string[], input?: Uint8Array) {
    return spawnSync("git", args, { cwd: this.path, env: this.env, input, maxBuffer: 2 ** 30 });
  }

  bytes(args: string[]): Uint8Array<ArrayBuffer> {
    const { status, stdout, stderr, error } = this.#spawn(args);
    if (status !== 0) throw new Error(`git ${args.join(" ")}: ${error ?? stderr}`);
    return new Uint8Array(stdout);
  }

  /** Undefined if git fails. */
  #output(args: string[], input?: Uint8Array): Buffer | undefined {
    const { status, stdout } = this.#spawn(args, input);
    return status === 0 ? stdout : undefined;
  }

  #tryRun(...args: string[]): string | undefined {
    return this.#output(args)?.toString().trimEnd();
  }

  /** What `head` changes since it left `base`. */
  diff(base: string, head: string, ...options: string[]): string {
    const [from, to] = [this.commit(base), this.commit(head)];
    const ends = this.contains(head, base) ? [from.tree, to.tree] : [`${from.sha}...${to.sha}`];
    const args = ["diff", "--no-renames", ...ends, ...options];
    return diffs.getOrInsertComputed(args.join(" "), () => new TextDecoder().decode(this.bytes(args)));
  }

  /** Makes a checkout whose origin is `url`. */
  clone(folder: string, url: string): void {
    this.bytes(["clone", "--quiet", "--no-hardlinks", this.path, folder]);
    const config = `${folder}/.git/config`;
    Deno.writeTextFileSync(config, Deno.readTextFileSync(config).replace(`url = ${this.path}`, `url = ${url}`));
  }

  resolve(revision: string): string | undefined {
    const [, oid, type] = revision.match(/^([\da-f]{40})(?:\^\{(\w+)\})?$/) ?? [];
    if (oid && (!type || this.typeOf(oid) === type)) return oid;
    return this.#tryRun("rev-parse", "--verify", "--quiet", "--end-of-options", revision);
  }

  refs(prefix: string): Map<string, string> {
    return readRefs(this.path, prefix);
  }

  /** Fails, and returns false, if a push has moved the branch away from `from`. */
  moveBranch(name: string, from: string, to: string): boolean {
    return writeRef(this.path, `refs/heads/${name}`, to, from);
  }

  deleteBranch(name: string): void {
    this.bytes(["update-ref", "-d", `refs/heads/${name}`]);
  }

  setPullHead(number: number, sha: string): void {
    writeRef(this.path, `refs/pull/${number}/head`, sha);
  }

  typeOf(oid: string): string | undefined {
    return this.#objects.read(oid)?.type;
  }

  #object(revision: string, type: string): GitObject {
    const oid = this.resolve(revision), object = oid && this.#objects.read(oid);
    if (!object || object.type !== type) throw new Error(`The remote has no ${type} ${revision}.`);
    return object;
  }

  blob(oid: string): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#object(oid, "blob").bytes);
  }

  children(tree: string): Entry[] {
    return parseTree(this.#object(tree, "tree").bytes);
  }

  /** Everything in a tree, at any depth. */
  #entries(tree: string): Entry[] {
    if (!this.#listings.has(tree)) {
      const below = ({ type, oid, path }: Entry) =>
        type === "tree" ? this.#entries(oid).map((entry) => ({ ...entry, path: `${path}/${entry.path}` })) : [];
      this.#listings.set(tree, this.children(tree).flatMap((entry) => [entry, ...below(entry)]));
    }
    return this.#listings.get(tree)!;
  }

  files(sha: string): string[] {
    return this.#entries(this.commit(sha).tree).filter(({ type }) => type !== "tree").map(({ path }) => path);
  }

  /** What a commit has at a path, which may be empty for its root. */
  objectAt(sha: string, path: string): string | undefined {
    const { tree } = this.commit(sha), wanted = path.replace(/\/$/, "");
    return path === "" ? tree : this.#entries(tree).find((entry) => entry.path === wanted)?.oid;
  }

  /** A file's exact text in a commit. */
  text(sha: string, path: string): string | undefined {
    const oid = this.objectAt(sha, path);
    return oid && new TextDecoder().decode(this.blob(oid));
  }

  commit(revision: string): Commit {
    const { oid, bytes } = this.#object(revision, "commit");
    if (!this.#commits.has(oid)) this.#commits.set(oid, parseCommit(oid, bytes.toString()));
    return this.#commits.get(oid)!;
  }

  /** A commit and its ancestors, short of those that are `known`. */
  #history(tip: string, known = new Set<Commit>()): Set<Commit> {
    const history = new Set<Commit>();
    const add = (commit: Commit) => known.has(commit) || history.add(commit);
    add(this.commit(tip));
    for (const { parents } of history) for (const parent of parents) add(this.commit(parent));
    return history;
  }

  /** The commits that `head` adds to `base`, as `git log --reverse --topo-order` has them. */
  commits(base: string, head: string): Commit[] {
    const added = [...this.#history(head, this.#history(base))];
    const childrenLeft = new Map(added.map(({ sha }) => [sha, 0]));
    const addedParents = ({ parents }: Commit) => parents.filter((parent) => childrenLeft.has(parent));
    for (const parent of added.flatMap(addedParents)) childrenLeft.set(parent, childrenLeft.get(parent)! + 1);
    const newestFirst: Commit[] = [];
    for (const ready = added.slice(0, 1); ready.length > 0;) {
      const commit = ready.pop()!;
      newestFirst.push(commit);
      for (const parent of addedParents(commit)) {
        childrenLeft.set(parent, childrenLeft.get(parent)! - 1);
        if (childrenLeft.get(parent) === 0) ready.push(this.commit(parent));
      }
    }
    return newestFirst.reverse();
  }

  /** Stores a pushed pack's objects, and moves no ref. */
  unpack(pack: Uint8Array): void {
    this.#spawn(["unpack-objects", "-q"], pack);
  }

  contains(tip: string, sha: string): boolean {
    return this.#history(tip).has(this.commit(sha));
  }

  changes(base: string, head: string): Change[] {
    return this.diff(base, head, "--numstat", "-z").split("\0").filter(Boolean).map(parseChange);
  }

  /** The tree that merging two commits gives, or undefined if they conflict. */
  mergedTree(ours: string, theirs: string): string | undefined {
    const isFastForward = this.commits(ours, theirs).some(({ parents }) => parents.includes(ours));
    if (isFastForward) return this.commit(theirs).tree;
    const key = `${ours} ${theirs}`;
    if (!this.#mergedTrees.has(key)) {
      this.#mergedTrees.set(key, this.#tryRun("merge-tree", "--write-tree", "--no-messages", ours, theirs));
    }
    return this.#mergedTrees.get(key);
  }

  commitTree(
    tree: string,
    parents: string[],
    message: string,
    author: string,
    email = `${author}@example.com`,
  ): string {
    const people = [`${author} <${email}>`, "GitHub <noreply@github.com>"] as const;
    return this.#objects.write("commit", formatCommit(tree, parents, message, ...people));
  }

  /** Commits files on top of `parent`, points `ref` at the commit and returns its id. */
  commitFiles(ref: string, parent: string | undefined, files: Files, message: string, author: string): string {
    const before = parent ? this.commit(parent) : undefined, changes = Object.entries(files);
    const tree = this.#treeWith(before?.tree, changes) ?? this.#objects.write("tree", "");
    const text = formatCommit(tree, before ? [before.sha] : [], message, `${author} <${author}@example.com>`);
    const sha = this.#objects.write("commit", text);
    writeRef(this.path, ref, sha);
    if (changes.length >= PACK_SIZE) this.bytes(["repack", "-d", "-q", "-n", "--window=0"]);
    return sha;
  }

  /** The tree with these texts in it, where null deletes. Undefined if nothing is left. */
  #treeWith(tree: string | undefined, changes: [string, string | null][]): string | undefined {
    const entries = new Map<string, Omit<Entry, "type">>((tree ? this.children(tree) : []).map((e) => [e.path, e]));
    const put = (path: string, mode: number, oid?: string) =>
      oid ? entries.set(path, { path, mode, oid }) : entries.delete(path);
    for (const [name, group] of Map.groupBy(changes, ([path]) => path.split("/")[0]!)) {
      const own = group.find(([path]) => path === name)?.[1];
      if (own === null) entries.delete(name);
      else if (own !== undefined) {
        put(name, own.startsWith("#!") ? MODES.program : MODES.file, this.#objects.write("blob", own));
      }
      const inner = group.filter(([path]) => path !== name).map((
        [path, text],
      ): typeof group[0] => [path.slice(name.length + 1), text]);
      if (inner.length === 0) continue;
      const old = entries.get(name), isFolder = old?.mode === MODES.tree;
      const folder = this.#treeWith(isFolder ? old.oid : undefined, inner);
      if (folder || isFolder) put(name, MODES.tree, folder);
    }
    return entries.size > 0 ? this.#objects.write("tree", formatTree([...entries.values()])) : undefined;
  }
}
