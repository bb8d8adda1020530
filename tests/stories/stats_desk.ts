import assert from "node:assert/strict";
import { join } from "node:path";
import { environment, makeLayout } from "../stage/environment.ts";
import { writeLaunchers } from "../stage/home.ts";
import { start } from "../stage/process.ts";

/** A home with a records folder, and `polako-stats` under its own permissions. It needs no GitHub and no model. */
export function desk() {
  const layout = makeLayout();
  writeLaunchers(layout, {});
  const { HOME, PATH, DENO_DIR, DENO_NO_UPDATE_CHECK } = environment(layout, {}, { proxy: "", model: "" });
  const metrics = join(layout.home, ".polako/metrics");
  Deno.mkdirSync(layout.checkout);
  const run = (args: string[], env: Record<string, string> = {}) =>
    start([join(layout.bin, "polako-stats"), ...args], {
      cwd: layout.checkout,
      env: { HOME, PATH, DENO_DIR, DENO_NO_UPDATE_CHECK, TZ: "UTC", ...env },
    }).done;
  return {
    metrics,
    folder: layout.checkout,
    run,
    write(name: string, lines: (object | string)[]) {
      Deno.mkdirSync(metrics, { recursive: true });
      const text = lines.map((line) => typeof line === "string" ? line : JSON.stringify(line)).join("\n");
      Deno.writeTextFileSync(join(metrics, name), text);
    },
    async json(args: string[] = [], env: Record<string, string> = {}) {
      const { code, stdout, stderr } = await run(["--json", ...args], env);
      assert.equal(code, 0, stderr);
      return JSON.parse(stdout);
    },
    [Symbol.dispose]: () => Deno.removeSync(layout.root, { recursive: true }),
  };
}
