import assert from "node:assert/strict";
import { CONFIG_FILE } from "../../config/settings.ts";
import { refusedHosts } from "../../core/wording/network.ts";
import { refusalLog } from "./refusals.ts";

Deno.test("a refusal names the config whose list counts, at the terminal and in a park", () => {
  const cases = [[CONFIG_FILE, /to the repository's .polako.jsonc, whose/], [
    "/home/me/config.jsonc",
    /to your config:/,
  ]];
  for (const [source, expected] of cases) {
    const told = [];
    const log = refusalLog((text) => told.push(text), { "sandbox.hosts": source });
    log.add("1", { host: "a.test", port: 443 });
    for (const text of [told[0], refusedHosts(log.take("1"))]) assert.match(text, expected);
  }
});
