import assert from "node:assert/strict";
import { cloudNeeds } from "./claude_clouds.ts";

Deno.test("each way to the model through a cloud gets that cloud's login and hosts, and no other's", () => {
  const shell = {
    AWS_REGION: "eu-west-1",
    AWS_CONFIG_FILE: "/keys/aws",
    CLOUD_ML_REGION: "europe-west4",
    GOOGLE_APPLICATION_CREDENTIALS: "/keys/google",
  };
  const aws = [/^AWS_\*$/, /^\/me\/\.aws,\/keys\/aws$/, "bedrock-runtime.eu-west-1.amazonaws.com"];
  const google = [
    /^GOOGLE_/,
    /^\/me\/\.config\/gcloud\/\w+\.json,\/keys\/google$/,
    "europe-west4-aiplatform.googleapis.com",
  ];
  const ways = { BEDROCK: aws, MANTLE: aws, ANTHROPIC_AWS: aws, VERTEX: google, ANTHROPIC_GOOGLE_CLOUD: google };
  for (const [name, [variables, files, host]] of Object.entries(ways)) {
    const needs = cloudNeeds({ ...shell, [`CLAUDE_CODE_USE_${name}`]: "1" }, "/me");
    assert.match(needs.variables.join(), variables, name);
    assert.match(needs.files.join(), files, name);
    assert.ok(needs.hosts.includes(host), name);
  }
  assert.equal(cloudNeeds({ ...shell, CLAUDE_CODE_USE_BEDROCK: "0" }, "/me"), undefined);
  const own = {
    CLAUDE_CODE_USE_BEDROCK: "true",
    ANTHROPIC_BEDROCK_BASE_URL: "https://models.example.com:8443/bedrock",
  };
  assert.ok(cloudNeeds(own, "/me").hosts.includes(own.ANTHROPIC_BEDROCK_BASE_URL));
});
