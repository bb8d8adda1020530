import assert from "node:assert/strict";
import { sh } from "../stories/support.ts";
import { checkScenario } from "./scenario.ts";
import { openStage } from "./stage.ts";

const graphql = (stage, query) => stage.run(["gh", "api", "graphql", "-f", `query=${query}`]);
const inRepository = (fields) => `{ repository(owner: "acme", name: "app") { ${fields} } }`;

Deno.test("the real gh works issues and pull requests", async () => {
  await using stage = await openStage({ repo: { labels: ["ready"], writers: ["maintainer", "ann"] }, ci: "test -f a" });
  await sh(
    stage,
    `gh auth status; gh repo view; gh label create bug
    gh issue create --title One --body First --label READY
    GH_TOKEN=stranger gh issue create --title Two --body Second --label ready
    GH_TOKEN=stranger gh issue comment 1 --body Hello
    gh issue edit 1 --add-label bug --remove-label ready --title Uno
    gh issue close 2 --reason "not planned"; gh issue reopen 2; gh issue view 1; gh issue list
    git switch -qc one; echo a > a; git add a; git commit -qm "Add a"; git push -qu origin one
    gh pr create --title "Add a" --body "Closes #1" --draft; gh pr ready 3; gh pr edit 3 --add-label bug
    gh pr comment 3 --body Look; GH_TOKEN=ann gh pr review 3 --approve; gh pr view 3; gh pr list
    git switch -qc two; echo b > b; git add b; git commit -qm "Add b"; git push -qu origin two
    gh pr create --title "Add b" --body "Closes #2" --base one; gh pr close 4; gh pr reopen 4`,
  );
  await stage.github.settled();
  await sh(stage, "gh pr checks 3; gh pr merge 3 --squash --delete-branch");
  assert.match((await stage.sh("gh api -X PATCH repos/acme/app/pulls/4 -f state=open")).stdout, /has been deleted/);

  const { issues, pulls, branches, gaps } = await stage.report();
  assert.deepEqual(issues.map((i) => [i.title, i.state, i.labels]), [["Uno", "closed", ["bug"]], ["Two", "open", []]]);
  assert.deepEqual(issues[0].comments, [{ author: "stranger", body: "Hello" }]);
  assert.deepEqual(pulls.map((pull) => pull.state), ["merged", "closed"]);
  assert.deepEqual(Object.keys(branches), ["main", "two"]);
  assert.deepEqual(branches.main.files, ["README.md", "a"]);
  assert.deepEqual(gaps, []);
});

Deno.test("the stand-in knows who works on what, who reviews it, and where a line comment was made", async () => {
  await using stage = await openStage({
    repo: { writers: ["maintainer", "ann"], teams: ["core"] },
    issues: [{ number: 1, assignees: ["ann"], milestone: "v1" }, { number: 2 }],
    pulls: [{ number: 3, head: "fix", body: "Fixes #1", files: { "README.md": "one\ntwo\nthree\n" } }],
  });
  stage.github.as("ann").review(3, { comments: [{ path: "README.md", line: 2, body: "Why?" }] });
  stage.github.reply(3, 0, "Because.");
  const [{ sha }] = (await stage.report()).pulls, ask = "gh api repos/acme/app/pulls/3/requested_reviewers";
  await sh(
    stage,
    `gh api repos/acme/app/statuses/${sha} -f state=success -f context=proof
    ${ask} -f 'reviewers[]=ann' -f 'team_reviewers[]=core' && ! ${ask} -f 'reviewers[]=maintainer'`,
  );
  const { stdout } = await graphql(
    stage,
    inRepository(`issues(first: 9, filterBy: {milestoneNumber: "1"}) { nodes {
      assignees(first: 9) { nodes { login } } milestone { title }
      closedByPullRequestsReferences(first: 9) { nodes {
        commits(last: 1) { nodes { commit { parents { totalCount } committer { user { login } } } } }
        statusCheckRollup { state }
        reviewThreads(first: 1) { nodes { comments(last: 1) { nodes { body diffHunk originalCommit { oid } } } } }
      } }
    } }`),
  );
  const leaves = (value) => typeof value === "object" ? Object.values(value).flatMap(leaves) : [value];
  const hunk = "@@ -1 +1,3 @@\n-hello\n+one\n+two";
  assert.deepEqual(leaves(JSON.parse(stdout)), ["ann", "v1", 1, "maintainer", "SUCCESS", "Because.", hunk, sha]);
  assert.deepEqual((await stage.report()).pulls[0].reviewRequests, ["ann", "acme/core"]);
});

