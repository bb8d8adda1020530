/** Sets the version in every place that holds it. */
import { join } from "node:path";
import { exitWith } from "../lib/commands/entry.ts";
import { fatal, usage } from "../lib/base/stop.ts";
import { ROOT } from "./task.ts";

const PLACES: Record<string, RegExp> = {
  "lib/config/version.ts": /(?<=VERSION = ")[^"]+/,
  "deno.json": /(?<="version": ")[^"]+/,
  ".claude-plugin/plugin.json": /(?<="version": ")[^"]+/,
  ".claude-plugin/marketplace.json": /(?<="ref": "v)[^"]+/,
};

const NUMBER = String.raw`(?:0|[1-9]\d*)`;
const PRERELEASE = String.raw`-[\da-z]+(?:\.[\da-z]+)*`;
const SEMVER = new RegExp(String.raw`^v?(${NUMBER}\.${NUMBER}\.${NUMBER}(?:${PRERELEASE})?)$`);

await exitWith(async () => {
  const version = SEMVER.exec(Deno.args.join(" "))?.[1];
  if (!version) throw usage("Give one version, as in scripts/dev bump 1.2.0 or 1.2.0-rc.1.");
  const edits = Object.entries(PLACES).map(([file, place]) => {
    const text = Deno.readTextFileSync(join(ROOT, file));
    if (!place.test(text)) throw fatal(`${file} holds no version, so nothing was changed.\nRestore it from git.`);
    return [file, text.replace(place, version)] as const;
  });
  for (const [file, text] of edits) await Deno.writeTextFile(join(ROOT, file), text);
  console.log(`Set ${version} in ${Object.keys(PLACES).join(", ")}.\nCommit, and tag that commit v${version}.`);
});
