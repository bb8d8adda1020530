import assert from "node:assert/strict";
import { hintFor } from "./hint.ts";

const SCENE = {
  home: "/home/me",
  rules: [{ access: "scratch", path: "/home/me" }],
  closed: [],
  credentials: ["/home/me/.npmrc", "/home/me/.ssh"],
  withheld: {},
  ports: [],
  look: () => undefined,
};

Deno.test("a port that is taken gets a hint, where the sandbox may be what took it", () => {
  const output = "listen EADDRINUSE: address already in use 127.0.0.1:4873";
  assert.match(hintFor(output, SCENE), /sandbox.ports or a package config such as .npmrc names that port/);
  assert.equal(hintFor(output, { ...SCENE, ports: undefined }), undefined);
});

Deno.test("a registry that wants a login gets a hint for each that was left out, and is told who would see it", () => {
  const output = "npm error code E401";
  assert.equal(
    hintFor(output, { ...SCENE, withheld: { NPM_TOKEN: "made-up", STRIPE_KEY: "made-up" } }),
    'The variable NPM_TOKEN is not passed to a workspace. If the command needs it, add "NPM_TOKEN" to sandbox.env in ' +
      "your config. Only setup then gets it.",
  );
  assert.match(hintFor(output, { ...SCENE, withheld: { NPM_TOKEN: `ghp_${"aB3".repeat(12)}` } }), /is never passed/);
  const found = { ...SCENE, look: (real) => ({ real, socket: false }) };
  assert.match(hintFor(output, found), /"~\/.npmrc" to sandbox.read in your config. If it holds a token, only setup/);
  assert.match(hintFor("cannot read ~/.ssh/id", found), /The agent would get the credentials/);
  assert.equal(hintFor(output, SCENE), undefined);
});

Deno.test("a hint names the repository's config if its list is the one that counts", () => {
  const scene = { ...SCENE, withheld: { DB_NAME: "app" }, sources: { "sandbox.env": ".polako.jsonc" } };
  assert.match(hintFor("DB_NAME is not set", scene), /sandbox.env in the repository's .polako.jsonc/);
  assert.match(hintFor("connection refused: localhost:5432", scene), /sandbox.ports in your config/);
});
