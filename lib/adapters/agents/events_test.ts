import assert from "node:assert/strict";
import * as fc from "fast-check";
import { hostile } from "../../../tests/trust/hostile.ts";
import { endingOf } from "./ending.ts";
import { nothingObserved, observe, ownCost } from "./events.ts";

const INIT = { type: "system", subtype: "init", session_id: "s" };
const result = (more = {}) => ({ type: "result", subtype: "success", is_error: false, ...more });
const apiError = (status, more = {}) =>
  result({ is_error: true, terminal_reason: "api_error", api_error_status: status, ...more });
const failure = (error) => ({ type: "assistant", error });
const limit = (info) => ({ type: "rate_limit_event", rate_limit_info: { status: "rejected", ...info } });

function seenIn(...events) {
  const seen = nothingObserved();
  for (const event of events) observe(seen, JSON.stringify(event));
  return seen;
}

const ending = (events, exit = {}) => endingOf(seenIn(...events), { code: 0, complaint: "", resumed: false, ...exit });

Deno.test("neither the subtype success nor exit code 0 makes a run finished", () => {
  const cases = [
    ["finished", [result({ structured_output: {} })]],
    ["silent", [result()]],
    ["refused", [result({ stop_reason: "refusal" })]],
    ["crashed", []],
    ["crashed", [apiError(400)]],
    ["out_of_money", [result({ is_error: true, terminal_reason: "budget_exhausted" })]],
    ["dead_login", [apiError(401)]],
    ["dead_login", [failure("billing_error"), apiError(400)]],
    ["outage", [apiError(529)]],
    ["outage", [limit({}), apiError(429)]],
    ["usage_limit", [limit({ resetsAt: 5 }), apiError(429)]],
  ];
  for (const [kind, events] of cases) assert.equal(ending([INIT, ...events]).kind, kind, JSON.stringify(events));
  assert.equal(ending([result({ is_error: true })], { resumed: true }).kind, "lost");
});

Deno.test("rule 6: an account at its spend limit is turned away like one without credit, and no issue is blamed", () => {
  for (const limits of ["API usage limits", "workspace API usage limits"]) {
    const text = `API Error: 400 You have reached your specified ${limits}. You will regain access on 2027-02-01.`;
    assert.deepEqual(ending([INIT, failure("unknown"), apiError(400, { result: text })]), {
      kind: "dead_login",
      why: text,
    });
    assert.equal(ending([INIT, result({ result: text })]).kind, "silent", "the agent's own words stop no shift");
  }
});

Deno.test("an expired cloud login or a barred account is a dead login, not an outage to sit through", () => {
  for (const error of ["cloud_credential_error", "oauth_org_not_allowed", "account_on_hold", "verification_required"]) {
    assert.equal(ending([INIT, failure(error), apiError(null)]).kind, "dead_login", error);
  }
});

Deno.test("an answer that outgrows the output limit is a crash, though like a lost network it has no status", () => {
  assert.equal(ending([INIT, failure("max_output_tokens"), apiError(null)]).kind, "crashed");
  assert.equal(ending([INIT, failure("unknown"), apiError(null)]).kind, "outage");
});

Deno.test("a conversation whose context is full is lost, under each name that Claude Code has for that", () => {
  for (const terminal_reason of ["prompt_too_long", "blocking_limit", "rapid_refill_breaker"]) {
    assert.equal(ending([INIT, result({ is_error: true, terminal_reason })]).kind, "lost", terminal_reason);
  }
});

Deno.test("a crash that zeroes its cost after the model has worked is of unknown cost, not free", () => {
  const work = { type: "assistant", message: { id: "m", usage: { input_tokens: 900_000 } } };
  const crash = (total_cost_usd) => result({ subtype: "error_during_execution", is_error: true, total_cost_usd });
  assert.equal(ownCost(seenIn(work, crash(0)), 0), undefined);
  assert.equal(ownCost(seenIn(work, crash(4)), 0), 4);
  assert.equal(ownCost(seenIn(crash(0)), 0), 0, "it never reached the model");
  assert.equal(ownCost(seenIn(work, result({ total_cost_usd: 0 })), 0), 0, "the model is free");
});

Deno.test("a run costs its own share: not the conversation's total, nor a killed run's too, and unknown if it said none", () => {
  const own = { model_usage_since_last_result: { opus: { costUSD: 2 }, haiku: { costUSD: 1 } } };
  assert.equal(ownCost(seenIn(result({ total_cost_usd: 20, ...own })), 5), 3);
  assert.equal(ownCost(seenIn(result({ total_cost_usd: 20 })), 5), 15);
  assert.equal(ownCost(seenIn(INIT), 5), undefined);
});

Deno.test("a denial names the program that needs a grant, and none of the agent's other words", () => {
  const grants = (command, tool_name = "Bash") => {
    const denial = { tool_name, tool_input: { command } };
    return [...seenIn(result({ permission_denials: [denial] })).denied];
  };
  assert.deepEqual(grants("cd app && git add . && CI=1 bazel test 'a; secret' | tail"), ["Bash(bazel:*)"]);
  assert.deepEqual(grants("git push"), ["Bash(git:*)"]);
  assert.deepEqual(grants(undefined, "WebFetch"), ["WebFetch"]);
});

Deno.test("no event, however shaped or torn, breaks the reader", async () => {
  const keys =
    "message content usage subtype plugins skills permission_denials model_usage_since_last_result rate_limit_info";
  const event = fc.record({
    type: fc.constantFrom("assistant", "result", "system", "rate_limit_event"),
    ...Object.fromEntries(
      keys.split(" ").map((key) => [key, fc.oneof(fc.constant("init"), fc.jsonValue({ maxDepth: 3 }))]),
    ),
  });
  await fc.assert(fc.property(event, fc.nat(), (value, cut) => {
    const [seen, line] = [nothingObserved(), JSON.stringify(value)];
    for (const text of [line.slice(0, cut % line.length), line]) observe(seen, text);
    assert.ok(Number.isFinite(seen.weight + seen.turns));
  }));
});

Deno.test("a result that names 50,000 models is read in one pass", () => {
  const models = Object.fromEntries(Array.from({ length: 50_000 }, (_, index) => [`m${index}`, { costUSD: 1 }]));
  assert.equal(ownCost(seenIn(result({ total_cost_usd: 1, model_usage_since_last_result: models })), 0), 50_000);
});

Deno.test("hostile lines ten times GitHub's limit are passed over or read, and hide no later result", () => {
  const seen = nothingObserved();
  for (const unit of ["[", '{"a":', '"\\', "a=1 ", "'", "&&", " "]) {
    assert.equal(observe(seen, hostile(unit)), undefined);
    const input = { command: hostile(unit) };
    const call = { type: "assistant", message: { content: [{ type: "tool_use", name: "Bash", input }] } };
    assert.ok(observe(seen, JSON.stringify(call)).text.length < 300);
    observe(seen, JSON.stringify({ type: "result", permission_denials: [{ tool_name: "Bash", tool_input: input }] }));
  }
  observe(seen, JSON.stringify({ type: "result", total_cost_usd: 1 }));
  assert.deepEqual([seen.toolCalls, [...seen.denied], ownCost(seen, 0)], [7, ["Bash"], 1]);
});
