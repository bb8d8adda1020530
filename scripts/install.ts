/** Puts the bundles on PATH. They need nothing of this folder afterwards. */
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { exitWith } from "../lib/commands/entry.ts";
import { print, warn } from "../lib/base/terminal.ts";
import { usage } from "../lib/base/stop.ts";
import { expandHome } from "../lib/base/system/folders.ts";
import { VERSION } from "../lib/config/version.ts";
import { build } from "./build.ts";
import { flags } from "./task.ts";

await exitWith(async () => {
  const { root = "~/.local" } = flags("scripts/dev install [--root DIR]", { root: { type: "string" } });
  if (!root) throw usage("--root needs a folder, such as ~/.local.");
  const bin = resolve(expandHome(root), "bin");
  await build(bin);
  print(`Installed polako ${VERSION} and polako-<verb> in ${bin}.`);

  const path = (Deno.env.get("PATH") ?? "").split(delimiter).map((folder) => resolve(folder));
  // The Deno in .tools/ goes when this clone does.
  const lasting = [...path.filter((folder) => !folder.endsWith(join(".tools", "bin"))), bin];
  const runtime = lasting.map((folder) => join(folder, "deno")).find((file) => existsSync(file));
  if (runtime) warnIfOlder(runtime);
  else {
    Deno.copyFileSync(Deno.execPath(), join(bin, "deno"));
    print(`They run on Deno, and PATH had none, so Deno ${Deno.version.deno} is there too.`);
  }
  if (!path.includes(bin)) warn(`${bin} is not on PATH. Add it in your shell's profile.`);
});

function warnIfOlder(runtime: string): void {
  const { stdout } = new Deno.Command(runtime, { args: ["--version"] }).outputSync();
  const theirs = /\d[\d.]+/.exec(new TextDecoder().decode(stdout))?.[0] ?? "unknown";
  if (theirs.localeCompare(Deno.version.deno, "en", { numeric: true }) >= 0) return;
  warn(`${runtime} is Deno ${theirs}, and polako was built with ${Deno.version.deno}. Run deno upgrade.`);
}
