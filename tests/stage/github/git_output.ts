// What git prints, as data.

export interface Change {
  path: string;
  additions: number;
  deletions: number;
}

/** A file, folder or submodule. */
export interface Entry {
  path: string;
  mode: number;
  type: string;
  oid: string;
}

export interface Person {
  name: string;
  email: string;
  /** In epoch milliseconds. */
  time: number;
}

export interface Commit {
  sha: string;
  tree: string;
  parents: string[];
  author: Person;
  committer: Person;
  subject: string;
  body: string;
  message: string;
}

/** The `--format` that `parseCommit` reads. */
export const COMMIT_FORMAT = ["%H", "%T", "%P", "%an%n%ae%n%at", "%cn%n%ce%n%ct", "%s", "%b", "%B"].join("%x1f");

export function parseCommit(record: string): Commit {
  const [sha = "", tree = "", parents = "", author = "", committer = "", subject = "", body = "", message = ""] = record
    .split("\x1f");
  return {
    sha,
    tree,
    parents: parents.split(" ").filter(Boolean),
    author: parsePerson(author),
    committer: parsePerson(committer),
    subject,
    body: body.trimEnd(),
    message: message.trimEnd(),
  };
}

function parsePerson(lines: string): Person {
  const [name = "", email = "", seconds] = lines.split("\n");
  return { name, email, time: 1000 * Number(seconds) };
}

/** A line of `git ls-tree`. */
export function parseEntry(line: string): Entry {
  const [, mode = "", type = "", oid = "", path = ""] = line.match(/^(\d+) (\w+) (\w+)\t(.*)$/s)!;
  return { path, mode: parseInt(mode, 8), type, oid };
}

/** A line of `git diff --numstat`, which has dashes for a binary file. */
export function parseChange(line: string): Change {
  const [added, deleted, ...path] = line.split("\t");
  return { path: path.join("\t"), additions: Number(added) || 0, deletions: Number(deleted) || 0 };
}