Deno.test("a misspelt key or choice in a scenario is refused, at any depth", () => {
  for (
    const [scenario, complaint] of [
      [{ isues: [] }, /Unknown key "isues" in the scenario/],
      [{ repo: { protection: { review: 1 } } }, /Unknown key "review" in repo.protection/],
      [{ pulls: [{ comments: [{ autor: "ann", body: "Hi" }] }] }, /Unknown key "autor" in a comment/],
      [{ issues: [{ blockedBy: [{ repo: "acme/lib", number: 1, state: "done" }] }] }, /state cannot be "done"/],
      [{ agent: { 1: [{ usage: { week: 1 } }] } }, /Unknown key "week" in usage/],
    ]
  ) assert.throws(() => checkScenario(scenario), complaint);
});

Deno.test("the APIs behave as GitHub's do", async (t) => {
  await using stage = await openStage({
    host: "git.example.com",
    schema: { dependencies: false },
    issues: Array.from({ length: 150 }, () => ({})),
  });

  await t.step("what the stand-in lacks is an error, and a gap in the report", async () => {
    const query = `{
      field: repository(owner: "acme", name: "app") { stargazerCount }
      argument: repository(owner: "acme", name: "app") { issues(first: 1, filterBy: {mentioned: "x"}) { totalCount } }
      order: repository(owner: "acme", name: "app") {
        issues(first: 1, orderBy: {field: COMMENTS, direction: ASC}) { totalCount }
      }
    }`;
    const replies = [
      await graphql(stage, query),
      await stage.sh("gh api 'repos/acme/app/issues?colour=red'"),
      await stage.sh("gh api 'repos/acme/app/issues?sort=comments'"),
    ];
    const complaints = [
      "Repository.stargazerCount",
      "Repository.issues(filterBy.mentioned)",
      "ordering by COMMENTS",
      '"colour" on GET ~/issues',
      'sorting by "comments"',
    ].map((what) => `The stage does not implement ${what}.`);
    assert.deepEqual(replies.flatMap(({ stderr }) => stderr.match(/The stage .*\./g)), complaints);
    assert.deepEqual((await stage.report()).gaps, complaints);
  });

  await t.step("an old server's schema, GitHub's limits and a bad token are enforced", async () => {
    for (
      const [fields, complaint] of [
        ["issue(number: 1) { blockedBy { totalCount } }", /Field 'blockedBy' doesn't exist on type 'Issue'/],
        ["issues(first: 101) { totalCount }", /exceeds the limit of 100/],
        ["issues { nodes { number } }", /must provide a `first` or `last`/],
        [
          "issues(first: 100) { nodes { subIssues(first: 100) { nodes { labels(first: 100) { totalCount } } } } }",
          /maximum limit of 500,000/,
        ],
      ]
    ) assert.match((await graphql(stage, inRepository(fields))).stderr, complaint);
    assert.match((await stage.sh("GH_ENTERPRISE_TOKEN=expired gh api user")).stderr, /HTTP 401/);
  });

  await t.step("lists come in pages", async () => {
    assert.equal(
      await sh(stage, "gh issue list --limit 200 --json number --jq 'map(.number) | unique | length'"),
      "150",
    );
    assert.equal(await sh(stage, "gh api --paginate 'repos/acme/app/issues?per_page=100' --jq length"), "100\n50");
  });

  await t.step("a conditional request gets 304 until there is news", async () => {
    const feed = "gh api -i 'repos/acme/app/issues?state=all&sort=updated&per_page=1'";
    const [, etag] = (await sh(stage, feed)).match(/^Etag: (\S+)/m);
    const again = `${feed} -H 'If-None-Match: ${etag}'`;
    assert.match((await stage.sh(again)).stdout, /^HTTP\S+ 304/);
    stage.github.comment(7, "News");
    assert.match(await sh(stage, again), /"number":7,/);
  });

  await t.step("a write can take effect and lose its reply", async () => {
    stage.github.fault({ match: (request) => request.write, applied: true });
    assert.match((await stage.sh("gh api repos/acme/app/issues/1/comments -f body=Lost")).stderr, /HTTP 502/);
    assert.equal((await stage.report()).issues[0].comments[0].body, "Lost");
  });
});

Deno.test("git needs a writer's token to push, and reaches no other host", async () => {
  await using stage = await openStage({ repo: { rejectPush: { match: "^\\.github/", message: "No workflow scope" } } });
  const failure = async (script) => (await stage.sh(script, { env: { GIT_TERMINAL_PROMPT: "0" } })).stderr;
  assert.match(await failure("git -c credential.helper= fetch"), /could not read Username/);
  assert.match(await failure("GH_TOKEN=expired git fetch"), /Authentication failed/);
  assert.match(await failure("GH_TOKEN=stranger git push origin main:x"), /denied to stranger/);
  assert.match(await failure("git ls-remote https://elsewhere.invalid/a.git"), /403/);
  await sh(stage, "GH_TOKEN=stranger git fetch; git push -q origin main:x");
  assert.match(
    await failure("mkdir .github; touch .github/ci; git add .; git commit -qm CI; git push origin main:y"),
    /No workflow scope/,
  );
  const { branches, requests } = await stage.report();
  assert.deepEqual(Object.keys(branches), ["main", "x"]);
  assert.deepEqual(requests, []);
});

Deno.test("the maintainer merges what is green and mergeable, and stacks are retargeted", async () => {
  await using stage = await openStage({
    repo: { deleteBranchOnMerge: true },
    ci: "! grep -r broken *",
    maintainer: "rebase",
    issues: [{ number: 1 }],
    pulls: [
      { number: 2, head: "red", body: "Fixes #1", files: { "README.md": "broken\n" } },
      { number: 3, head: "child", base: "red", draft: true },
      { number: 4, head: "rival", draft: true, files: { "README.md": "rival\n" } },
    ],
  });
  await stage.github.settled();
  const job = await sh(stage, "gh api repos/acme/app/commits/red/check-runs --jq '.check_runs[0].id'");
  const log = `gh api repos/acme/app/actions/jobs/${job}/logs`;
  assert.match(await sh(stage, `${log} --allow-escape-sequences || ${log}`), /Z broken\n.*##\[error\]/);

  stage.github.push("main", { other: "moved\n" });
  stage.github.push("red", { "README.md": "fixed\n" });
  await stage.until(({ issues }) => issues[0].state === "closed");
  stage.github.ready(4);
  await stage.github.settled();
  assert.equal(stage.github.file("main", "README.md"), "fixed\n");
  assert.equal(await sh(stage, "git pull -q; git rev-list --count main"), "4");
  assert.equal(await sh(stage, "gh pr view 4 --json mergeable --jq .mergeable"), "CONFLICTING");
  const { pulls } = await stage.report();
  assert.deepEqual(pulls.map((pull) => `${pull.state} ${pull.base}`), ["merged main", "open main", "open main"]);
});

Deno.test("the real Claude Code plays the script, and a resume takes the next entry", async () => {
  await using stage = await openStage({
    billing: "subscription",
    agent: { 7: [{ bash: ["echo first"], fail: "usage_limit" }, { output: { outcome: "question" } }] },
  });
  const claude = async (stdin, ...flags) => {
    const argv = ["claude", "-p", "--output-format", "json", "--json-schema", '{"type":"object"}', ...flags];
    return JSON.parse((await stage.run([...argv, "--allowedTools", "Bash"], { stdin })).stdout);
  };
  const limited = await claude("Issue: #7", "--effort", "low");
  assert.equal(limited.api_error, "usage_limit_reached");
  const resumed = await claude("polako: continue", "--resume", limited.session_id);
  assert.equal(resumed.structured_output.outcome, "question");
  assert.equal((await claude("Issue: #8")).structured_output.outcome, "done");
  assert.equal(await sh(stage, "git show --format= --name-only"), "issue-8.txt");

  const { runs } = await stage.report();
  assert.deepEqual(runs.map((run) => [run.key, run.resumed]), [["7", false], ["7", true], ["8", false]]);
  assert.deepEqual([runs[0].effort, runs[0].toolResults], ["low", ["first"]]);
});
