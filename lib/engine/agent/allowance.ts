import type { Settings } from "../../config/options.ts";
import type { Meter, Pause } from "../../core/runs/meter.ts";
import type { Agent } from "../ports/agent.ts";
import type { Tools } from "../tools.ts";

export type AgentTools = Tools<"agent" | "clock" | "meter" | "emit"> & { settings: Pick<Settings, "noWait"> };

/** Under `--no-wait`, thrown where the shift would have slept. */
export class WouldWait extends Error {
  constructor(readonly pause: Pause) {
    super(pause.why);
  }
}

/** The agent, or its fallback while it is at a usage limit. If neither may run, the pause that ends first. */
export function allowed(agent: Agent, meter: Meter, now: number): { agent: Agent; pause?: Pause } {
  const { fallback } = agent;
  const pause = meter.pauseAt(now, agent.name);
  if (!pause?.isLimit || !fallback) return { agent, pause };
  const other = meter.pauseAt(now, fallback.name);
  return other && other.until > pause.until ? { agent, pause } : { agent: fallback, pause: other };
}

/** Sleeps for as long as a limit or an outage holds the work back, and returns the agent that may go on. */
export async function waitForAllowance(
  { agent, clock, meter, emit, settings }: AgentTools,
  signal?: AbortSignal,
): Promise<Agent> {
  while (true) {
    const { pause, agent: next } = allowed(agent, meter, clock.now());
    if (!pause) return next;
    if (settings.noWait && !pause.isBrief) throw new WouldWait(pause);
    if (!pause.isAnnounced) emit({ kind: "paused", pause });
    pause.isAnnounced = true;
    await clock.sleepUntil(pause.until, signal);
  }
}
