import assert from "node:assert/strict";
import { parseInvocation } from "../../config/args.ts";
import { settingsFromFlags } from "../../config/settings.ts";
import { agentEnv, claudeArgv, toolFlags } from "./invocation.ts";

const settingsOf = (...args) => settingsFromFlags(parseInvocation("drain", args));
const argvOf = (...args) =>
  claudeArgv(settingsOf(...args), { schema: {}, budget: Infinity }, { workspace: "w", plugin: "p", settings: "s" });

Deno.test("--tools replaces the allowed tools, --add-tools adds to them, and --permission-mode is passed on", () => {
  const argv = argvOf("--tools", "Read,Bash(make:*)", "--add-tools", "WebFetch", "--permission-mode", "dontAsk");
  assert.ok(argv.includes("--allowedTools=Read,Bash(make:*),WebFetch"), argv.join(" "));
  assert.ok(argv.includes("--permission-mode=dontAsk"));
  assert.ok(argvOf().includes("--permission-mode=acceptEdits"));
});

Deno.test("rule 4: --remote passes nothing to Claude Code", () => {
  assert.deepEqual(argvOf("--remote"), argvOf());
});

Deno.test("the operator's CLAUDE_CODE_EFFORT_LEVEL does not beat the effort that polako passes, and holds otherwise", () => {
  const levelFor = (task) =>
    ({ CLAUDE_CODE_EFFORT_LEVEL: "max", ...agentEnv(settingsOf(), task) }).CLAUDE_CODE_EFFORT_LEVEL;
  assert.deepEqual([levelFor({ effort: "low" }), levelFor({})], ["", "max"]);
});

Deno.test("skills and subagents that polako did not write get the tools that its own do without", () => {
  const offered = (skill, project?) =>
    toolFlags(settingsOf(), { skill }, project).find((flag) => flag.startsWith("--tools="));
  assert.doesNotMatch(offered("polako:implement-issue", { deny: [] }), /Grep|Skill/);
  assert.match(offered("polako:implement-issue", { plugin: "project" }), /Glob,Grep,Skill/);
  assert.match(offered("polako:own"), /Glob,Grep,Skill/);
});
