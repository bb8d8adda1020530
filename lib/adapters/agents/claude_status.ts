/** Reads `claude auth status`. */
import { ifReadable } from "../../base/system/look.ts";
import { oneLine } from "../../base/text/printable.ts";
import { lastLines } from "../../base/text/tail.ts";
import type { Env } from "../../core/trust/variables.ts";
import type { Login } from "../../engine/ports/agent.ts";
import { savedSubscription } from "./claude_subscription.ts";

interface Status {
  loggedIn?: boolean;
  apiProvider?: string;
  apiKeySource?: string;
}

const PROVIDERS: Record<string, string> = {
  bedrock: "Amazon Bedrock",
  vertex: "Google Vertex AI",
  foundry: "Microsoft Foundry",
};

const FROM_THE_KEYCHAIN =
  "On macOS its login lies in the Keychain, which the sandbox hides because gh's lies there too. " +
  "Run `claude setup-token`, then `export CLAUDE_CODE_OAUTH_TOKEN=` followed by the token that it prints, and start " +
  "polako again. The token lasts a year, so put that line in ~/.zshrc too. With an API key, export ANTHROPIC_API_KEY instead.";

export function loginIn(stdout: string, stderr: string, confined: boolean, os = Deno.build.os): Login {
  const status: Status | undefined = ifReadable(() => JSON.parse(stdout));
  if (status?.loggedIn) return { billing: billingOf(status, Deno.env.toObject()) };
  const where = confined ? " inside the sandbox" : "";
  if (!status) {
    const fix = "Install or update Claude Code, or name it with --claude." +
      (confined ? " If it needs files in your home folder, add them to sandbox.read." : "");
    return { problem: `\`claude auth status\` failed${where}: ${oneLine(lastLines(stderr || stdout, 2))}\n${fix}` };
  }
  const fix = confined && os === "darwin" ? FROM_THE_KEYCHAIN : "Run `claude auth login`, or set ANTHROPIC_API_KEY.";
  return { problem: `Claude Code is not logged in${where}.\n${fix}` };
}

function billingOf({ apiProvider = "firstParty", apiKeySource }: Status, operator: Env): string {
  if (apiProvider !== "firstParty") return PROVIDERS[apiProvider] ?? apiProvider;
  if (operator.ANTHROPIC_AUTH_TOKEN) return "token from ANTHROPIC_AUTH_TOKEN";
  if (!apiKeySource) return "Claude subscription";
  const subscribed = operator.CLAUDE_CODE_OAUTH_TOKEN || savedSubscription();
  return `API key from ${apiKeySource}${subscribed ? " (it wins over your subscription)" : ""}`;
}
