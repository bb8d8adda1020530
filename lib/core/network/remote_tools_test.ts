import assert from "node:assert/strict";
import { remoteToolIn } from "./remote_tools.ts";

const found = (body) => remoteToolIn(body, ["url", "web_fetch"]);

Deno.test("a request that has the API fetch something is found however it is spelt, and text about one is not", () => {
  assert.equal(found('{"tools": [{"type": "web_fetch_1"}]}'), "web_fetch_1");
  assert.equal(found('{"source": {"t\\u0079pe"\n:\n"\\u0075rl", "type": "base64"}}'), "url");
  const text = JSON.stringify('{"type": "url"}\n'.repeat(200_000));
  for (
    const body of [
      `{"type": "text", "text": ${text}}`,
      '{"type": ["url"], "a": ["type", "url"]}',
      '{"type": 1, "url": 2}',
    ]
  ) {
    assert.equal(found(body), undefined);
  }
  assert.throws(() => found('{\0"\0'), SyntaxError);
});
