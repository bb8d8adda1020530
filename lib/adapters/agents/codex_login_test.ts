import assert from "node:assert/strict";
import { codexSettings } from "./codex_login.ts";

Deno.test("Codex's login is the one that Codex itself would take", () => {
  const saved = '\ufeff{"OPENAI_API_KEY":null,"tokens":{"access_token":"t","account_id":"a"}}';
  const keyOf = (env, auth) => codexSettings(env, "", auth).login?.key;
  assert.equal(keyOf({ CODEX_API_KEY: "c", OPENAI_API_KEY: "o" }, saved), "c");
  assert.equal(keyOf({ OPENAI_API_KEY: "o" }, saved), "t");
  assert.equal(keyOf({ OPENAI_API_KEY: "o" }, '{"OPENAI_API_KEY":"s"}'), "s");
  assert.equal(keyOf({ OPENAI_API_KEY: "o" }, "{torn"), "o");
  assert.equal(keyOf({}, ""), undefined);
  assert.equal(
    codexSettings({ OPENAI_BASE_URL: "http://x" }, "", saved).login.url,
    "https://chatgpt.com/backend-api/codex",
  );
});

Deno.test("another provider gets its own key, and OpenAI never stands in for it", () => {
  const toml = '\ufeffmodel = "m" # mine\r\nmodel_provider=\'own\'\r\nnote = """\r\nmodel = "no"\r\n"""\r\n' +
    '[profiles.x]\r\nmodel = "other"\r\n[model_providers."own"]\r\nbase_url = "https://own.example/v1"\r\nenv_key = "OWN"\r\n';
  const { model, login } = codexSettings({ OWN: "k", OPENAI_API_KEY: "o" }, toml, "");
  assert.deepEqual([model, login.url, login.key], ["m", "https://own.example/v1", "k"]);
  assert.equal(codexSettings({ OPENAI_API_KEY: "o" }, toml, "").login, undefined);
});
