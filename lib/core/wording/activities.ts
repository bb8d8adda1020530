/** What the terminal calls the things that the engine runs and waits for. */
import { type AgentName, AGENTS } from "../runs/agents.ts";

export const TRIAL_NAMES = {
  "base": "gate on the base",
  "new tests": "new tests on the old code",
  "alone": "new tests alone",
  "old tests": "old tests on the new code",
  "control": "old code with the new build files",
  "spoiled tests": "gate on spoiled tests",
};

export const TURN_AT_THE_AGENT = "its turn at the agent";

export function closingOf(blockers: readonly string[]): string {
  return `${blockers.join(", ")} to close`;
}

/** Without one that is `limited`, the first agent has come back. */
export function takesOver(agent: AgentName, limited?: AgentName): string {
  return `${AGENTS[agent].title} takes over${
    limited ? `, as ${AGENTS[limited].title} is at its usage limit` : " again"
  }`;
}
