// What stands in for the modules that touch processes, the disk and the terminal. launch.ts says which is which.
import { clock } from "../../lib/base/clock.ts";
import * as agent from "./agent.ts";
import { gh } from "./api.ts";
import { fakeAgent, fakeSandbox } from "../ports.ts";
import { git } from "./git.ts";
import { fileFunctions } from "./machine.ts";
import { shell } from "./workspace.ts";

let world;

/** Puts polako into a world: its time, its disk and its chance. */
export function enter(next) {
  world = next;
  Object.assign(Deno, fileFunctions(() => world.machine), { unrefTimer: nothing });
  Object.assign(globalThis, { setInterval: nothing, clearInterval: nothing });
  Object.assign(clock, { now: () => world.now, sleep });
  performance.now = clock.now;
  crypto.randomUUID = () => String(world.serial()).padStart(8, "0");
}

export function currentWorld() {
  return world;
}

function sleep(ms, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
    world.after(ms, resolve, world.shift);
  });
}

const QUIET_SUCCESS = { code: 0, timedOut: false, stdout: "", stderr: "" };

export async function run(command) {
  return { ...QUIET_SUCCESS, ...await answer(command) };
}

/** What a command prints, or a promise of that if it takes time. */
function answer({ argv: [program, ...args], stdin, cwd }) {
  try {
    if (args[0] === "--version") return { stdout: "9.9.9" };
    if (["caffeinate", "systemd-inhibit"].includes(program)) return {};
    if (program === "gh") return gh(world, args, stdin);
    if (program === "git") return git(world, args, stdin);
    if (program === "sandbox") return shell(world, cwd, args.slice(2));
    world.fail("18", `${program} ${args.join(" ")} runs outside the sandbox`);
  } catch (error) {
    world.fail("stand-in", error.stack);
  }
}

const encoder = new TextEncoder();

export async function stream(command, toStdout, toStderr) {
  const { stdout, stderr, ...exit } = await run(command);
  for (const [text, sink] of [[stdout, toStdout], [stderr, toStderr]].filter(([text]) => text)) {
    await sink(encoder.encode(text));
    // An empty chunk ends the stream.
    await sink(new Uint8Array());
  }
  return exit;
}

export const claudeCode = () => fakeAgent((job, resume) => agent.runAgent(world, job, resume));
export { fakeSandbox as openSandbox };

export const probe = () => Promise.resolve({ problems: [], login: {} });
export const isLent = () => true;
export const lend = () => Promise.resolve();
export const tryLockFile = () => ({ [Symbol.dispose]: nothing });
export const startReaper = () => Promise.resolve({ [Symbol.asyncDispose]: nothing });
export const which = (program) => program;
export const say = (...lines) => lines.forEach((line) => world.note("polako", line));
export { nothing as carrySkill, nothing as isInteractive, nothing as live, nothing as ring };
export { say as print, say as warn };

export function printJson(report) {
  world.shift.report = report;
}

function nothing() {}

export const printResult = (asJson, { data, lines }) => asJson ? printJson(data) : print(...lines);
