import assert from "node:assert/strict";
import { dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { assertMatches, builtBy, COMMIT, drain, openBacklog } from "./support.ts";

const ESCAPE = "\x1b";
const COLOUR = new RegExp(`${ESCAPE}\\[\\d+m`);
const ISSUE = { number: 1, title: `Say ${ESCAPE}]0;owned\x07hello` };

/** What a command shows on a terminal. */
async function onTerminal(stage, command, env) {
  const argv = Deno.build.os === "darwin" ? ["-q", "/dev/null", "sh", "-c", command] : ["-qec", command, "/dev/null"];
  const { code, stdout } = await stage.run(["script", ...argv], { env: { TERM: "xterm", SHELL: "/bin/sh", ...env } });
  assert.equal(code, 0, stdout);
  return stdout;
}

Deno.test("a terminal gets colour and a live line with time, tool calls and cost; NO_COLOR drops the colour", async () => {
  await using stage = await openBacklog({ issues: [ISSUE], agent: { 1: [{ bash: [COMMIT, "sleep 2"] }] } });
  const shown = await onTerminal(stage, "polako drain --no-wait");
  assert.match(shown, COLOUR);
  assert.ok(!shown.includes(`${ESCAPE}]0;`));
  assert.match(stripVTControlCharacters(shown), /▸ #1 +agent +\d+s · 2 tool calls · about \$\d\.\d\d +.*sleep 2/);
  assert.ok(!shown.slice(shown.lastIndexOf(`${ESCAPE}[J`)).includes("▸"), "the live line is gone at the end");
  assert.doesNotMatch(await onTerminal(stage, "polako drain --no-wait", { NO_COLOR: "1" }), COLOUR);
});

Deno.test("on a terminal, what needs the operator rings its notification", async () => {
  await using stage = await openBacklog({ issues: [ISSUE] });
  const shown = await onTerminal(stage, "polako drain --build-cmd 'echo POLAKO: BLOCKED a key'");
  assert.ok(shown.includes(`${ESCAPE}]9;polako: #1 parked`), shown);
});

Deno.test("a pipe gets plain lines, narration on stderr and the result on stdout; the private log has the stream", async () => {
  await using stage = await openBacklog({ issues: [ISSUE] });
  const { stdout, stderr, output } = await drain(stage, ["--no-wait", "--verbose"]);
  assert.ok(![ESCAPE, "\r", "▸"].some((mark) => output.includes(mark)), output);
  assertMatches(stderr, /^\d\d:\d\d:\d\d #1 Bash.*git commit/m, /#1 opened https:/);
  assertMatches(stdout, /^\nShift over/, /#1 +open/, /Needs you\n.*merge #2.*\n +gh pr merge 2/);
  const log = /log +(\S+)/.exec(stderr)[1];
  assertMatches(Deno.readTextFileSync(log), /^\{"type":"system"/m, /"type":"result"/, /#1 opened/, /Shift over/);
  assert.deepEqual([log, dirname(log)].map((path) => Deno.statSync(path).mode & 0o777), [0o600, 0o700]);
});

Deno.test("rule 3: a shift needs no log", async () => {
  await using stage = await openBacklog({ issues: [ISSUE] });
  const { pulls, stderr } = await drain(stage, ["--no-wait", "--log", "README.md", ...builtBy()]);
  assert.equal(pulls.length, 1);
  assert.equal(stderr.match(/goes on without its log/g).length, 1);
  await drain(stage, ["--no-wait", "--log", "off", "--metrics", "off", ...builtBy()]);
  assert.throws(() => Deno.statSync(`${stage.home}/.polako/logs`), Deno.errors.NotFound);
});
