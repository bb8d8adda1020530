import assert from "node:assert/strict";
import { join } from "node:path";
import { SKILLS } from "../../lib/adapters/agents/skills.ts";
import { VERDICT_SCHEMA } from "../../lib/core/runs/verdict.ts";
import { branchOf } from "../../lib/core/backlog/policy.ts";
import { OPTIONS } from "../../lib/config/options.ts";
import { VERSION } from "../../lib/config/version.ts";
import { PROJECT } from "../stage/environment.ts";
import { assertMatches, drain, filesUnder, openBacklog, sh } from "./support.ts";

const skill = SKILLS["implement-issue"];

Deno.test("implement-issue has at most 8,000 characters, and explains every outcome of a verdict", () => {
  assert.ok(skill.length <= 8_000, `${skill.length} characters`);
  for (const outcome of VERDICT_SCHEMA.properties.outcome.enum) {
    assert.ok(skill.includes(`| \`${outcome}\` |`), outcome);
  }
});

Deno.test("rule 10: the skill and the program name an issue's branch alike", () => {
  const branch = /The branch is `(.+?)`/.exec(skill)[1];
  assert.equal(branch.replace("N", "12"), branchOf(12, { branchPrefix: OPTIONS.branchPrefix.default }));
  assertMatches(skill, new RegExp(`--head ${branch} `), new RegExp(`Push \`${branch}\``));
});

Deno.test("rule 15: the source names no versioned model", () => {
  const listed = filesUnder(...["lib", "verbs", "skills"].map((folder) => join(PROJECT, folder))).join("\n");
  const files = [...listed.match(/^.*(?<!_test)\.(?:ts|md)(?= \d+ \d+$)/gm), join(PROJECT, "main.ts")];
  assert.ok(files.length > 50);
  const versioned = /claude-(?:[a-z]+-)?\d|\b(?:opus|sonnet|haiku)[- ]\d/i;
  assert.deepEqual(files.filter((path) => versioned.test(Deno.readTextFileSync(path))), []);
});

Deno.test("rule 17: the plugin has the program's version, passes strict validation, and expands when a person types it", async () => {
  assert.equal(JSON.parse(Deno.readTextFileSync(join(PROJECT, ".claude-plugin/plugin.json"))).version, VERSION);
  await using stage = await openBacklog({ agent: { 12: [{}] } });
  await sh(stage, `mkdir ~/plugin; cp -R "${PROJECT}/.claude-plugin" "${PROJECT}/skills" ~/plugin`);
  await sh(stage, "claude plugin validate --strict ~/plugin/.claude-plugin/plugin.json");
  await sh(stage, "claude -p --plugin-dir ~/plugin '/polako:implement-issue 12'");
  assertMatches((await stage.report()).runs[0].prompt, /Implement issue 12 /, /## On your own/, /Never merge/);
});

Deno.test("--skill runs the project's skill or a personal one, with its files, in place of polako's", async () => {
  const text = (words) => `---\r\nname: ours\r\ndescription: Ours\r\n---\r\n${words} $ARGUMENTS`;
  await using stage = await openBacklog({
    repo: { files: { ".claude/skills/ours/SKILL.md": text("Project way for"), ".claude/skills/ours/more.md": "More" } },
    issues: [{ number: 1 }, { number: 2 }],
    agent: { 1: [{ bash: ["cat ../../plugin-*/skills/own/more.md > more && git add more && git commit -m More"] }] },
  });
  await drain(stage, ["--no-wait", "--skill", "/ours"]);
  assert.equal(stage.github.file("issue-1", "more"), "More");
  stage.github.merge(3);
  await sh(stage, "mkdir -p ~/.claude/skills ~/kept; ln -s ~/kept ~/.claude/skills/mine; cat > ~/kept/SKILL.md", {
    stdin: text("My way for"),
  });
  const { runs, pulls } = await drain(stage, ["--no-wait", "--skill", "mine"]);
  assert.deepEqual(runs.map(({ prompt }) => prompt.match(/\w+ way for \d|Review your own diff/g)), [
    ["Project way for 1"],
    ["My way for 2"],
  ]);
  assert.equal(pulls.length, 2);
});
