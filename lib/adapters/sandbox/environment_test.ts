import assert from "node:assert/strict";
import { cloudsOf, forModel } from "./environment.ts";

Deno.test("each way to the model through a cloud gets that cloud's login, and no other's", () => {
  const [aws, google] = [{ AWS_PROFILE: "work" }, { GOOGLE_CLOUD_PROJECT: "work" }];
  const ways = [
    ["CLAUDE_CODE_USE_BEDROCK", aws, /^\.aws$/],
    ["CLAUDE_CODE_USE_MANTLE", aws, /^\.aws$/],
    ["CLAUDE_CODE_USE_ANTHROPIC_AWS", aws, /^\.aws$/],
    ["CLAUDE_CODE_USE_VERTEX", google, /^\.config\/gcloud\/\w+\.json$/],
    ["CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD", google, /^\.config\/gcloud\/\w+\.json$/],
  ];
  for (const [name, variables, file] of ways) {
    assert.deepEqual(forModel({ ...aws, ...google }, { [name]: "1" }), variables, name);
    assert.match(cloudsOf({ [name]: "1" }).flatMap(({ files }) => files).join(), file, name);
  }
  assert.deepEqual(forModel({ ...aws, ...google }, {}), {});
});
