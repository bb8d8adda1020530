import assert from "node:assert/strict";
import { mock } from "node:test";
import { clock } from "../../base/clock.ts";
import { pushRefused } from "../../core/wording/parks.ts";
import { Origin, pushResult } from "./origin.ts";
import { packageReader } from "./package_files.ts";

Deno.test("rule 11: nothing is pushed to the default branch, however it is spelled", async () => {
  for (const branch of ["main", "refs/heads/main"]) {
    const updates = [{ branch: "issue-1", commit: "a" }, { branch, commit: "a" }];
    await assert.rejects(new Origin(undefined, "main", {}).push(updates), /never pushes to the default branch/);
  }
});

Deno.test("a push that lost a race is told from one that was refused", () => {
  const result = (why, stderr = "") => pushResult({ code: 1, stdout: `!\ta:refs/heads/b\t${why}\n`, stderr });
  assert.deepEqual(result("[rejected] (stale info)"), { kind: "overtaken" });
  assert.deepEqual(
    result("[remote rejected] (hook declined)", `${"remote:   \nremote: ——\n".repeat(3)}remote: No.\n`),
    {
      kind: "refused",
      why: "[remote rejected] (hook declined) No.",
    },
  );
});

Deno.test("a push that times out in GitHub's search for workflows gets three more tries, and is then named", async () => {
  const why = "[remote rejected] (Unable to determine if workflow can be created or updated due to timeout)";
  const push = async (failures) => {
    let tries = 0;
    const tryGit = () => ({ code: Number(++tries <= failures), stdout: `!\ta:refs/heads/b\t${why}\n`, stderr: "" });
    const origin = new Origin({ config: new Map(), inTurn: (work) => work(), tryGit }, "main", { onWait() {} });
    return { ...await origin.push([{ branch: "b", commit: "a" }]), tries };
  };
  const sleep = mock.method(clock, "sleep", () => Promise.resolve());
  try {
    assert.deepEqual(await push(3), { kind: "pushed", tries: 4 });
    assert.deepEqual(await push(9), { kind: "refused", why, tries: 4 });
  } finally {
    sleep.mock.restore();
  }
  assert.match(pushRefused(why).what, /keeps timing out/);
});

Deno.test("the base's packages are read again once a fetch has moved it, and only then", async () => {
  let tip = "one";
  const listed = [];
  const tryGit = ([verb, ...args]) => {
    if (verb === "ls-tree") listed.push(args.at(-1));
    return { code: 0, stdout: "" };
  };
  const checkout = { config: new Map(), inTurn: (work) => work(), tryGit, git: () => tip };
  const origin = new Origin(checkout, "main", {});
  const read = packageReader(checkout, () => [origin.lastFetched("dev"), origin.lastFetched("main")]);
  await read();
  for (tip of ["one", "one", "two"]) {
    await origin.fetch(["dev"]);
    await read();
  }
  assert.deepEqual(listed, ["refs/remotes/origin/dev", "one", "two"]);
});
