import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import type { Files } from "../scenario.ts";
import { COMMIT_FORMAT, parseChange, parseCommit, parseEntry } from "./git_output.ts";
import type { Change, Commit, Entry } from "./git_output.ts";

/**
 * The remote's repository. Calls are synchronous, which makes each act of the stand-in atomic.
 * Starting git is most of the stand-in's work, so what an object id stands for is asked only once.
 */
export class Bare {
  readonly path: string;
  readonly env: Record<string, string>;
  readonly #answers = new Map<string, Uint8Array<ArrayBuffer>>();
  readonly #commits = new Map<string, Commit>();
  readonly #types = new Map<string, string>();
  readonly #mergedTrees = new Map<string, string | undefined>();

  constructor(path: string, searchPath: string) {
    this.path = path;
    this.env = { PATH: searchPath, GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: "/dev/null" };
    for (const folder of ["objects", "refs/heads", "hooks"]) Deno.mkdirSync(`${path}/${folder}`, { recursive: true });
    Deno.writeTextFileSync(`${path}/HEAD`, "ref: refs/heads/main\n");
    Deno.writeTextFileSync(
      `${path}/config`,
      "[core]\nbare = true\nfsync = none\n[receive]\nhideRefs = refs/pull\nautoGc = false\n" +
        "[uploadpack]\nallowAnySHA1InWant = true\nallowFilter = true\n",
    );
  }

