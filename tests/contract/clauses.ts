// What polako relies on in GitHub's replies. Each clause holds for a recording, the stand-in and GitHub itself alike.
import assert from "node:assert/strict";
import { judgeReply, reasonOf } from "../../lib/adapters/github/reply.ts";
import { roleOf } from "../../lib/adapters/github/roles.ts";

/**
 * `route` and `status` say which replies a clause is about, and `when` narrows that. `ask` provokes one, on a site that
 * has what it `needs`. `holds` throws unless polako reads the reply rightly.
 */
const clause = (name, route, status, rest) => ({ name, route, status, when: () => true, holds() {}, ...rest });

const judged = (kind) => (reply) => assert.equal(judgeReply(reply, 0, 0).kind, kind);
const says = (pattern) => (reply) => assert.match(reasonOf(reply), pattern);

/** Each dotted path leads to a value. `*` is every item of a list. */
const has = (paths) => ({ json }) => {
  const check = (value, [step, ...rest], path) => {
    assert.notEqual(value, undefined, `${path} is missing`);
    if (step === "*") value.forEach((item) => check(item, rest, path));
    else if (step) check(value?.[step], rest, path);
  };
  for (const path of paths.split(" ")) check(json, path.split("."), path);
};
const each = (list, fields) => fields.split(" ").map((field) => `${list}*.${field}`).join(" ");
const get = (path) => (site) => site.send("GET", `~/${path.replace(/\{(\w+)\}/g, (_, name) => site[name])}`);
const graphql = (site, query) => site.send("POST", "graphql", { query });
const pullIn = ({ json }) => json.data?.repository?.pullRequest;
const suitesIn = (reply) => pullIn(reply)?.commits?.nodes[0].commit.checkSuites?.nodes ?? [];
const RUN = has(each("workflow_runs.", "id name event status conclusion run_attempt"));

const ERRORS = [
  clause("a bad token is refused", /./, 401, {
    ask: (site) => site.send("GET", "user", undefined, { token: "expired" }),
    holds: judged("unauthorized"),
  }),
  clause("a rate limit is known by its words or its headers", /./, 403, {
    when: ({ headers, text }) => headers["x-ratelimit-remaining"] === "0" || /rate limit/.test(text),
    holds: judged("limited"),
  }),
  ...[500, 502, 503, 504].map((status) =>
    clause(`HTTP ${status} is an outage`, /./, status, { holds: judged("outage") })
  ),
  clause("what has not changed gets 304", /^GET/, 304, {
    async ask(site) {
      const { headers: { etag } } = await get("labels")(site);
      return site.send("GET", "~/labels", undefined, { etag });
    },
  }),
];

const REPOSITORY = [
  clause("a missing branch gets 404", /^GET ~\/branches\//, 404, { ask: get("branches/no-such-branch") }),
  ...[false, true].map((isProtected) =>
    clause(`a branch says that it is ${isProtected ? "" : "not "}protected`, /^GET ~\/branches\//, 200, {
      when: ({ json }) => json.protected === isProtected,
      needs: isProtected && "rules",
      ask: get(isProtected ? "branches/{base}" : "branches/{branch}"),
      holds: has("protected commit.sha protection.required_status_checks.contexts"),
    })
  ),
  clause("a branch's rules are listed", /^GET ~\/rules\/branches\//, 200, {
    needs: "rules",
    ask: get("rules/branches/{base}"),
    holds: has("*.type"),
  }),
  clause("an archive lies on another host", /^GET ~\/tarball/, 302, {
    needs: "redirects",
    ask: get("tarball"),
    holds: ({ headers }) => assert.notEqual(new URL(headers.location).host, "api.github.com"),
  }),
  clause("whoever may push is a writer", /\/permission$/, 200, {
    when: ({ json }) => json.user.permissions.push,
    ask: get("collaborators/{viewer}/permission"),
    holds: ({ json }) => assert.equal(roleOf(json), "write"),
  }),
  ...["none", "read"].map((permission) =>
    clause(`a stranger who is told "${permission}" has no role`, /\/permission$/, 200, {
      when: ({ json }) => json.permission === permission && !json.user.permissions.triage,
      needs: permission === "read" ? "public" : "private",
      ask: get("collaborators/octocat/permission"),
      holds: ({ json }) => assert.equal(roleOf(json), "none"),
    })
  ),
  clause("only a writer may ask for a role", /\/permission$/, 403, {
    needs: "stranger",
    ask: (site) => site.send("GET", "~/collaborators/octocat/permission", undefined, { token: "stranger" }),
  }),
];

