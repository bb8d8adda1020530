// Fakes of the engine's ports. Unlike other test code they are type-checked, so that the compiler finds a stale one.
import { stream } from "../lib/base/system/process.ts";
import type { Agent } from "../lib/engine/ports/agent.ts";
import type { Forge, Refused } from "../lib/engine/ports/forge.ts";
import type { Sandbox } from "../lib/engine/ports/sandbox.ts";

export function fakeAgent(run: Agent["run"]): Agent {
  return {
    name: "claude",
    run,
    commandLine: () => ["agent"],
    checkLogin: () => Promise.resolve({}),
    handOver: () => Promise.resolve(0),
    defaults: () => ({}),
  };
}

/** It confines nothing, and only marks a command as one that would be confined. */
export function fakeSandbox(): Sandbox {
  const enclose: Sandbox["enclose"] = (place, argv) => ({ argv: ["sandbox", ...argv], cwd: place.workspace });
  return {
    confined: true,
    mark: {},
    enclose,
    run: (launch, ...sinks) => stream({ ...launch, ...enclose(launch.place, [...launch.argv]) }, ...sinks),
    attach: () => Promise.resolve(0),
    release: () => Promise.resolve(),
    takeRefused: () => [],
    tempOf: ({ aside }) => ({ inside: "/tmp", outside: `${aside}/tmp` }),
    cacheWrites: () => Promise.resolve(""),
    hint: () => undefined,
  };
}

export function refusingForge(refusal: Refused): Pick<Forge, "change"> {
  return { change: () => Promise.reject(refusal) };
}
