/** Which variables and files hold a model's key or a registry's token. Each reaches only the command that it is for. */
import { anyOf } from "../../base/text/pattern.ts";
import { underscored } from "../../base/text/words.ts";
import { withoutUrlLogins } from "./url_login.ts";

/** By the start of its key's name: where a provider's models are served. */
const PROVIDERS: Record<string, readonly string[]> = {
  ANTHROPIC: ["api.anthropic.com"],
  CLAUDE: ["api.anthropic.com"],
  OPENAI: ["api.openai.com"],
  CODEX: ["api.openai.com"],
  GEMINI: ["generativelanguage.googleapis.com"],
  GOOGLE_GENERATIVE_AI: ["generativelanguage.googleapis.com"],
  OPENROUTER: ["openrouter.ai"],
  MISTRAL: ["api.mistral.ai"],
  DEEPSEEK: ["api.deepseek.com"],
  XAI: ["api.x.ai"],
  GROQ: ["api.groq.com"],
  TOGETHER: ["api.together.xyz"],
  FIREWORKS: ["api.fireworks.ai"],
  CEREBRAS: ["api.cerebras.ai"],
  COHERE: ["api.cohere.com"],
  MOONSHOT: ["api.moonshot.ai"],
};
/** The names of other keys that are plainly a model's or an agent's. */
const OTHER_MODELS =
  /^(GOOGLE_API|AWS_BEARER|DASHSCOPE|QWEN|KIMI|ZAI|PERPLEXITY|OLLAMA|CURSOR|AMP|AIDER|OPENCODE)_|(^|_)(AGENT|MODEL|\w*LLM|AI|OPENAI)_/i;

const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|AUTH|AUTHTOKEN|PASSWORD|SECRET|CUSTOM_HEADERS)(_|$)/i;
/** Words that have other meanings count only at the start: `SIGNING_HEX_KEY` may be the tests' own. */
const REGISTRY_NAME = anyOf({
  start: /^(NODE_AUTH|BUN|COREPACK|DENO_AUTH|PIP|UV|POETRY|PDM|TWINE|CARGO|GEM|BUNDLE|COMPOSER|HEX)_/,
  tool: /(^|_)(P?NPM|NPMJS|YARN|PYPI|MAVEN|NUGET|RUBYGEMS|PACKAGIST|(ANA)?CONDA)_/,
  service: /(^|_)(ARTIFACTORY|JFROG|NEXUS|CODEARTIFACT|CLOUDSMITH|SONATYPE|OSSRH|GEMFURY|VERDACCIO)_/,
  gradle: /^ORG_GRADLE_PROJECT_(\w*_)?(REPO|REPOSITORY|REGISTRY|GPR)_/,
}, "i");
const LOGIN_NAME = /_(PASS|PASSWD|PAT|CREDENTIALS)$/i;
const STAND_IN = /^$|fake|dummy|placeholder|example|\btest/i;
/** What people pad a stand-in with. A long run of anything else was generated. */
const PADDING = anyOf(
  { STAND_IN, words: /key|token|secret|password/, runs: /0{4,}|x{4,}|12345\d*|abcdef[a-z]*/ },
  "gi",
);
const TOKEN_LINE =
  /(_auth|_authToken|_password|AuthToken|AuthIdent|token|password|secret|api_key)"?\s*[=:>]|\spassword\s/i;

function providerOf(name: string): string | undefined {
  return Object.keys(PROVIDERS).find((start) => name.toUpperCase().startsWith(`${start}_`));
}

export function isModelKey(name: string): boolean {
  return (providerOf(name) !== undefined || OTHER_MODELS.test(name)) && SECRET_NAME.test(name);
}

/** Whether a path, from the home folder on, is where a coding agent keeps its login. */
export function isAgentPath(path: string): boolean {
  return /^\/(\.(codex|gemini|aider|qwen|cursor|copilot)|\.(config|local\/share)\/(opencode|amp|goose|crush))([./]|$)/
    .test(path);
}

/** Where the key of this name is used. */
export function hostsOfKey(name: string): readonly string[] {
  return PROVIDERS[providerOf(name) ?? ""] ?? [];
}

/** The keys that a shell command reads by name, as in `--api-key "$MY_KEY"`. */
export function keysOfCommand(command = ""): string[] {
  return [...command.matchAll(/\$\{?(\w+)/g)].map(([, name]) => name!).filter((name) => SECRET_NAME.test(name));
}

/** A value that a project's tests want to find, and that plainly opens nothing. */
export function isStandIn(value: string): boolean {
  return STAND_IN.test(value) && !/[a-z\d]{12}/i.test(value.replace(PADDING, " "));
}

/** Whether a variable is a package manager's or a registry's. */
export function isRegistrySetting(name: string): boolean {
  return REGISTRY_NAME.test(underscored(name));
}

export function isRegistryToken(name: string): boolean {
  const isSecret = [SECRET_NAME, LOGIN_NAME].some((sign) => sign.test(underscored(name)));
  // Bundler names a host's login after the host, with `__` for each dot.
  return (isRegistrySetting(name) && isSecret) || /^BUNDLE_(?!(BUILD|LOCAL|MIRROR|GEM)__)\w+__\w/.test(name);
}

/** Whether a package manager's config holds a token or password. */
export function holdsRegistryToken(text: string): boolean {
  return TOKEN_LINE.test(text) || withoutUrlLogins(text) !== text;
}

/** The variables that a package manager's config reads, as in `_authToken=${NPM_TOKEN}`. */
export function tokenVariablesIn(text: string): string[] {
  const lines = text.split("\n").filter(holdsRegistryToken);
  return lines.flatMap((line) => [...line.matchAll(/\$\{(?:env\.)?(\w+)/g)].map(([, name]) => name!));
}
