/** How the operator's Claude Code logs in to the Messages API, and what of that a run may hold. */
import { homeFolder } from "../../base/system/folders.ts";
import { run } from "../../base/system/process.ts";
import type { Env } from "../../core/trust/variables.ts";
import type { Json } from "./claude_config.ts";
import { lentLogin, savedSubscription, type Subscription } from "./claude_subscription.ts";

export interface ClaudeLogin {
  /** Who pays, for the operator. */
  billing: string;
  /** The variables, and the text of `.credentials.json`, with which the run logs in. */
  env: Env;
  file?: string;
  keyHeader: string;
  /** The headers to set on a request that bears this key. `lend` replaces the run's file. */
  admit(key: string, lend: (file: string) => void): Promise<Env | undefined>;
}

export interface LoginSources {
  /** The operator's variables, with those of their settings. */
  env: Env;
  settings: Json;
  account: Json;
  freshSubscription(env: Env): Promise<Subscription | undefined>;
}

const HELPER_LIMIT = 60_000;
const HELPER_LIFETIME = 5 * 60_000;

/** The login that Claude Code itself would choose, or undefined if there is none that polako can see. */
export function loginOf(sources: LoginSources): ClaudeLogin | undefined {
  const { env, settings: { apiKeyHelper }, account: { primaryApiKey } } = sources;
  const { ANTHROPIC_API_KEY: key, ANTHROPIC_AUTH_TOKEN: token, CLAUDE_CODE_OAUTH_TOKEN: subscription } = env;
  const saved = savedSubscription();
  const wins = subscription || saved ? " (it wins over your subscription)" : "";
  if (key || token) {
    const headers = { ...key && { "x-api-key": key }, ...token && { authorization: `Bearer ${token}` } };
    return behindStandIn(
      token ? "token from ANTHROPIC_AUTH_TOKEN" : `API key from ANTHROPIC_API_KEY${wins}`,
      () => headers,
    );
  }
  if (typeof apiKeyHelper === "string" && apiKeyHelper) {
    return behindStandIn(`API key from apiKeyHelper${wins}`, helperHeaders(apiKeyHelper, env));
  }
  if (subscription) return passedThrough(subscription, { env: { CLAUDE_CODE_OAUTH_TOKEN: subscription } });
  if (typeof primaryApiKey === "string" && primaryApiKey && !saved?.scopes?.includes("user:inference")) {
    return behindStandIn("API key from /login", () => ({ "x-api-key": primaryApiKey }));
  }
  return saved &&
    passedThrough(saved.accessToken, { env: {}, file: lentLogin(saved) }, () => sources.freshSubscription(env));
}

/** The run gets a key that only its own gateway takes. */
function behindStandIn(billing: string, headers: () => Env | Promise<Env>): ClaudeLogin {
  const standIn = `polako-dummy-${crypto.randomUUID()}`;
  return {
    billing,
    env: { ANTHROPIC_API_KEY: standIn },
    keyHeader: "x-api-key",
    admit: async (key) => key === standIn ? await headers() : undefined,
  };
}

/** Anthropic's terms let no other program stand in for a subscription, so its token goes out as Claude Code sent it. */
function passedThrough(
  token: string,
  given: Pick<ClaudeLogin, "env" | "file">,
  latest?: () => Promise<Subscription | undefined>,
): ClaudeLogin {
  const lent = new Set([`Bearer ${token}`]);
  return {
    ...given,
    billing: "Claude subscription",
    keyHeader: "authorization",
    async admit(key, lend) {
      if (!lent.has(key)) return undefined;
      const login = await latest?.();
      if (login && key !== `Bearer ${login.accessToken}`) {
        lent.add(`Bearer ${login.accessToken}`);
        lend(lentLogin(login));
      }
      return { authorization: key };
    },
  };
}

/** The helper is the operator's own command, so it runs outside. Claude Code sends what it prints in both headers. */
function helperHeaders(command: string, env: Env): () => Promise<Env> {
  const lifetime = Number(env.CLAUDE_CODE_API_KEY_HELPER_TTL_MS) || HELPER_LIFETIME;
  let [key, expires] = ["", 0];
  return async () => {
    if (!key || Date.now() >= expires) {
      const { code, stdout } = await run({ argv: ["sh", "-c", command], cwd: homeFolder(), env, limit: HELPER_LIMIT });
      [key, expires] = [code === 0 ? stdout.trim() : "", Date.now() + lifetime];
    }
    return { "x-api-key": key, authorization: `Bearer ${key}` };
  };
}
