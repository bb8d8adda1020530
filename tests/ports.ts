// Fakes of the engine's ports. Unlike other test code they are type-checked, so that the compiler finds a stale one.
import type { Agent } from "../lib/engine/ports/agent.ts";
import type { Sandbox } from "../lib/engine/ports/sandbox.ts";

export function fakeAgent(run: Agent["run"]): Agent {
  return { run, commandLine: () => ["agent"], handOver: (_, session) => `resume ${session}`, defaults: () => ({}) };
}

/** It confines nothing, and only marks a command as one that would be confined. */
export function fakeSandbox(): Sandbox {
  return {
    confined: true,
    enclose: (place, argv) => ({ argv: ["sandbox", ...argv], cwd: place.workspace }),
    tempOf: ({ aside }) => ({ inside: "/tmp", outside: `${aside}/tmp` }),
    hint: () => undefined,
  };
}
