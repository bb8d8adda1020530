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
