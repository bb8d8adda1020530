import assert from "node:assert/strict";
import { hostile } from "../../../tests/trust/hostile.ts";
import { postable } from "../trust/outgoing.ts";
import { secretsOf } from "../trust/secrets.ts";
import { registriesIn, registriesInVariables } from "./registries.ts";
import { withoutUrlLogins } from "./url_login.ts";

const USERS = ["me", "me@corp.test", "CORP\\me", "o'hara", "a,b", ""];
const PASSWORDS = [..."-@:/#?\\,|)]}\"'<%é "].map((odd) => `made${odd}up-q8Zr4mWx2`);

Deno.test("rule 4: whatever a URL's login holds, it is stripped, is not posted, and does not hide the host", () => {
  for (const [user, password] of USERS.flatMap((user) => PASSWORDS.map((password) => [user, password]))) {
    const list = `https://a.test:8443,https://${user}:${password}@b.test/@co/x`;
    assert.equal(withoutUrlLogins(list), "https://a.test:8443,https://b.test/@co/x");
    const values = secretsOf({ GOPROXY: `https://me:first@c.test,${list}` });
    assert.deepEqual(values, [password]);
    assert.doesNotMatch(postable(list, { values, paths: [] }), /q8Zr/);
    assert.deepEqual(registriesInVariables({ GOPROXY: list }).map(({ host }) => host), ["a.test", "b.test"], list);
  }
  assert.equal(registriesIn("requirements.txt", "-i https://${USER}:${PASSWORD}@py.test/simple")[0].host, "py.test");
});

Deno.test("a token in the user's place is a secret, as is a password unescaped or in a proxy without a scheme", () => {
  const env = {
    PIP_INDEX_URL: "https://q8Zr4mWx2Lp9Tk@py.test",
    UV_INDEX: "https://me:made%40up-value@py.test",
    https_proxy: "me:made-up-value-1@proxy.test:3128",
    WIKI: "https://first.last@corp.test@wiki.test",
    SENTRY_DSN: "https://a1b2c3d4e5f6a7b8@sentry.test/1",
  };
  assert.deepEqual(secretsOf(env), ["q8Zr4mWx2Lp9Tk", "made%40up-value", "made@up-value", "made-up-value-1"]);
});

Deno.test("an @ after the host is no login, and hostile text is read in time", () => {
  const hosts = ["a.test", "a.test:4873", "[::1]", "[::1]:4873", "a.test:${PORT}"];
  const texts = hosts.flatMap((host) => [`http://${host}/@co/x@1`, `http://${host} # ask me@corp.test`]);
  for (const text of texts) assert.equal(withoutUrlLogins(text), text);
  for (const text of [hostile("://a:b/"), `://${hostile("a:")}`, `://a:${hostile("b ")}`]) {
    assert.ok(withoutUrlLogins(text) === text);
  }
});
