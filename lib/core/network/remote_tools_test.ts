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

Deno.test("an image may be sent along, but not be named by its address", () => {
  const inImage = (url) => remoteToolIn(JSON.stringify({ type: "input_image", image_url: url }), [], ["image_url"]);
  assert.equal(inImage(`data:image/png;base64,${"A".repeat(5_000)}`), undefined);
  assert.equal(inImage(`https://example.com/${"a".repeat(5_000)}`), "image_url");
});
