import assert from "node:assert/strict";
import { replyMeter } from "./metering.ts";

function metered(metering, lines, isCut = false) {
  const reports = [];
  const meter = replyMeter(
    { model: [], in: [], out: [], cache_read: [], cache_write: [], ...metering },
    (usage) => reports.push(usage),
  );
  lines.forEach(meter.line);
  if (isCut) meter.cut();
  return reports.map((usage) => `${usage.model} ${usage.in} ${usage.out}`);
}

Deno.test("a reply is metered as it comes, by the paths that its API declares, and one that is cut short by its events", () => {
  const messages = {
    model: ["message.model"],
    in: ["message.usage.in", "usage.in"],
    out: ["message.usage.out", "usage.out"],
  };
  const start = [
    "event: start",
    'data: {"message":{"model":"m","usage":{"in":9,"out":1}}}',
    "",
    "data: {",
    "data: null",
  ];
  assert.deepEqual(metered(messages, [...start, 'data: {"usage":{"in":9,"out":7}}']), ["m 9 1", "m 0 6"]);
  assert.deepEqual(metered(messages, start, true), ["m 9 1", "m 0 2"]);
  assert.deepEqual(metered(messages, [' {"usage":{"in":3,"out":-1}}', '{"usage":{"in":"9"}}']), [" 3 0"]);
  const responses = { in: ["response.usage.input_tokens"], out: ["response.usage.output_tokens"] };
  assert.deepEqual(metered(responses, ['data: {"response":{"usage":{"input_tokens":9,"output_tokens":1}}}']), [" 9 1"]);
});
