import assert from "node:assert/strict";
import * as fc from "fast-check";
import { hostile } from "../../../tests/trust/hostile.ts";
import { findSecret, secretsInFile, secretsOf, withoutSecrets } from "./secrets.ts";

Deno.test("secrets are the long values of secret-looking names", () => {
  const env = {
    GH_TOKEN: "made-up-value-1",
    DATABASE_URL: "postgres://app:made-up-value-2@db/app",
    API_KEY: "short",
    SSH_AUTH_SOCK: "/run/user/1000/agent",
    GIT_AUTHOR_EMAIL: "someone@somewhere.test",
    GIT_CONFIG_KEY_0: "core.hooksPath",
    GOOGLE_APPLICATION_CREDENTIALS: "/keys/account",
    PATH: "/usr/local/bin:/usr/bin",
  };
  assert.deepEqual(secretsOf(env, ["made-up-value-3", ""]), ["made-up-value-1", "made-up-value-2", "made-up-value-3"]);
});

Deno.test("a seeded file gives the same secrets however it was saved", () => {
  const files = [
    "API_KEY=made-up-value-1\nHOST=a-long-host-name\nSECRET=your-secret-here\n",
    '\ufeffexport api_key = "made-up-value-1" # note\r\n\r\n',
    "API_KEY=made-up-value-1  # note\r",
    '{"client_id":"a-long-client-id","nested":{"clientSecret": "made-up-value-1"}}',
    "db:\n  password: 'made-up-value-1'\n",
    "//registry.test/:_authToken=made-up-value-1\n",
  ];
  for (const file of files) assert.deepEqual(secretsInFile(file), ["made-up-value-1"], file);
});

Deno.test("a setting that only speaks of a secret, or holds one for development, is none", () => {
  const harmless = [
    "AUTH_PROVIDER=google-oauth2",
    "AUTH_USER_MODEL=accounts.CustomUser",
    "CACHE_KEY_PREFIX=storefront-v2",
    "TOKEN_ISSUER=https://login.acme.io/oauth",
    "JWT_SECRET=dev-secret-not-for-production",
    "DATABASE_URL=postgres://app:local_password@localhost/app",
  ];
  assert.deepEqual(secretsInFile(harmless.join("\n")), []);
  const real = [
    "DB_PASSWORD=correct-horse-battery",
    "DB_PASSWORD_PROD=correct-horse-staple",
    "TOKEN_FOR_DEPLOYS=q8Zr4mWx2Lp9Tk",
    "STRIPE_KEY=sk_test_q8Zr4mWx2Lp9Tk",
  ];
  assert.deepEqual(secretsInFile(real.join("\n")), real.map((line) => line.split("=")[1]));
});

Deno.test("known shapes are named and removed, and examples pass", () => {
  const header = "-----BEGIN RSA PRIVATE" + " KEY-----";
  const body = "aB3+".repeat(16);
  const found = {
    "a GitHub token": `ghs_${"aB3".repeat(12)}`,
    "an Anthropic key": `sk-ant-api03-${"aB3".repeat(30)}`,
    "an AWS access key": `AKIA${"AB34".repeat(4)}`,
    "a private key": `${header}\n${body}\n${body}\n-----END RSA PRIVATE KEY-----`,
    "a secret of this machine": "made-up-value-1",
  };
  for (const [kind, secret] of Object.entries(found)) {
    assert.equal(findSecret(`a "${secret}" b`, ["made-up-value-1"]), kind);
    assert.equal(withoutSecrets(`a "${secret}" b`, ["made-up-value-1"]), 'a "(secret)" b');
  }
  const key = found["a private key"].replace(body, `${body}\n${"cD4/".repeat(16)}`);
  assert.equal(withoutSecrets(key, secretsInFile(key)), "(secret)");
  for (const text of ["AKIAIOSFODNN7EXAMPLE", `ghp_${"x".repeat(36)}`, `startsWith("${header}")`, "ab12".repeat(10)]) {
    assert.equal(findSecret(text, [""]), undefined, text);
  }
});

Deno.test("nothing that follows a secret hides it, hostile text ten times GitHub's limit included", async () => {
  const pieces = [" ", "a", "\n", "a=", '"a":"', "://a:", "sk-", "-----BEGIN PRIVATE" + " KEY-----\n"];
  const isFound = (rest: string) => secretsInFile(`API_KEY=made-up-value-1\n${rest}`).includes("made-up-value-1");
  await fc.assert(fc.property(fc.string({ unit: fc.constantFrom(...pieces, "TOKEN", "@", "'", "\\") }), isFound));
  for (const piece of pieces) assert.ok(isFound(hostile(piece)), piece);
});

Deno.test("a key that plainly says that it is made up is none", () => {
  const keys = [
    `AKIA${"FAKE".repeat(4)}`,
    `ghp_${"test".repeat(9)}`,
    `npm_MockToken${"aB3".repeat(9)}`,
    "glpat-not-a-real-token-at-all",
    `sk-ant-api03-dummy-${"aB3".repeat(30)}`,
    `-----BEGIN PRIVATE KEY-----\n${"FAKE".repeat(16)}\n-----END PRIVATE KEY-----`,
  ];
  for (const key of keys) assert.equal(findSecret(key, []), undefined, key);
  assert.equal(findSecret(`ghp_tEsT${"aB3d".repeat(8)}`, []), "a GitHub token");
  assert.deepEqual(secretsInFile("API_KEY=test-api-key-123456\nTOKEN=faketoken1234567890\nPASS=DUMMY_PASSWORD_1"), []);
});
