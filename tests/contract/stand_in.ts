// The stand-in, as sites on which the contract's clauses can be asked.
import { parseReply } from "../../lib/adapters/github/reply.ts";
import { OPERATOR, OPERATOR_TOKEN } from "../stage/github/state.ts";
import { openStage } from "../stage/stage.ts";
import { canAsk, CLAUSES } from "./clauses.ts";

const PULLS = [{ number: 2, head: "old" }, { number: 3, head: "work", files: { "a.txt": "a\n" } }];
const SCENARIOS = [
  [["private", "rules", "redirects", "stranger", "timing", "job"], {
    protection: { checks: ["absent"], strict: true },
    rules: [{ type: "deletion" }, { type: "pull_request", parameters: { required_approving_review_count: 1 } }],
  }],
  [["public", "startup_failure"], { visibility: "public", ciNeverStarts: "startup_failure" }],
  [["action_required"], { ciNeverStarts: "action_required" }],
];

/** A response, as polako's parser makes it out once gh has printed it. */
export function replyOf(status, headers, text) {
  const fields = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`).join("");
  return parseReply(`HTTP/2.0 ${status} Status\n${fields}\r\n${text}`, "");
}

/** The stand-in's reply for each clause that can be asked. */
export async function standInReplies() {
  const replies = new Map();
  for (const [has, repo] of SCENARIOS) {
    await using stage = await openStage({ repo, ci: "echo Hello", issues: [{ labels: ["bug"] }], pulls: PULLS });
    using client = Deno.createHttpClient({ proxy: { transport: "unix", path: stage.socket } });
    const site = await siteOn(stage, sender(client), has);
    for (const clause of CLAUSES.filter((clause) => canAsk(site, clause) && !replies.has(clause))) {
      replies.set(clause, await clause.ask(site));
    }
  }
  return replies;
}

/** Not through gh, which would hide a redirect. */
function sender(client) {
  return async (method, path, body, { token = OPERATOR_TOKEN, etag, follow } = {}) => {
    let response = await fetch(`http://api.github.com/${path.replace("~", "repos/acme/app")}`, {
      client,
      method,
      body: body && JSON.stringify(body),
      headers: { authorization: `token ${token}`, ...etag && { "if-none-match": etag } },
      redirect: "manual",
    });
    if (follow) {
      await response.body?.cancel();
      response = await fetch(response.headers.get("location").replace("https:", "http:"), { client });
    }
    return replyOf(response.status, Object.fromEntries(response.headers), await response.text());
  };
}

async function siteOn({ github }, send, has) {
  github.push("main", { "later.txt": "x" });
  const head = github.push("work", { "a.txt": "a\n" }, { from: "main" });
  await github.settled();
  const [run] = (await send("GET", `~/actions/runs?head_sha=${head}`)).json.workflow_runs;
  let opened = 0;
  return {
    ...{ has, send, head, base: "main", branch: "work", file: "a.txt", viewer: OPERATOR, pull: 3, oldPull: 2 },
    id: "R_1",
    where: 'owner: "acme", name: "app"',
    pullId: (await send("GET", "~/pulls/3")).json.node_id,
    run: run.id,
    job: (await send("GET", `~/actions/runs/${run.id}/jobs`)).json.jobs[0]?.id,
    newPull() {
      github.push(`new-${++opened}`, { "b.txt": "b" });
      return github.openPull({ head: `new-${opened}` });
    },
  };
}
