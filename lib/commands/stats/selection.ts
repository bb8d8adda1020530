import type { Settings } from "../../config/options.ts";
import { parseAddress, slug } from "../../core/address.ts";
import type { Entry } from "../../report/records/entry.ts";
import { usage } from "../../base/stop.ts";
import { parseDuration } from "../../base/text/duration.ts";
import { sameName } from "../../base/text/words.ts";

/** Which records a report is about. */
export interface Selection {
  repo?: string;
  since?: number;
  /** An id, or `last`. */
  shift?: string;
}

const SESSION = 5 * 3_600_000;
/** A day, and perhaps a time with or without seconds and a zone. */
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?))?$/i;

export function selectionOf(flags: Partial<Pick<Settings, keyof Selection | "window">>, now: number): Selection {
  const { repo, since, window, shift } = flags;
  if (since !== undefined && window !== undefined) throw usage("--since and --window both set the start. Pass one.");
  if (shift === "") throw usage("--shift needs an id from polako stats --by shift, or last.");
  const selection: Selection = { shift };
  if (repo !== undefined) selection.repo = slug(parseAddress(repo));
  if (since !== undefined) selection.since = parseSince(since, now);
  if (window) selection.since = windowStart(window, now);
  return selection;
}

/** Replaces `last` with the shift of the newest selected record. */
export function pinShift(selection: Selection, entries: readonly Entry[]): Selection {
  if (!sameName(selection.shift ?? "", "last")) return selection;
  const isSelected = selects({ ...selection, shift: undefined });
  const newest = entries.findLast((entry) => entry.shift !== "" && isSelected(entry));
  return { ...selection, shift: newest?.shift ?? selection.shift };
}

export function selects({ repo, since = -Infinity, shift }: Selection): (entry: Entry) => boolean {
  const wanted = repo?.toLowerCase();
  return (entry) => entry.time >= since && (!wanted || entry.repo === wanted) && (!shift || entry.shift === shift);
}

function parseSince(text: string, now: number): number {
  const ago = parseDuration(text);
  if (ago !== undefined) return Math.max(0, now - ago);
  const [, day = "", hour = "00:00"] = DATE.exec(text) ?? [];
  const time = Date.parse(`${day}T${hour}`);
  // Date.parse takes 30 February for a day in March.
  if (!Number.isNaN(time) && new Date(day).toJSON()?.startsWith(day)) return time;
  throw usage(`--since needs a date, such as 2026-03-01, or a duration, such as 7d, not ${JSON.stringify(text)}.`);
}

/** Days, weeks and months are those of the local calendar. A week begins on Monday. */
function windowStart(window: string, now: number): number {
  if (window === "session") return now - SESSION;
  const today = new Date(now);
  const midnightOf = (day: number): number => new Date(today.getFullYear(), today.getMonth(), day).getTime();
  if (window === "month") return midnightOf(1);
  const sinceMonday = (today.getDay() + 6) % 7;
  return midnightOf(window === "week" ? today.getDate() - sinceMonday : today.getDate());
}
