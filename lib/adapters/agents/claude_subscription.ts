/** A subscription's login. Runs get its access token, and only the operator's own Claude Code ever refreshes it. */
import { regardless } from "../../base/system/interrupt.ts";
import { ifReadable } from "../../base/system/look.ts";
import { run } from "../../base/system/process.ts";
import type { Env } from "../../core/trust/variables.ts";
import { subscriptionFile } from "./claude_config.ts";
import { userMessage } from "./input.ts";

export interface Subscription {
  accessToken: string;
  refreshToken?: string | null;
  expiresAt?: number | null;
  scopes?: string[];
}

/** Claude Code refreshes a token that has less than five minutes left. */
const REFRESH_WITHIN = 4 * 60_000;
const REFRESH_LIMIT = 30_000;
const LOOK_EVERY = 50;
/** It takes no settings, starts no server, keeps no transcript, and answers `/usage` without a model. */
// deno-fmt-ignore
const IDLE = [
  "--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json", "--setting-sources=",
  "--strict-mcp-config", "--tools=", "--no-session-persistence",
];

export function savedSubscription(): Subscription | undefined {
  const login = ifReadable(() => JSON.parse(Deno.readTextFileSync(subscriptionFile())).claudeAiOauth);
  return typeof login?.accessToken === "string" && login.accessToken !== "" ? login : undefined;
}

/** What a run finds in the place of the operator's file, which also holds the tokens of MCP servers. */
export function lentLogin(login: Subscription): string {
  // A refresh token can be used once, so parallel runs would lose the login by racing for it.
  return JSON.stringify({ claudeAiOauth: { ...login, refreshToken: null, expiresAt: null } });
}

/** Returns a function that gives the saved login, after a refresh if it is about to expire. Callers share a refresh. */
export function subscriptionKeeper(claude: string): (env: Env) => Promise<Subscription | undefined> {
  let refreshing: Promise<unknown> | undefined;
  let next = 0;
  return async (env) => {
    const login = savedSubscription();
    const isDue = login?.refreshToken && (login.expiresAt ?? Infinity) - Date.now() < REFRESH_WITHIN;
    if (!isDue) return login;
    if (!refreshing && Date.now() >= next) {
      refreshing = refresh(claude, env, login).finally(() =>
        [refreshing, next] = [undefined, Date.now() + REFRESH_LIMIT]
      );
    }
    await refreshing;
    return savedSubscription();
  };
}

/** Claude Code locks its own folder while it refreshes. It stays open until the new token is saved, or that would be lost. */
async function refresh(claude: string, env: Env, old: Subscription): Promise<void> {
  const deadline = Date.now() + REFRESH_LIMIT;
  let timer: ReturnType<typeof setInterval> | undefined;
  const stdin = new ReadableStream<Uint8Array>({
    start(controller) {
      controller.enqueue(new TextEncoder().encode(userMessage(["/usage"])));
      timer = setInterval(() => {
        if (savedSubscription()?.accessToken === old.accessToken && Date.now() < deadline) return;
        clearInterval(timer);
        controller.close();
      }, LOOK_EVERY);
    },
    cancel: () => clearInterval(timer),
  });
  await run({ argv: [claude, ...IDLE], cwd: "/", env, stdin, limit: 2 * REFRESH_LIMIT, signal: regardless }).finally(
    () => clearInterval(timer),
  );
}
