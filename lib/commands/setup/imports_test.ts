import assert from "node:assert/strict";
import { configText, readConfig } from "./config_text.ts";
import { importAfkEnv, importTriageLabels } from "./imports.ts";

const left = (text) => importAfkEnv(text).left.map(({ name, why }) => `${name}: ${why}`).join("\n");

Deno.test("a value comes out as a shell would have it", () => {
  const spellings = [
    `VERIFY_CMD='npm run lint && npm test'`,
    `  export VERIFY_CMD="npm run lint && npm test" # it's the gate`,
    `VERIFY_CMD="npm run lint \\\n&& npm test";`,
    `VERIFY_CMD=npm\\ run' lint && '"npm test"`,
    `VERIFY_CMD="\${VERIFY_CMD:-npm run lint && npm test}"`,
    `: "\${VERIFY_CMD:=npm run lint && npm test}"`,
    `VERIFY_CMD=old\nVERIFY_CMD="npm run lint"\nVERIFY_CMD+=" && npm test"`,
    `\ufeff#!/bin/bash\r\nset -a\r\n\r\nVERIFY_CMD="npm run lint"\r\nVERIFY_CMD="$VERIFY_CMD && npm test"\r\n`,
  ];
  for (const text of spellings) {
    assert.deepEqual(importAfkEnv(text), { config: { verify: "npm run lint && npm test" }, left: [] }, text);
  }
  assert.equal(importAfkEnv(`SETUP_CMD='db $(id) #1'"\\$AFK_TICKET \\n"`).config.setup, "db $(id) #1$AFK_TICKET \\n");
});

Deno.test("every setting arrives in a form that a config reads back", () => {
  const { config } = importAfkEnv(
    'SEED_GLOBS=".env  apps/*/.env" TIMEOUT=1.5h CI_TIMEOUT=900 MAX_ATTEMPTS=3\nINTEGRATION=0 JOBS=auto EFFORT=High MODEL=',
  );
  assert.deepEqual(readConfig(configText(config)), {
    seed: [".env", "apps/*/.env"],
    maxIssueTime: "4h30m",
    ciTimeout: "15m",
    attempts: 3,
    integration: false,
    jobs: "auto",
    effort: "high",
  });
});

Deno.test("each attempt keeps the time that afk.sh gave it", () => {
  const limits = ["TIMEOUT=10m", "MAX_ATTEMPTS=3", "MAX_ATTEMPTS=1 TIMEOUT=60", "TIMEOUT=0"]
    .map((text) => readConfig(configText(importAfkEnv(text).config)).maxIssueTime);
  assert.deepEqual(limits, ["20m", "2h15m", "1m", "0s"]);
});

Deno.test("what only a shell could tell is named, and no earlier value stands in for it", () => {
  const cases = {
    'MODEL=opus\nMODEL="$(pick a model)"': /^MODEL: only a shell/,
    "MODEL=`pick a model`": /^MODEL: only a shell/,
    'SETUP_CMD="$HOME/bin/prepare"': /^SETUP_CMD: only a shell/,
    "SETUP_CMD=~/bin/prepare": /^SETUP_CMD: only a shell/,
    "SEED_GLOBS=(a)": /^SEED_GLOBS: only a shell/,
    "VERIFY_CMD=npm test": /^VERIFY_CMD: .*in quotes/,
    "VERIFY_CMD = 'npm test'": /^line 1: .*no space around =/,
    "MODEL=opus\nif true; then\n  MODEL=haiku\nfi": /^MODEL: it is set under a condition$/,
    "[ -f big ] &&\n  JOBS=4": /^JOBS: it is set under a condition$/,
    "prepare() {\n  JOBS=4\n}": /^JOBS: it is set under a condition$/,
    "\nMODEL='opus\nJOBS=2": /^line 2: an open quote/,
    "cat <<END\nJOBS=2\nEND": /^line 1: .*here-document/,
    "LABEL=pr\ufffdt": /not UTF-8/,
    "EFFORT=extreme": /^EFFORT: it needs one of low, /,
    "verify_cmd=make": /^verify_cmd: .*Did you mean .*VERIFY_CMD/,
    ["A=".repeat(40_000)]: /more than 65536 characters/,
  };
  for (const [text, why] of Object.entries(cases)) {
    assert.match(left(text), why);
    assert.deepEqual(importAfkEnv(text).config, {}, text);
  }
  assert.deepEqual(importAfkEnv("if a; then b; fi\necho if\nJOBS=2").config, { jobs: "2" });
});

Deno.test("a file that doubles a value on each line stays small", () => {
  assert.match(left(`MODEL=aa\n${'MODEL="$MODEL$MODEL"\n'.repeat(200)}`), /^MODEL: only a shell/);
});

Deno.test("a role's label is found however the table is typed", () => {
  const tables = [
    "| Role | Ours | Meaning |\n|---|---|---|\n| `ready-for-agent` | `agent: go` | Ready |",
    "\ufeff# Labels\r\n\r\nRole | Ours\r\n:-- | --:\r\n**Ready-For-Agent**  |  agent: go \r\n\r\n",
  ];
  for (const text of tables) assert.deepEqual(importTriageLabels(text), { config: { label: "agent: go" }, left: [] });
  const odd = importTriageLabels("| `ready-for-agent` | `a`, `b` |\n| `ready-for-human` | `hands` |");
  assert.deepEqual([odd.config, odd.left.map(({ name }) => name)], [{}, ["ready-for-agent", "ready-for-human"]]);
  assert.match(importTriageLabels("ready-for-agent: go").left[0].why, /no table/);
});

Deno.test("a proposal with an imported timeout is not taken for one that a person has edited", () => {
  const written = configText(importAfkEnv("TIMEOUT=1800\nCI_TIMEOUT=0.5h\nSEED_GLOBS='{a,b}.env c'\nJOBS=2").config);
  assert.equal(configText(readConfig(written)), written);
});
