/** Which agent has which role. */
import { buildCommand } from "../../adapters/agents/build_command.ts";
import { claudeCode, type Host } from "../../adapters/agents/claude_code.ts";
import { codex } from "../../adapters/agents/codex.ts";
import { type AgentName, isClaudeModel } from "../../core/runs/agents.ts";
import type { Agent } from "../../engine/ports/agent.ts";

export const AGENT_BY_NAME: Record<AgentName, (host: Host) => Agent> = { claude: claudeCode, codex };

/** `--build-cmd`, or else `--agent`. */
export function agentOf(host: Host): Agent {
  return host.settings.buildCmd ? buildCommand(host, host.settings.buildCmd) : draftingAgent(host);
}

/** `--build-cmd` returns no structured draft, so that always comes from `--agent`. */
export function draftingAgent(host: Host): Agent {
  return withFallback(host, AGENT_BY_NAME[host.settings.agent](host));
}

export function reviewerOf(host: Host): Agent | undefined {
  const { review, agent, reviewAgent = agent, reviewModel } = host.settings;
  if (!review) return undefined;
  const isAsSet = reviewAgent === agent || reviewModel;
  return withFallback(host, isAsSet ? AGENT_BY_NAME[reviewAgent](host) : standIn(host, reviewAgent));
}

/** Each of `--agent` and `--fallback-agent` stands in for the other. */
function withFallback(host: Host, first: Agent): Agent {
  const { agent, fallbackAgent = agent } = host.settings;
  const other = first.name === agent ? fallbackAgent : first.name === fallbackAgent ? agent : first.name;
  return other === first.name ? first : { ...first, fallback: standIn(host, other) };
}

/** An agent that is given work whose model was chosen for another. It keeps to its own default then. */
function standIn(host: Host, name: AgentName): Agent {
  const agent = AGENT_BY_NAME[name](host);
  const { model, remediationModel, reviewModel } = host.settings;
  const fits = (wanted: string): boolean =>
    name === "claude" ? isClaudeModel(wanted) : ![model, remediationModel, reviewModel].includes(wanted);
  return {
    ...agent,
    run: (job, resume) => agent.run(fits(job.model ?? "") ? job : { ...job, model: undefined }, resume),
  };
}