const createLabel = (name, color) => (site) => site.send("POST", "~/labels", { name, color, description: "" });

const ISSUES = [
  clause("a new label has an id", /^POST ~\/labels$/, 201, {
    ask: createLabel("one", "123456"),
    holds: has("node_id"),
  }),
  clause("a label is found by name", /^GET ~\/labels\//, 200, { ask: get("labels/one"), holds: has("node_id") }),
  clause("a missing label gets 404", /^GET ~\/labels\//, 404, { ask: get("labels/no-such-label") }),
  ...[["already_exists", "ONE", "123456"], ["invalid", "two", "mauve"]].map(([code, name, color]) =>
    clause(`a label's refusal says ${code}`, /^POST ~\/labels$/, 422, {
      when: ({ json }) => json.errors[0].code === code,
      ask: createLabel(name, color),
      holds: says(new RegExp(`\\w+ ${code}`)),
    })
  ),
  clause("the list of issues has an ETag", /^GET ~\/issues$/, 200, {
    ask: get("issues?state=all&sort=updated"),
    holds: ({ headers }) => assert.ok(headers.etag),
  }),
];

const inPull = (site, fields) =>
  graphql(site, `{ repository(${site.where}) { pullRequest(number: ${site.pull}) { ${fields} } } }`);
const mergeState = (state, needs, ask) =>
  clause(`a pull request can be ${state}`, /^GET ~\/pulls\/\d+$/, 200, {
    when: ({ json }) => json.mergeable_state === state,
    needs,
    ask,
    holds: ({ json }) => assert.equal(json.mergeable, state === "unknown" ? null : true),
  });

const PULLS = [
  mergeState("unknown", "timing", (site) => site.send("GET", `~/pulls/${site.newPull()}`)),
  mergeState("blocked", "rules", get("pulls/{pull}")),
  mergeState("behind", "rules", get("pulls/{oldPull}")),
  clause("GraphQL calls that UNKNOWN", /^POST \/graphql/, 200, {
    when: (reply) => pullIn(reply)?.mergeable === "UNKNOWN",
    needs: "timing",
    ask: (site) => inPull({ ...site, pull: site.newPull() }, "number state mergeable headRefOid"),
  }),
  clause("a second pull request for a branch is refused", /^POST ~\/pulls$/, 422, {
    ask: (site) => site.send("POST", "~/pulls", { title: "Again", head: site.branch, base: site.base }),
    holds: says(/already exists/),
  }),
  clause("a refused mutation has HTTP 200 and a typed error", /^POST \/graphql/, 200, {
    when: ({ json }) => json.errors?.[0].type === "UNPROCESSABLE",
    ask: (site) =>
      graphql(
        site,
        `mutation { createPullRequest(input: { repositoryId: "${site.id}", title: "Again", headRefName: "${site.branch}",
          baseRefName: "${site.base}" }) { pullRequest { id } } }`,
      ),
    holds: has("errors.*.message errors.*.path"),
  }),
  clause("a mutation gives its data", /^POST \/graphql/, 200, {
    when: ({ json }) => !json.errors && !json.data.repository,
    ask: (site) =>
      graphql(
        site,
        `mutation { updatePullRequest(input: { pullRequestId: "${site.pullId}", body: "" }) { pullRequest { id } } }`,
      ),
    holds: has("data"),
  }),
  clause("a reply belongs to a review, and has its thread's hunk", /\/replies$/, 201, {
    async ask({ send, pull, head, file }) {
      const first = { body: "Why?", path: file, line: 1, side: "RIGHT", commit_id: head };
      const { json: { id } } = await send("POST", `~/pulls/${pull}/comments`, first);
      return send("POST", `~/pulls/${pull}/comments/${id}/replies`, { body: "Because." });
    },
    holds: has("pull_request_review_id in_reply_to_id diff_hunk original_line"),
  }),
];

const setStatus = (description) => (site) =>
  site.send("POST", `~/statuses/${site.head}`, { state: "success", context: "contract", description });

const CHECKS = [
  clause("a commit without statuses is pending", /\/status$/, 200, {
    when: ({ json }) => json.total_count === 0,
    ask: get("commits/{head}/status"),
    holds: ({ json }) => assert.deepEqual([json.state, json.statuses], ["pending", []]),
  }),
  clause("a status is created", /^POST ~\/statuses\//, 201, { ask: setStatus("x".repeat(140)), holds: has("state") }),
  clause("a status has 140 characters at most", /^POST ~\/statuses\//, 422, {
    ask: setStatus("x".repeat(141)),
    holds: says(/too long/),
  }),
  clause("statuses are listed", /\/status$/, 200, {
    when: ({ json }) => json.total_count > 0,
    ask: get("commits/{head}/status"),
    holds: has(each("statuses.", "state context")),
  }),
  clause("check runs are listed", /\/check-runs$/, 200, {
    needs: "job",
    ask: get("commits/{head}/check-runs"),
    holds: has(each("check_runs.", "id status conclusion")),
  }),
  ...["startup_failure", "action_required"].map((conclusion) =>
    clause(`a run can end in ${conclusion}`, /^GET ~\/actions\/.*runs$/, 200, {
      when: ({ json }) => json.workflow_runs[0]?.conclusion === conclusion,
      needs: conclusion,
      ask: get("actions/runs?head_sha={head}"),
      holds: RUN,
    })
  ),
  clause("a run that waits for approval is a suite without a check", /^POST \/graphql/, 200, {
    when: (reply) => suitesIn(reply).some(({ conclusion }) => conclusion === "ACTION_REQUIRED"),
    needs: "action_required",
    ask: (site) =>
      inPull(
        site,
        `commits(last: 1) { nodes { commit { checkSuites(first: 9) {
          nodes { status conclusion checkRuns(first: 1) { nodes { __typename } } } } } } }`,
      ),
    holds: (reply) =>
      assert.deepEqual(suitesIn(reply).find(({ conclusion }) => conclusion === "ACTION_REQUIRED").checkRuns.nodes, []),
  }),
  clause("a commit's runs are listed", /^GET ~\/actions\/.*runs$/, 200, {
    needs: "job",
    ask: get("actions/runs?head_sha={head}"),
    holds: RUN,
  }),
  clause("a run's jobs have ids of their own", /\/runs\/\d+\/jobs$/, 200, {
    needs: "job",
    ask: get("actions/runs/{run}/jobs"),
    holds(reply) {
      has(each("jobs.", "id run_id name status conclusion started_at"))(reply);
      for (const { id, run_id } of reply.json.jobs) assert.notEqual(id, run_id);
    },
  }),
  clause("a job has its steps", /\/actions\/jobs\/\d+$/, 200, {
    needs: "job",
    ask: get("actions/jobs/{job}"),
    holds: has(each("steps.", "name conclusion")),
  }),
  clause("a job's log lies on another host", /\/logs$/, 302, {
    needs: "redirects",
    ask: get("actions/jobs/{job}/logs"),
    holds: ({ headers }) => assert.notEqual(new URL(headers.location).host, "api.github.com"),
  }),
  clause("each line of a log starts with its time", /^GET/, 200, {
    when: ({ headers }) => /^text\/plain/.test(headers["content-type"]),
    needs: "job",
    ask: (site) => site.send("GET", `~/actions/jobs/${site.job}/logs`, undefined, { follow: true }),
    holds: ({ text }) => text.trimEnd().split("\n").forEach((line) => assert.match(line, /^\ufeff?\d{4}-\S+Z /)),
  }),
];

/** In the order in which they are asked: a label is created before it is found. */
export const CLAUSES = [...ERRORS, ...REPOSITORY, ...ISSUES, ...PULLS, ...CHECKS];

/** Throws unless the reply is what the clause is about, and polako reads it rightly. */
export function hold(clause, reply) {
  assert.equal(reply.status, clause.status, `HTTP ${reply.status} came, and not ${clause.status}: ${reasonOf(reply)}`);
  assert.ok(clause.when(reply), `Another kind of reply came: ${reply.text.slice(0, 300)}`);
  if (reply.status < 400 && reply.json !== undefined) judged("answered")(reply);
  clause.holds(reply);
}

export const canAsk = (site, { ask, needs }) => Boolean(ask) && (!needs || site.has.includes(needs));
