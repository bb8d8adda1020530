import assert from "node:assert/strict";
import { temporaryFolder } from "../../../scripts/task.ts";
import { TOOL_PATH } from "../environment.ts";
import { Bare } from "./bare.ts";

Deno.test("git and the stand-in read the same in what the stand-in wrote, loose or packed", () => {
  using folder = temporaryFolder();
  const bare = new Bare(folder.path, TOOL_PATH);
  const git = (...args) => new TextDecoder().decode(bare.bytes(args)).trimEnd();
  const files = { "a.b": "#!/bin/sh", "a/b/c": "deep", "a-": "", "é/x y": "text" };
  const root = bare.commitFiles("refs/heads/main", undefined, files, "Two \nlines\n\n\nA body\n\nMore", "ann");
  const left = bare.commitFiles("refs/heads/side/left", root, { "a/b/c": null, "a.b/d": "was a file" }, "Left", "bob");
  const right = bare.commitFiles("refs/heads/side-right", root, { "é/z": "new" }, "Right", "bob");
  const merge = bare.commitTree(bare.mergedTree(left, right), [right, left], "Merge", "ann");
  assert.equal(bare.moveBranch("main", left, merge), false);
  assert.equal(bare.moveBranch("main", root, merge), true);
  assert.deepEqual(bare.files(merge), ["a-", "a.b/d", "é/x y", "é/z"]);

  for (const step of [["fsck", "--strict"], ["gc", "--quiet"]]) {
    git(...step);
    const fresh = new Bare(folder.path, TOOL_PATH);
    const shown = [fresh.commit(root), ...fresh.commits(root, merge)]
      .map(({ sha, author, subject, body }) => [sha, author.email, author.time / 1000, subject, body].join());
    const logged = git("log", "-z", "--reverse", "--topo-order", "--format=%H,%ae,%at,%s,%b", "main");
    assert.deepEqual(shown, logged.split("\0").filter(Boolean).map((record) => record.trimEnd()));
    const refs = [...fresh.refs("refs/heads/")].map((ref) => ref.join()).join("\n");
    assert.equal(refs, git("for-each-ref", "--format=%(refname:short),%(objectname)"));
    assert.equal(fresh.text(root, "a/b/c"), "deep");
  }
});
