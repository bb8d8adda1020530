import assert from "node:assert/strict";
import { judgeReply, parseReply } from "./reply.ts";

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
