/** What carries over from afk.sh's two files. */
import { type OptionName, OPTIONS } from "../cli/options.ts";
import { readValue } from "../cli/value.ts";
import { messageOf } from "../stop.ts";
import { didYouMean } from "../text/suggest.ts";
import { clip } from "../text/words.ts";
import { readAssignments } from "./assignments.ts";
import { type Config, configOf } from "./config_text.ts";

export interface Import {
  config: Config;
  /** What could not be carried over, and why. */
  left: { name: string; why: string }[];
}

const MAX_CHARACTERS = 65_536;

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
    if (Object.hasOwn(KEYS, name)) {
      try {
        found.config[KEYS[name]!] = convert(KEYS[name]!, value.trim());
      } catch (error) {
        found.left.push({ name, why: messageOf(error).replace(/\.$/, "") });
      }
    } else {
      const hint = didYouMean(name.toUpperCase(), Object.keys(KEYS));
      const unknown = `polako does not know it.${hint || " If your commands need it, add it to sandbox.env"}`;
      found.left.push({ name, why: Object.hasOwn(WITHOUT_A_KEY, name) ? WITHOUT_A_KEY[name]! : unknown });
    }
  }
  // In setup's own spelling, by which it later tells its proposal from one that a person has edited.
  return { ...found, config: configOf(found.config) };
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
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const isRule = (line = ""): boolean => /^[\s|:-]+$/.test(line) && line.includes("|");
  const rows = lines.filter((line, index) => line.includes("|") && !isRule(line) && !isRule(lines[index + 1]));
  for (const row of rows) {
    const [name = "", label = ""] = row.replace(/^\|/, "").split("|").map(cellText);
    const role = name.toLowerCase();
    const leave = (why: string): number => found.left.push({ name: clip(name, 50), why });
    if (!name) continue;
    if (!Object.hasOwn(ROLES, role)) leave(role === "ready-for-human" ? PARKS : "polako has no such role");
    else if (!/^[^`,]{1,50}$/.test(label) || !/[\p{L}\p{N}]/u.test(label)) leave("its second column is not one label");
    else if ((found.config[ROLES[role]!] ??= label) !== label) leave("it has two rows, and the first was taken");
  }
  if (rows.length === 0) found.left.push({ name: "all of it", why: "it holds no table of roles and labels" });
  return found;
}

function cellText(cell: string): string {
  const spans = [...cell.matchAll(/`([^`]*)`/g)];
  return (spans.length === 1 ? spans[0]![1]! : cell.trim().replace(/^\*\*(.*)\*\*$/, "$1")).trim();
}

function refusalOf(text: string): Import | undefined {
  const why = text.length > MAX_CHARACTERS
    ? `it has more than ${MAX_CHARACTERS} characters`
    : /[\0\ufffd]/.test(text) && "it is not UTF-8; save it as that";
  return why ? { config: {}, left: [{ name: "all of it", why }] } : undefined;
}
