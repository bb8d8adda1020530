import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "../../lib/commands/shift/lock.ts";
import { openStage } from "../stage/stage.ts";
import { alone, assertMatches, builtBy, issuesUpTo, openNight, polako, sh, stateOf, writesOf } from "./support.ts";

const refsOf = (stage) => sh(stage, "git for-each-ref --format='%(refname)' refs/heads refs/polako");

/** Runs tidy alone under its own permissions. Returns each list as reasons by name. */
async function tidy(stage, ...args) {
  const { stdout } = await alone(stage, "tidy", ["--json", ...args]);
  const { remove, keep } = JSON.parse(stdout);
  const reasons = (items) => Object.fromEntries(items.map(({ name, why }) => [name, why]));
  return { remove: reasons(remove), keep: reasons(keep) };
}

Deno.test("tidy removes the workspaces of merged work, and none that holds work of its own or is in use", async () => {
  // For #4 and #5 a bare folder will do: git cannot read the one, and is not asked about the other.
  await using stage = await openNight({ issues: issuesUpTo(7), pulls: [{ head: "issue-4" }, { head: "issue-5" }] });
  const flags = ["--integration=false", "--ci-timeout", "0", ...builtBy()];
  const { pulls } = await polako(stage, ["batch", "1,2,3,6,7", ...flags]);
  const pullOf = (issue) => pulls.find(({ head }) => head === `issue-${issue}`).number;
  for (const issue of [1, 2, 3, 4, 6, 7]) stage.github.merge(pullOf(issue), "squash", { deleteBranch: true });
  const at = (name) => join(stateOf(stage), "workspaces", name);
  await sh(
    stage,
    `echo note > ${at("issue-2")}/notes.txt
    git -C ${at("issue-3")} commit -q --allow-empty -m "Never pushed"
    mkdir ${at("issue-4")} ${at("issue-5")}
    (cd ${at("issue-6")}; git switch -qc side; git commit -q --allow-empty -m Aside; git switch -q issue-6)
    (cd ${at("issue-7")}; git update-index --assume-unchanged README.md; echo Hidden >> README.md)
    mkdir ${at("_base")} ${at("mine")} ${at("plan-20260101-000000-aaaa")} ${at("plan-20260102-000000-bbbb")}
    touch -t 202001010000 ${at("plan-20260101-000000-aaaa")}
    ln -s ${stage.checkout} ${at("_base")}/link
    git update-ref refs/polako/_merge HEAD
    git update-ref refs/polako/kept/issue-1-abc1234 $(git commit-tree -p HEAD -m "Set aside" 'HEAD^{tree}')`,
  );
  const [refs, writes] = [await refsOf(stage), writesOf(await stage.report()).length];

  {
    using _shift = tryLock(stateOf(stage));
    const { remove, keep } = await tidy(stage, "--apply");
    assert.deepEqual([remove, new Set(Object.values(keep))], [{}, new Set(["a shift is running"])]);
  }
  const preview = await tidy(stage);
  assert.deepEqual(preview, {
    remove: {
      "_base": "a throwaway that was left behind",
      "issue-1": `#${pullOf(1)} was merged`,
      "plan-20260101-000000-aaaa": "a draft's copy that was left behind",
      "refs/polako/_merge": "a throwaway that was left behind",
    },
    keep: {
      "issue-2": "it has uncommitted changes, a stash or a side branch",
      "issue-3": "it has commits that were never pushed",
      "issue-4": "git cannot read it",
      "issue-5": `its pull request #${pullOf(5)} is open`,
      "issue-6": "it has uncommitted changes, a stash or a side branch",
      "issue-7": "it has uncommitted changes, a stash or a side branch",
      "mine": "it is not an issue's",
      "plan-20260102-000000-bbbb": "a draft may still be reading it",
      "refs/polako/kept/issue-1-abc1234": "it has commits that were never pushed",
    },
  });
  assert.ok(existsSync(at("issue-1")) && existsSync(at("_base")));
  assert.equal(await refsOf(stage), refs);

  assert.deepEqual(await tidy(stage, "--apply"), preview);
  const left = [...Deno.readDirSync(at(""))].map(({ name }) => name).sort();
  assert.deepEqual(left, Object.keys(preview.keep).slice(0, -1));
  assert.doesNotMatch(await refsOf(stage), /polako\/(issue-1|_merge)$/m);
  assert.equal(await sh(stage, "git status --porcelain"), "");
  assert.equal(writesOf(await stage.report()).length, writes);
});

Deno.test("tidy removes a local branch only if all its commits were merged", async () => {
  const numbers = [1, 2, 3, 4, 5, 6];
  await using stage = await openStage({
    issues: numbers.map((number) => ({ number })),
    pulls: numbers.map((n) => ({ number: n + 10, head: `issue-${n}`, body: `Closes #${n}`, files: { [n]: "a" } })),
  });
  assert.match(await sh(stage, "polako-tidy"), /^Nothing to tidy/);
  assert.ok(!existsSync(stateOf(stage)));
  await sh(
    stage,
    `for n in 1 2 3 4 5 6; do git branch -q issue-$n origin/issue-$n; done
    git branch issue-2024; git branch issue-1-notes
    git update-ref refs/heads/issue-2 $(git commit-tree -p issue-2 -m More 'issue-2^{tree}')
    git worktree add -q ../elsewhere issue-3`,
  );
  // The checkout never sees this commit, so only GitHub knows that the merged head holds the local one.
  stage.github.push("issue-4", { "later.txt": "a" });
  for (const pull of [11, 12, 13, 14, 16]) stage.github.merge(pull, "squash", { deleteBranch: true });
  stage.github.close(15);
  stage.github.reopen(6);

  assertMatches(
    await sh(stage, "polako-tidy"),
    /^Would remove\n +branch +issue-1 +#11 was merged\n +branch +issue-4 +#14 was merged\n\nWould keep\n/,
    /issue-2 +it has commits that #12 did not merge\n +git log origin\/main\.\.issue-2\n/,
    /issue-3 +it is checked out\n +\S+\/elsewhere\n/,
    /issue-5 +#15 was closed unmerged\n/,
    /issue-6 +#6 was taken up again\n/,
    /issue-2024 +no pull request was merged for it\n\nTo remove them: polako tidy --apply$/,
  );
  await tidy(stage, "--apply");
  const left = (await refsOf(stage)).replaceAll("refs/heads/", "").split("\n");
  assert.deepEqual(left, ["issue-1-notes", "issue-2", "issue-2024", "issue-3", "issue-5", "issue-6", "main"]);
});
