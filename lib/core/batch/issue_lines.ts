import { CLAUDE_DEFAULTS, EFFORTS } from "../../config/options.ts";
import { formatDuration } from "../../base/text/duration.ts";
import { sequenceOf } from "../../base/text/pattern.ts";
import { clip, sameName } from "../../base/text/words.ts";
import { proseLines } from "../trust/markdown.ts";
import { visibleText } from "../trust/visible.ts";

/** What an issue's own `Model:`, `Effort:`, `Timeout:` and `Verify:` lines change. */
export interface Overrides {
  model?: string;
  effort?: string;
  time?: number;
  gate?: string;
  /** Each line that changes nothing, and why. */
  ignored: string[];
}

/** What the operator set, which text may only lower. */
export interface Ceiling {
  model?: string;
  effort?: string;
  /** 0 for none. */
  time: number;
  gates: Record<string, string>;
  /** `--trust-issue-text`, and whether only writers wrote this text. */
  trust: "off" | "on" | "not writers";
}

const FIELDS = ["model", "effort", "timeout", "verify"] as const;
type Field = (typeof FIELDS)[number];

const ANY_FIELD = new RegExp(`(${FIELDS.join("|")})`, "i");
/** Emphasis, with perhaps a backtick in it. */
const MARKUP = /[*_]{0,2}(`?)[*_]{0,2}/;
const LINE = sequenceOf({
  bullet: /^[\s>*_+-]{0,20}?(?:\d{1,3}[.)] )?/,
  opens: MARKUP,
  name: ANY_FIELD,
  closes: MARKUP,
  rest: / ?:(.*)$/,
}, "i");
const MAX_IGNORED = 20;
/** Cheapest first. */
const TIERS = ["haiku", "sonnet", "opus", "fable"];
const SECONDS: Record<string, number> = { "": 1, s: 1, m: 60, h: 3_600, d: 86_400 };

/**
 * Each field's lines, in order: bullets, quotes, bold and backticks are tolerated, and a code span is the whole value.
 * It reads any length in linear time. A line with over 20 characters of bullets and indentation is not one.
 */
export function issueLines(body: string): { field: Field; value: string }[] {
  if (!ANY_FIELD.test(body)) return [];
  return proseLines(visibleText(body)).flatMap((line) => {
    const [, opens, name, closes, rest = ""] = LINE.exec(line) ?? [];
    if (!name) return [];
    const value = withoutMarkup(opens && !closes ? afterOpenSpan(rest) : rest);
    return value ? [{ field: name.toLowerCase() as Field, value }] : [];
  });
}

/** Where a code span that opened before the name is still open: the rest of it, or if that is blank, what follows it. */
function afterOpenSpan(rest: string): string {
  const end = rest.indexOf("`");
  return end < 0 ? rest : rest.slice(0, end).trim() || rest.slice(end + 1);
}

function withoutMarkup(rest: string): string {
  // In `**Verify:** make`, the name's emphasis ends after the colon.
  const text = rest.replace(/^(?:\*\*|__)/, "").trim();
  const span = /^(?:\*\*)?`([^`]*)`/.exec(text)?.[1];
  return (span ?? text.replace(/^\*\*|\*\*$/g, "")).trim();
}

/** Issue text never makes a run dearer and is never executed, unless the operator says so and writers alone wrote it. */
export function overridesOf(body: string, ceiling: Ceiling): Overrides {
  const result: Overrides = { ignored: [] };
  const seen = new Set<Field>();
  for (const { field, value } of issueLines(body)) {
    const outcome = seen.has(field) ? "only the first such line counts" : READERS[field](value, ceiling);
    seen.add(field);
    if (typeof outcome !== "string") Object.assign(result, outcome);
    else if (result.ignored.length < MAX_IGNORED) {
      result.ignored.push(`${field[0]!.toUpperCase()}${field.slice(1)}: ${clip(value, 80)} (${outcome})`);
    }
  }
  return result;
}

/** What a line sets, or why it sets nothing. */
type LineOutcome = Partial<Overrides> | string;

const READERS: Record<Field, (value: string, ceiling: Ceiling) => LineOutcome> = {
  model(value, ceiling) {
    if (!/^[a-z\d][\w.-]*$/i.test(value)) return "not a model's name";
    const tier = TIERS.findIndex((name) => sameName(name, value));
    const limit = ceiling.model ?? CLAUDE_DEFAULTS.model;
    const isLower = tier >= 0 && tier <= TIERS.findIndex((name) => limit.toLowerCase().includes(name));
    const set = { model: TIERS[tier] ?? value };
    return isLower ? set : ifTrusted(set, ceiling, `text may only lower the model from ${limit}`);
  },
  effort(value, ceiling) {
    const level = (name: string): number => EFFORTS.findIndex((effort) => sameName(effort, name));
    if (level(value) < 0) return `not one of ${EFFORTS.join(", ")}`;
    const limit = ceiling.effort ?? CLAUDE_DEFAULTS.effort;
    const set = { effort: value.toLowerCase() };
    return level(value) <= level(limit) ? set : ifTrusted(set, ceiling, `text may only lower the effort from ${limit}`);
  },
  timeout(value, ceiling) {
    const [, amount, unit = ""] = /^(\d{1,9}(?:\.\d{1,9})?|\.\d{1,9}) ?([smhd]?)$/i.exec(value) ?? [];
    const time = Number(amount) * SECONDS[unit.toLowerCase()]! * 1_000;
    if (!(time > 0)) return "not a duration such as 20m";
    if (ceiling.time === 0 || time <= ceiling.time) return { time };
    return ifTrusted({ time }, ceiling, `text may only lower the limit from ${formatDuration(ceiling.time)}`);
  },
  verify(value, ceiling) {
    const named = Object.entries(ceiling.gates).find(([name]) => sameName(name, value))?.[1];
    if (named) return { gate: named };
    if (value.endsWith(":") || value.includes("`")) return "prose, not a command";
    const names = Object.keys(ceiling.gates).join(", ") || "there are none";
    return ifTrusted({ gate: value }, ceiling, `text may only name one of the config's gates: ${names}`);
  },
};

/** What goes beyond the operator's settings is set only by trusted text. Any other is told the rule. */
function ifTrusted(set: Partial<Overrides>, { trust }: Ceiling, rule: string): LineOutcome {
  if (trust === "on") return set;
  return trust === "off" ? rule : `someone without write access wrote or edited this issue, so ${rule}`;
}
