import { type Address, slug } from "../../core/address.ts";
import type { Rule } from "../../core/backlog/push_rules.ts";
import type { Client } from "./client.ts";

/** The rulesets' rules on a branch, which need not exist. A plan without rulesets refuses to say, and has none. */
export async function rulesOn(client: Client, repo: Address, branch: string): Promise<Rule[]> {
  const { status, json } = await client.get(
    `repos/${slug(repo)}/rules/branches/${encodeURIComponent(branch)}?per_page=100`,
  );
  return status === 200 ? json as Rule[] : [];
}

/** Whether the operator's pushes are exempt from a rule. */
export async function mayBypass(client: Client, repo: Address, rule: Rule): Promise<"yes" | "no" | "unknown"> {
  const { json } = await client.get(`repos/${slug(repo)}/rulesets/${rule.ruleset_id}`);
  const answers = { always: "yes", exempt: "yes", never: "no", pull_requests_only: "no" } as const;
  const said = (json as { current_user_can_bypass?: keyof typeof answers } | undefined)?.current_user_can_bypass;
  return (said && answers[said]) ?? "unknown";
}