  #spawn(args: string[], input?: string | Uint8Array, env: Record<string, string> = {}) {
    return spawnSync("git", args, { cwd: this.path, env: { ...this.env, ...env }, input, maxBuffer: 2 ** 30 });
  }

  bytes(args: string[], input?: string, env?: Record<string, string>): Uint8Array<ArrayBuffer> {
    const { status, stdout, stderr, error } = this.#spawn(args, input, env);
    if (status !== 0) throw new Error(`git ${args.join(" ")}: ${error ?? stderr}`);
    return new Uint8Array(stdout);
  }

  run(args: string[], input?: string, env?: Record<string, string>): string {
    return new TextDecoder().decode(this.bytes(args, input, env)).trimEnd();
  }

  /** The output, or undefined if git fails. */
  #tryRun(...args: string[]): string | undefined {
    const { status, stdout } = this.#spawn(args);
    return status === 0 ? stdout.toString().trimEnd() : undefined;
  }

  /** `bytes`, remembered: only for questions about object ids, whose answers never change. */
  #ask(...args: string[]): Uint8Array<ArrayBuffer> {
    const key = args.join(" ");
    if (!this.#answers.has(key)) this.#answers.set(key, this.bytes(args));
    return this.#answers.get(key)!;
  }

  #askText(...args: string[]): string {
    return new TextDecoder().decode(this.#ask(...args));
  }

  resolve(revision: string): string | undefined {
    return this.#tryRun("rev-parse", "--verify", "--quiet", "--end-of-options", revision);
  }

  refs(prefix: string): Map<string, string> {
    const lines = split(this.run(["for-each-ref", "--format=%(refname) %(objectname)", prefix]));
    return new Map(lines.map((line) => line.slice(prefix.length).split(" ") as [string, string]));
  }

  /** Fails, and returns false, if a push has moved the branch away from `from`. */
  moveBranch(name: string, from: string, to: string): boolean {
    return this.#tryRun("update-ref", `refs/heads/${name}`, to, from) !== undefined;
  }

  deleteBranch(name: string): void {
    this.run(["update-ref", "-d", `refs/heads/${name}`]);
  }

  /** Nobody can push to these refs, so writing the file will do. The rename hides a half-written one from a fetch. */
  setPullHead(number: number, sha: string): void {
    const folder = `${this.path}/refs/pull/${number}`;
    Deno.mkdirSync(folder, { recursive: true });
    Deno.writeTextFileSync(`${folder}/head.lock`, `${sha}\n`);
    Deno.renameSync(`${folder}/head.lock`, `${folder}/head`);
  }

  /** An object that is missing may be pushed later, so only a type that was found is remembered. */
  typeOf(oid: string): string | undefined {
    const type = this.#types.get(oid) ?? this.#tryRun("cat-file", "-t", oid);
    if (type) this.#types.set(oid, type);
    return type;
  }

  blob(oid: string): Uint8Array<ArrayBuffer> {
    return this.#ask("cat-file", "blob", oid);
  }

  /** Everything in a commit or a tree, at any depth. */
  #entries(oid: string): Entry[] {
    const entries = split(this.#askText("ls-tree", "-r", "-t", "-z", oid), "\0").map(parseEntry);
    // A submodule's commit is in another repository.
    for (const { oid, type } of entries) if (type !== "commit") this.#types.set(oid, type);
    return entries;
  }

  children(tree: string): Entry[] {
    return this.#entries(tree).filter(({ path }) => !path.includes("/"));
  }

  files(sha: string): string[] {
    return this.#entries(sha).filter(({ type }) => type !== "tree").map(({ path }) => path);
  }

  /** What a commit has at a path, which may be empty for its root. */
  objectAt(sha: string, path: string): string | undefined {
    if (path === "") return this.commit(sha).tree;
    return this.#entries(sha).find((entry) => entry.path === path.replace(/\/$/, ""))?.oid;
  }

  /** A file's exact text in a commit. */
  text(sha: string, path: string): string | undefined {
    const oid = this.objectAt(sha, path);
    return oid && new TextDecoder().decode(this.blob(oid));
  }

  #log(...args: string[]): Commit[] {
    const commits = split(this.#askText("log", "-z", `--format=${COMMIT_FORMAT}`, ...args), "\0").map(parseCommit);
    for (const commit of commits) this.#commits.set(commit.sha, commit);
    return commits;
  }

  commit(sha: string): Commit {
    return this.#commits.get(sha) ?? this.#log("-1", sha)[0]!;
  }

  /** The commits that `head` adds to `base`, oldest first. */
  commits(base: string, head: string): Commit[] {
    return base === head ? [] : this.#log("--reverse", "--topo-order", `${base}..${head}`);
  }

  /** The stage takes any signature for a verified one. */
  isSigned(sha: string): boolean {
    return /^gpgsig/m.test(this.#askText("cat-file", "commit", sha).split("\n\n")[0]!);
  }

  /** Stores a pushed pack's objects, and moves no ref. */
  unpack(pack: Uint8Array): void {
    this.#spawn(["unpack-objects", "-q"], pack);
  }

  contains(tip: string, sha: string): boolean {
    return this.commits(tip, sha).length === 0;
  }

  changes(base: string, head: string): Change[] {
    return split(this.#askText("diff", "--numstat", "--no-renames", "-z", `${base}...${head}`), "\0").map(parseChange);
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
    return this.run(["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])], `${message}\n`, {
      GIT_AUTHOR_NAME: author,
      GIT_AUTHOR_EMAIL: email,
      GIT_COMMITTER_NAME: "GitHub",
      GIT_COMMITTER_EMAIL: "noreply@github.com",
    });
  }

  /** Commits files on top of `parent`, points `ref` at the commit and returns its id. */
  commitFiles(ref: string, parent: string | undefined, files: Files, message: string, author: string): string {
    const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}`;
    const stream = [
      `commit ${ref}\nmark :1\ncommitter ${author} <${author}@example.com> now\n${data(`${message}\n`)}`,
      ...parent ? [`from ${parent}`] : [],
      ...Object.entries(files).map(([path, text]) =>
        text === null
          ? `D ${JSON.stringify(path)}`
          : `M ${text.startsWith("#!") ? 755 : 644} inline ${JSON.stringify(path)}\n${data(text)}`
      ),
      "\nget-mark :1\n",
    ];
    return this.run(["fast-import", "--quiet", "--force", "--date-format=now"], stream.join("\n"));
  }
}

function split(text: string, separator = "\n"): string[] {
  return text.split(separator).filter(Boolean);
}
