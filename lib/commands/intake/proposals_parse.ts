import * as v from "valibot";
import { messageOf } from "../../base/stop.ts";
import { oneLine } from "../../base/text/printable.ts";
import { closestWord } from "../../base/text/suggest.ts";
import { clip } from "../../base/text/words.ts";
import { ESTIMATES, FIELDS, MAX_PROPOSALS, type Proposal } from "./proposals.ts";
import { checkProposals, invalid, quoted } from "./proposals_check.ts";

export interface Draft {
  proposals: Proposal[];
  /** The commit that its author read. */
  commit?: string;
  /** Keys that mean nothing here, such as `labels`. */
  ignored: string[];
}

/** Each message names what its field needs. A number will do as text. */
const TEXT = v.pipe(v.union([v.string(), v.number()], "text"), v.transform(String), v.trim(), v.nonEmpty("text"));
/** Models write null or "" for a field that they leave out. */
const NOTHING = v.pipe(v.union([v.null(), v.literal("")]), v.transform(() => undefined));
const ESTIMATE = v.pipe(v.string(), v.trim(), v.toUpperCase(), v.picklist(ESTIMATES, "S, M or L"));
const PROPOSAL = v.looseObject({
  id: TEXT,
  title: v.pipe(TEXT, v.transform(oneLine)),
  body: v.pipe(TEXT, v.transform((body) => body.replace(/\r\n?/g, "\n"))),
  estimate: v.optional(v.union([NOTHING, ESTIMATE], "S, M or L")),
  parent: v.optional(v.union([NOTHING, TEXT], "text")),
  blockedBy: v.nullish(v.pipe(v.array(TEXT, "a list of ids"), v.transform((ids) => [...new Set(ids)])), []),
}, "text");
const DRAFT = v.object({ proposals: v.array(v.unknown()), commit: v.optional(v.unknown()) });
const COMMIT = v.optional(v.pipe(v.string(), v.regex(/^[\da-f]{7,64}$/)));

export function parseDraft(text: string): Draft {
  let value: unknown;
  try {
    value = JSON.parse(text.replace(/^\ufeff/, ""));
  } catch (error) {
    throw invalid([text.trim() ? `They are not JSON in UTF-8: ${oneLine(messageOf(error))}` : "The input is empty."]);
  }
  return readDraft(value);
}

/** Checks the whole set, and names everything that is wrong with it at once. */
export function readDraft(value: unknown): Draft {
  if (!v.is(DRAFT, value)) {
    throw invalid(['They must be an object like {"proposals": [{"id": "a", "title": "…", "body": "…"}]}.']);
  }
  if (value.proposals.length > MAX_PROPOSALS) throw invalid([`There are more than ${MAX_PROPOSALS}.`]);
  const { commit } = value;
  if (!v.is(COMMIT, commit)) throw invalid(['"commit" must be the hash of a commit.']);
  const problems: string[] = [];
  const ignored = new Set<string>();
  const proposals = value.proposals.flatMap((item, index): Proposal[] => {
    const complain = (problem: string): number => problems.push(`Proposal ${index + 1} ${problem}.`);
    const { success, output, issues = [] } = v.safeParse(PROPOSAL, item);
    for (const { message, path } of issues) complain(`needs ${message} as its "${path?.[0].key ?? "id"}"`);
    for (const key of Object.keys(output ?? {}).filter((key) => !Object.hasOwn(FIELDS, key)).slice(0, 10)) {
      const meant = closestWord(key, Object.keys(FIELDS));
      if (meant) complain(`has the unknown key ${quoted(key)}. Write ${meant}`);
      else ignored.add(clip(key, 40));
    }
    if (!success) return [];
    const { id, title, body, estimate, parent, blockedBy } = output;
    return [{ id, title, body, estimate, parent, blockedBy }];
  });
  if (problems.length > 0) throw invalid(problems);
  checkProposals(proposals);
  return { proposals, commit, ignored: [...ignored] };
}
