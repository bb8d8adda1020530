import assert from "node:assert/strict";
import { judgeReply, parseReply, reasonOf } from "./reply.ts";

function judged(error) {
  const reply = parseReply(`HTTP/2.0 200 OK\n\r\n${JSON.stringify({ data: {}, errors: [error] })}`, "");
  return judgeReply(reply, 0, 0).kind;
}

Deno.test("a blocker in a missing repository is no outage or rate limit, whatever that repository is called", () => {
  for (const name of ["p-timeout", "abuse-reports"]) {
    const message = `Could not resolve to a Repository with the name 'acme/${name}'.`;
    assert.equal(judged({ type: "NOT_FOUND", message }), "answered", name);
  }
});

Deno.test("an outage or a rate limit is seen behind HTTP 200", () => {
  const cases = [
    ["outage", "Something went wrong while executing your query. This may be the result of a timeout."],
    ["outage", "Timeout on validation of query"],
    ["limited", "API rate limit exceeded for user ID 1."],
    ["limited", "You have triggered an abuse detection mechanism."],
    ["limited", "was submitted too quickly"],
  ];
  for (const [kind, message] of cases) assert.equal(judged({ message }), kind, message);
});

const refusal = (status, headers, body) =>
  parseReply(`HTTP/2.0 ${status} No\n${headers}\r\n\r\n${JSON.stringify(body)}`, "");

Deno.test("a spent quota is a rate limit whatever the words, and a request that went without a token is tried again soon", () => {
  const spent = (limit) => `X-Ratelimit-Limit: ${limit}\r\nX-Ratelimit-Remaining: 0\r\nX-Ratelimit-Reset: 3000`;
  assert.deepEqual(judgeReply(refusal(403, spent(5000), { message: "No" }), 0, 0), {
    kind: "limited",
    wait: 3_001_000,
  });
  for (const status of [403, 404]) assert.equal(judgeReply(refusal(status, spent(60), {}), 0, 0).kind, "outage");
});

Deno.test("an invalid field is named, also when GitHub gives no message for it", () => {
  const body = { message: "Validation Failed", errors: [{ resource: "Label", code: "invalid", field: "color" }] };
  assert.equal(reasonOf(refusal(422, "Server: GitHub", body)), "Validation Failed; color invalid");
});
