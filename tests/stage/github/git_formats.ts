// What git stores and prints, as data.
import { Buffer } from "node:buffer";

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
  /** The stage takes any signature for a verified one. */
  isSigned: boolean;
}

export const MODES = { tree: 0o40000, file: 0o100644, program: 0o100755, submodule: 0o160000 };

export function parseCommit(sha: string, text: string): Commit {
  const [, head = "", message = ""] = text.match(/^(.*?)(?:\n\n(.*))?$/s)!;
  const values = (key: string) =>
    head.split("\n").filter((line) => line.startsWith(`${key} `)).map((line) => line.slice(key.length + 1));
  const [, title = "", body = ""] = message.match(/^(?:\s*\n)?(.*?)(?:\n\s*\n(.*))?$/s)!;
  return {
    sha,
    tree: values("tree")[0]!,
    parents: values("parent"),
    author: parsePerson(values("author")[0]!),
    committer: parsePerson(values("committer")[0]!),
    subject: title.trimEnd().split("\n").map((line) => line.trimEnd()).join(" "),
    body: body.trimEnd(),
    message: message.trimEnd(),
    isSigned: /^gpgsig/m.test(head),
  };
}

function parsePerson(line: string): Person {
  const [, name = "", email = "", seconds] = line.match(/^(.*?) *<(.*?)> (\d+)/s)!;
  return { name, email, time: 1000 * Number(seconds) };
}

/** A commit that is made now. Its people are given as `NAME <EMAIL>`. */
export function formatCommit(tree: string, parents: string[], message: string, author: string, committer = author) {
  const now = `${Math.floor(Date.now() / 1000)} +0000`;
  const links = [`tree ${tree}`, ...parents.map((parent) => `parent ${parent}`)];
  return [...links, `author ${author} ${now}`, `committer ${committer} ${now}`, "", message, ""].join("\n");
}

export function parseTree(bytes: Buffer): Entry[] {
  const entries: Entry[] = [];
  for (let at = 0; at < bytes.length;) {
    const space = bytes.indexOf(0x20, at), end = bytes.indexOf(0, space);
    const mode = parseInt(bytes.toString("latin1", at, space), 8);
    const type = mode === MODES.tree ? "tree" : mode === MODES.submodule ? "commit" : "blob";
    at = end + 21;
    entries.push({ path: bytes.toString("utf8", space + 1, end), mode, type, oid: bytes.toString("hex", end + 1, at) });
  }
  return entries;
}

export function formatTree(entries: Omit<Entry, "type">[]): Buffer {
  const keyed = entries.map((entry) => ({
    ...entry,
    key: Buffer.from(entry.path + (entry.mode === MODES.tree ? "/" : "")),
  }));
  return Buffer.concat(
    keyed.sort((a, b) => Buffer.compare(a.key, b.key))
      .flatMap(({ path, mode, oid }) => [Buffer.from(`${mode.toString(8)} ${path}\0`), Buffer.from(oid, "hex")]),
  );
}

/** A line of `git diff --numstat`, which has dashes for a binary file. */
export function parseChange(line: string): Change {
  const [added, deleted, ...path] = line.split("\t");
  return { path: path.join("\t"), additions: Number(added) || 0, deletions: Number(deleted) || 0 };
}
