import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { assertMatches, builtBy, COMMIT, drain, openBacklog, sh, workspaceOf } from "./support.ts";

const commandLines = (stage) => sh(stage, "ps -A -o args=");
const isRunning = async (stage, name) => (await commandLines(stage)).includes(name);

/** Waits for a command that #1's agent starts after it has written a file. Looking for the file costs no process. */
async function untilStarted(stage, file, command) {
  await stage.until(() => existsSync(`${workspaceOf(stage, 1)}/${file}`));
  await stage.until(async () => (await commandLines(stage)).split("\n").includes(command));
}

Deno.test("Ctrl-C, SIGTERM and SIGHUP end the whole tree and keep the work, and a second drain is refused meanwhile", async () => {
  const nap = `sleep 9${Deno.pid}`;
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  const script = signals.map((signal) => ({
    bash: [`echo x > ${signal}; (trap '' TERM HUP; exec ${nap}1) & ${nap}2`],
  }));
  await using stage = await openBacklog({ issues: [{ number: 1 }], agent: { 1: script } });
  for (const signal of signals) {
    const shift = stage.start(["polako", "drain"]);
    await untilStarted(stage, signal, `${nap}2`);
    if (signal === "SIGINT") assert.match((await drain(stage, [], { code: 1 })).stderr, /Another polako is working/);
    shift.kill(signal);
    const { code, stdout } = await shift.done;
    assert.equal(code, 130);
    assertMatches(stdout, /it was interrupted/, /#1 +unfinished/, /polako resume 1$/m);
    assert.equal(await isRunning(stage, nap), false);
  }
  const { branches } = await drain(stage, ["--no-wait", ...builtBy("true")]);
  assert.deepEqual(branches["issue-1"].files, ["README.md", ...signals.toSorted()]);
});

Deno.test("a run of --build-cmd that is interrupted is recorded, and says how to take it over", async () => {
  await using stage = await openBacklog({ issues: [{ number: 1 }] });
  const nap = `sleep 7${Deno.pid}`;
  const agent = `echo 'resume=echo mine in $PWD' > "$POLAKO_STATUS_FILE"; touch started; ${nap}`;
  const shift = stage.start(["polako", "drain", ...builtBy(agent)]);
  await untilStarted(stage, "started", nap);
  shift.kill("SIGINT");
  const { code, stdout } = await shift.done;
  assert.equal(code, 130);
  assertMatches(stdout, /#1 +unfinished.*1 run/, /polako resume 1$/m);
  assert.match(await sh(stage, "polako resume 1"), /^mine in .*issue-1$/);
  assert.equal(JSON.parse(await sh(stage, "cat ~/.polako/metrics/*.jsonl")).outcome, "unknown");
});

Deno.test("a child that escapes its group and holds a pipe neither holds the shift nor outlives it", async () => {
  const nap = `sleep 8${Deno.pid}`;
  await using stage = await openBacklog({ issues: [{ number: 1 }] });
  const escape = `deno eval 'new Deno.Command("sleep", { args: ["8${Deno.pid}"], detached: true }).spawn().unref()'`;
  const { pulls } = await drain(stage, ["--no-wait", "--unconfined", ...builtBy(`${COMMIT} && ${escape}`)]);
  assert.deepEqual([pulls.length, await isRunning(stage, nap)], [1, false]);
});
