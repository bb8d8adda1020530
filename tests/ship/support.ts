import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { VERBS } from "../../lib/config/verbs.ts";
import { aProposal, openBacklog, sh } from "../stories/support.ts";

/**
 * A Node project with one issue, a config and a roadmap, so that Deno finds a package.json and polako needs its
 * JSONC parser. The stage's launchers are removed: no `polako` here can be the checkout's.
 */
export async function openUsersProject(scenario = {}) {
  const files = {
    "package.json": '{ "name": "app", "dependencies": { "left-pad": "1" } }',
    ".polako.jsonc": '{ "setup": "true", "verify": "test -f ROADMAP.md", /* a comment */ }',
    "ROADMAP.md": "# Roadmap\n\n- [ ] Add a kiosk\n",
  };
  const stage = await openBacklog({ repo: { files, labels: ["proposed"] }, issues: [{ number: 1 }], ...scenario });
  await sh(stage, `rm ${join(stage.bin, "polako")}*`);
  return stage;
}

/** A PATH with the stage's tools, and no Deno. */
export async function withoutDeno(stage) {
  const folders = stage.env.PATH.split(":");
  const dropped = folders.filter((folder) => existsSync(join(folder, "deno")));
  for (const folder of dropped) {
    await sh(
      stage,
      `for tool in "${folder}"/*; do test -e "${stage.bin}/\${tool##*/}" || ln -sf "$tool" ${stage.bin}; done`,
    );
  }
  await sh(stage, `rm -f ${stage.bin}/*deno`);
  return folders.filter((folder) => !dropped.includes(folder)).join(":");
}

/** Has the command take issue 1 to a pull request, and returns the model's runs. */
export async function assertDrains(stage, command, options) {
  const { code, stderr } = await stage.sh(`${command} --no-wait`, options);
  assert.equal(code, 0, stderr);
  const { pulls, runs } = await stage.report();
  assert.deepEqual(pulls.map(({ head }) => head), ["issue-1"], stderr);
  assert.match(pulls[0].body, /test -f ROADMAP\.md/);
  return runs;
}

/** Has the command file an issue of that title, as a proposal. */
export async function assertProposes(stage, command, title, options) {
  await sh(stage, command, options);
  const { issues } = await stage.report();
  assert.deepEqual(issues.find((issue) => issue.title.includes(title))?.labels, ["proposed"]);
}

/** What the model answers when it is asked to plan. */
export const DRAFT = { plan: [{ output: { proposals: [aProposal("a", { title: "Drafted" })] } }] };

/** Each program's name, with the verb whose permissions it has. */
export const VERB_OF = {
  polako: "drain",
  ...Object.fromEntries(Object.keys(VERBS).map((verb) => [`polako-${verb}`, verb])),
};
