import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import type { Files } from "../scenario.ts";

export interface Change {
  path: string;
  additions: number;
  deletions: number;
}

/** The remote's repository. Calls are synchronous, which makes each act of the stand-in atomic. */
export class Bare {
  readonly path: string;
  readonly env: Record<string, string>;
  readonly #answers = new Map<string, string | undefined>();

  constructor(path: string, searchPath: string) {
    this.path = path;
    this.env = { PATH: searchPath, GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: "/dev/null" };
    for (const folder of ["objects", "refs/heads", "hooks"]) Deno.mkdirSync(`${path}/${folder}`, { recursive: true });
    Deno.writeTextFileSync(`${path}/HEAD`, "ref: refs/heads/main\n");
    Deno.writeTextFileSync(
      `${path}/config`,
      "[core]\nbare = true\n[receive]\nhideRefs = refs/pull\nautoGc = false\n" +
        "[uploadpack]\nallowAnySHA1InWant = true\nallowFilter = true\n",
    );
  }

  #spawn(args: string[], input?: string, env: Record<string, string> = {}) {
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
  attempt(...args: string[]): string | undefined {
    const { status, stdout } = this.#spawn(args);
    return status === 0 ? stdout.toString().trimEnd() : undefined;
  }

  /** `attempt`, remembered: for questions about object ids, whose answers never change. */
  ask(...args: string[]): string | undefined {
    const key = args.join(" ");
    if (!this.#answers.has(key)) this.#answers.set(key, this.attempt(...args));
    return this.#answers.get(key);
  }

  resolve(revision: string): string | undefined {
    return this.attempt("rev-parse", "--verify", "--quiet", "--end-of-options", revision);
  }

  /** What a commit has at a path, which may be empty for its root. */
  objectAt(commit: string, path: string): string | undefined {
    const [top] = path.split("/");
    if (top && !split(this.ask("ls-tree", "-z", "--name-only", commit), "\0").includes(top)) return undefined;
    return this.ask("rev-parse", "--verify", "--quiet", "--end-of-options", `${commit}:${path}`);
  }

  /** An object that is missing may be pushed later, so only a type that was found is remembered. */
  typeOf(oid: string): string | undefined {
    const key = `type of ${oid}`;
    if (!this.#answers.get(key)) this.#answers.set(key, this.attempt("cat-file", "-t", oid));
    return this.#answers.get(key);
  }

  refs(prefix: string): Map<string, string> {
    const lines = split(this.run(["for-each-ref", "--format=%(refname) %(objectname)", prefix]));
    return new Map(lines.map((line) => line.slice(prefix.length).split(" ") as [string, string]));
  }

  setRef(ref: string, sha: string | undefined): void {
    this.run(sha ? ["update-ref", ref, sha] : ["update-ref", "-d", ref]);
  }

  files(sha: string): string[] {
    return split(this.ask("ls-tree", "-r", "-z", "--name-only", sha), "\0");
  }

  contains(tip: string, commit: string): boolean {
    return tip === commit || this.ask("merge-base", "--is-ancestor", commit, tip) !== undefined;
  }

  /** The commits that `head` adds to `base`, oldest first. */
  commits(base: string, head: string, ...options: string[]): string[] {
    return split(this.ask("rev-list", "--reverse", "--topo-order", ...options, `${base}..${head}`));
  }

  describe(sha: string, format: string): string {
    return this.ask("show", "--no-patch", `--format=${format}`, sha) ?? "";
  }

  changes(base: string, head: string): Change[] {
    return split(this.ask("diff", "--numstat", "--no-renames", "-z", `${base}...${head}`), "\0").map((line) => {
      const [added, deleted, ...path] = line.split("\t");
      return { path: path.join("\t"), additions: Number(added) || 0, deletions: Number(deleted) || 0 };
    });
  }

  /** The tree that merging two commits gives, or undefined if they conflict. */
  mergedTree(ours: string, theirs: string): string | undefined {
    return this.ask("merge-tree", "--write-tree", "--no-messages", ours, theirs);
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

function split(text = "", separator = "\n"): string[] {
  return text.split(separator).filter(Boolean);
}
