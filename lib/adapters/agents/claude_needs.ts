/** What Claude Code declares to the sandbox: its variables, files and hosts, and its model's API. */
import { homeFolder } from "../../base/system/folders.ts";
import { located, which } from "../../base/system/which.ts";
import type { Settings } from "../../config/options.ts";
import { isModelKey, isRegistryToken } from "../../core/network/credentials.ts";
import type { ApiShape, Usage } from "../../core/network/metering.ts";
import { PROXY_VARIABLES } from "../../core/network/upstream.ts";
import type { Place } from "../../core/place.ts";
import { type Env, filtered, named, pathsNamed } from "../../core/trust/variables.ts";
import type { Needs } from "../../engine/ports/sandbox.ts";
import { cloudNeeds } from "./claude_clouds.ts";
import { operatorAccount, operatorSettings } from "./claude_config.ts";
import { makeClaudeHome, settingsForRun, writeClaudeSettings } from "./claude_home.ts";
import { loginOf } from "./claude_login.ts";
import { subscriptionKeeper } from "./claude_subscription.ts";

export interface ClaudeNeeds extends Needs {
  /** Who pays, where polako and not Claude Code holds the login. */
  billing?: string;
}

export type NeedsOf = (place: Place, onUsage?: (usage: Usage) => void) => ClaudeNeeds;

const VARIABLES = ["ANTHROPIC_*", "CLAUDE_CODE_*", "DISABLE_*", "API_TIMEOUT_MS", "MAX_THINKING_TOKENS"];
const CLIENT_CERTIFICATE = ["CLAUDE_CODE_CLIENT_CERT", "CLAUDE_CODE_CLIENT_KEY"];
/** An organisation's rules hold in the sandbox too. */
const MANAGED_SETTINGS = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];
/** These would go to hosts that are closed, and each would be reported. */
const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
};
const FIRST_PARTY = "https://api.anthropic.com";

const inEither = (name: string): string[] => [`message.usage.${name}`, `usage.${name}`];

const MESSAGES_API: Omit<ApiShape, "url" | "keyHeader"> = {
  routes: ["POST /v1/messages", "POST /v1/messages/count_tokens"],
  // An image, a document and an MCP server are each given by the type `url`.
  remoteTools: ["url", "web_fetch"],
  metering: {
    model: ["message.model", "model"],
    in: inEither("input_tokens"),
    out: inEither("output_tokens"),
    cache_read: inEither("cache_read_input_tokens"),
    cache_write: inEither("cache_creation_input_tokens"),
  },
};

export function claudeNeeds({ claude, unconfined }: Pick<Settings, "claude" | "unconfined">): NeedsOf {
  const freshSubscription = subscriptionKeeper(located(claude));
  return (place, onUsage = () => {}) => {
    const [settings, account] = [operatorSettings(), operatorAccount()];
    const saved = Object.entries(settings.env ?? {}).filter(([name]) => name !== "CLAUDE_CONFIG_DIR");
    const fromSettings: Env = Object.fromEntries(saved.map(([name, value]) => [name, String(value)]));
    const operator = { ...Deno.env.toObject(), ...fromSettings };
    const cloud = cloudNeeds(operator, homeFolder());
    const certificate = pathsNamed(operator, CLIENT_CERTIFICATE);
    const login = cloud ? undefined : loginOf({ env: operator, settings, account, freshSubscription });
    // The gateway can neither sign for a cloud nor show a client's certificate.
    const gated = unconfined || certificate.length > 0 ? undefined : login;
    const file = writeClaudeSettings(place, settingsForRun(settings, !gated));

    const own = named(operator, [...VARIABLES, ...cloud?.variables ?? []]);
    const isKept = (name: string): boolean =>
      (!isModelKey(name) && !isRegistryToken(name)) || (!gated && name in own && !(cloud && isFirstParty(name)));
    const env = { ...filtered({ ...own, ...fromSettings }, isKept), ...gated?.env };
    if (unconfined) return { env: { ...env, ...named(operator, ["CLAUDE_CONFIG_DIR"]) } };

    const home = makeClaudeHome(place, account, env);
    if (login?.file) home.lend(login.file);
    const url = operator.ANTHROPIC_BASE_URL || FIRST_PARTY;
    return {
      billing: gated?.billing,
      env: { ...env, CLAUDE_CONFIG_DIR: home.folder, ...QUIET },
      programs: [which(claude)].filter((path) => path !== undefined),
      read: [file, ...MANAGED_SETTINGS, ...certificate, ...cloud?.files ?? []],
      write: [home.folder, home.transcripts],
      tempVariables: ["CLAUDE_CODE_TMPDIR"],
      proxySettings: named(fromSettings, [...PROXY_VARIABLES, "NODE_EXTRA_CA_CERTS"]),
      hosts: gated ? [] : cloud?.hosts ?? [url],
      api: gated && {
        ...MESSAGES_API,
        url,
        keyHeader: gated.keyHeader,
        pointAt: (gateway) => ({ ANTHROPIC_BASE_URL: gateway }),
        async admit(key) {
          const headers = await gated.admit(key, home.lend);
          return headers && { ...headers, ...headersIn(operator.ANTHROPIC_CUSTOM_HEADERS) };
        },
        onUsage,
      },
    };
  };
}

function isFirstParty(name: string): boolean {
  return ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"].includes(name);
}

/** Lines of `Name: value`. They often hold the key of a company's own gateway. */
function headersIn(text = ""): Env {
  return Object.fromEntries(
    [...text.matchAll(/^\s*([\w-]+):(.*)$/gm)].map(([, name, value]) => [name!.toLowerCase(), value!.trim()]),
  );
}
