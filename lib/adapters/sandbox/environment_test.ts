import assert from "node:assert/strict";
import { withoutModelKeys, withoutRegistryTokens } from "./environment.ts";

const seenByGate = (name, value) => withoutRegistryTokens({ [name]: value }, [])[name];

Deno.test("rule 18: a registry's token is withheld wherever its name says so, and the tests' own secrets are not", () => {
  const tokens = `FONTAWESOME_NPM_AUTH_TOKEN ORG_GRADLE_PROJECT_mavenPassword ORG_GRADLE_PROJECT_corpRepoPassword
    CORP_NEXUS_PASSWORD MAVEN_PASS npm_config__authToken BUNDLE_CORP__TEST BUNDLE_GEMS__CORP__TEST`;
  const others = `STRIPE_API_KEY SIGNING_HEX_KEY SCHEMA_REGISTRY_API_KEY ORG_GRADLE_PROJECT_dbPassword
    ORG_GRADLE_PROJECT_reportKey ORG_GRADLE_PROJECT_mavenUser BUNDLE_BUILD__PG`;
  for (const name of tokens.split(/\s+/)) assert.equal(seenByGate(name, "made-up"), "withheld", name);
  for (const name of others.split(/\s+/)) assert.equal(seenByGate(name, "made-up"), "made-up", name);
});

Deno.test("a registry's URL loses its login, and a database's keeps it", () => {
  const url = "https://me@corp.test:made-up@a.test/";
  for (const name of ["PIP_INDEX_URL", "PIP_FIND_LINKS", "CARGO_REGISTRIES_CO_INDEX"]) {
    assert.equal(seenByGate(name, url), "https://a.test/");
  }
  assert.equal(seenByGate("DATABASE_URL", url), url);
});

Deno.test("a value with a generated part is no stand-in, whatever word it holds", () => {
  const seen = (value) => [seenByGate("NODE_AUTH_TOKEN", value), withoutModelKeys({ OPENAI_API_KEY: value }, {}, [])];
  for (const value of ["", "dummy", "sk-test-1234567890", "faketoken1234567890", `sk-fake${"0".repeat(40)}`]) {
    assert.deepEqual(seen(value), [value, { OPENAI_API_KEY: value }]);
  }
  for (const value of ["madeup-test-2222222222222", "q8Zr4mWx2Lp9TkFaKe7Hn", "ci@example.test:q8Zr4mWx2Lp9"]) {
    assert.deepEqual(seen(value), ["withheld", {}], value);
  }
});
