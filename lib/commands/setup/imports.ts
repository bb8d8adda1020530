/** What carries over from afk.sh's two files. */
import { type OptionName, OPTIONS } from "../../config/options.ts";
import { readValue } from "../../config/value.ts";
import { messageOf } from "../../base/stop.ts";
import { didYouMean } from "../../base/text/suggest.ts";
import { clip } from "../../base/text/words.ts";
import { readAssignments } from "./assignments.ts";
import { type Config, configOf } from "./config_text.ts";

export interface Import {
  config: Config;
  /** What could not be carried over, and why. */
  left: { name: string; why: string }[];
}

const MAX_CHARACTERS = 65_536;
const AFK_DEFAULTS = { timeout: 45 * 60_000, attempts: 2 };

const KEYS: Record<string, OptionName> = {
  VERIFY_CMD: "verify",
  INTEGRATION_VERIFY_CMD: "integrationVerify",
  SETUP_CMD: "setup",
  SEED_GLOBS: "seed",
  BASE_BRANCH: "base",
  MODEL: "model",
  EFFORT: "effort",
  FALLBACK_MODEL: "fallbackModel",
  MAX_ATTEMPTS: "attempts",
  TIMEOUT: "maxIssueTime",
  CI_TIMEOUT: "ciTimeout",
  INTEGRATION: "integration",
  JOBS: "jobs",
  VERIFY_LOCK: "verifyLock",
  LABEL: "label",
  LABEL_REVIEW: "reviewLabel",
  AFK_BUILD_CMD: "buildCmd",
};

const PARKS = "polako always parks with needs-human";
const WITHOUT_A_KEY: Record<string, string> = {
  LABEL_KO: PARKS,
  MEMORY_RE: "polako has no such setting",
  CLAUDE_CONFIG_DIR: "it belongs to one machine; export it before you start polako",
  CI_RETRY_WAIT: "polako waits for checks by itself",
  STACK_ON_OPEN_PR: "a batch always stacks on a blocker's open pull request",
  ALLOW_REVIEW: "polako has no such setting",
  KEEP_WORKTREES: "a workspace stays until its work is merged",
};

const ROLES: Record<string, OptionName> = { "ready-for-agent": "label", "in-review": "reviewLabel" };

export function importAfkEnv(text: string): Import {
  const refused = refusalOf(text);
  if (refused) return refused;
  const { values, unread } = readAssignments(text);
  const found: Import = { config: {}, left: [...unread].map(([name, why]) => ({ name, why })) };
  for (const [name, value] of values) {
    if (value.trim() === "") continue;
    const key = Object.hasOwn(KEYS, name) ? KEYS[name] : undefined;
    try {
      if (key) found.config[key] = convert(key, value.trim());
      else found.left.push({ name, why: whyNoKey(name) });
    } catch (error) {
      found.left.push({ name, why: messageOf(error).replace(/\.$/, "") });
    }
  }
  // afk.sh's limit is for each attempt, and polako's is for all of an issue's attempts together.
  const { maxIssueTime, attempts } = found.config as { maxIssueTime?: number; attempts?: number };
  if (maxIssueTime !== undefined || attempts !== undefined) {
    found.config.maxIssueTime = (maxIssueTime ?? AFK_DEFAULTS.timeout) * (attempts ?? AFK_DEFAULTS.attempts);
  }
  // In setup's own spelling, by which it later tells its proposal from one that a person has edited.
  return { ...found, config: configOf(found.config) };
}

function whyNoKey(name: string): string {
  if (Object.hasOwn(WITHOUT_A_KEY, name)) return WITHOUT_A_KEY[name]!;
  const hint = didYouMean(name.toUpperCase(), Object.keys(KEYS));
  return `polako does not know it.${hint || " If your commands need it, add it to sandbox.env"}`;
}

/** To afk.sh, a time without a unit is in seconds. */
function convert(key: OptionName, text: string): unknown {
  if (key === "seed") return text.split(/\s+/);
  const option = OPTIONS[key];
  const typed = option.kind === "duration" && /^[\d.]+$/.test(text) ? `${text}s` : text;
  return readValue(option, typed, "it");
}

/** A table whose first column is a role, and whose second is this repository's label for it. */
export function importTriageLabels(text: string): Import {
  const refused = refusalOf(text);
  if (refused) return refused;
  const found: Import = { config: {}, left: [] };
  const rows = tableRows(text);
  if (rows.length === 0) return nothingBecause("it holds no table of roles and labels");
  for (const [name = "", label = ""] of rows) {
    if (!name) continue;
    const why = takeRole(found.config, name.toLowerCase(), label);
    if (why) found.left.push({ name: clip(name, 50), why });
  }
  return found;
}

/** Puts a role's label in the config, or says why not. */
function takeRole(config: Config, role: string, label: string): string | undefined {
  if (role === "ready-for-human") return PARKS;
  if (!Object.hasOwn(ROLES, role)) return "polako has no such role";
  if (!/^[^`,]{1,50}$/.test(label) || !/[\p{L}\p{N}]/u.test(label)) return "its second column is not one label";
  const key = ROLES[role]!;
  config[key] ??= label;
  return config[key] === label ? undefined : "it has two rows, and the first was taken";
}

/** The cells of Markdown tables, without their headings. */
function tableRows(text: string): string[][] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const isRule = (line = ""): boolean => /^[\s|:-]+$/.test(line) && line.includes("|");
  return lines.filter((line, index) => line.includes("|") && !isRule(line) && !isRule(lines[index + 1]))
    .map((row) => row.replace(/^\|/, "").split("|").map(cellText));
}

function cellText(cell: string): string {
  const spans = [...cell.matchAll(/`([^`]*)`/g)];
  return (spans.length === 1 ? spans[0]![1]! : cell.trim().replace(/^\*\*(.*)\*\*$/, "$1")).trim();
}

function refusalOf(text: string): Import | undefined {
  if (text.length > MAX_CHARACTERS) return nothingBecause(`it has more than ${MAX_CHARACTERS} characters`);
  return /[\0\ufffd]/.test(text) ? nothingBecause("it is not UTF-8; save it as that") : undefined;
}

function nothingBecause(why: string): Import {
  return { config: {}, left: [{ name: "all of it", why }] };
}
