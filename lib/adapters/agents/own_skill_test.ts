import assert from "node:assert/strict";
import { scratchFolder } from "../../../tests/scratch.ts";
import { pluginFolder } from "./plugin.ts";
import { carrySkill } from "./own_skill.ts";

Deno.test("a skill with read-only folders, as Nix installs one, is carried by a second shift too", async () => {
  await using scratch = scratchFolder();
  const root = scratch.path;
  const [folder, state] = [`${root}/mine`, `${root}/state`];
  Deno.mkdirSync(`${folder}/notes`, { recursive: true });
  Deno.writeTextFileSync(`${folder}/notes/style.md`, "Be brief.");
  Deno.writeTextFileSync(`${folder}/SKILL.md`, "---\nname: mine\n---\nDo it.");
  Deno.chmodSync(`${folder}/notes`, 0o555);
  await carrySkill(state, { folder });
  await carrySkill(state, { folder });
  assert.equal(Deno.readTextFileSync(`${pluginFolder(state)}/skills/own/SKILL.md`), "---\nname: own\n---\nDo it.");
});
