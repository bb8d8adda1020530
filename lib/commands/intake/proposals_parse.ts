import { isTable } from "../../config/value.ts";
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
  if (!isTable(value) || !Array.isArray(value.proposals)) {
    throw invalid(['They must be an object like {"proposals": [{"id": "a", "title": "…", "body": "…"}]}.']);
  }
  if (value.proposals.length > MAX_PROPOSALS) throw invalid([`There are more than ${MAX_PROPOSALS}.`]);
  const { commit } = value;
  const problems: string[] = [];
  const ignored = new Set<string>();
  if (commit !== undefined && !(typeof commit === "string" && /^[\da-f]{7,64}$/.test(commit))) {
    problems.push('"commit" must be the hash of a commit.');
  }
  const proposals = value.proposals.map((item, index) =>
    readProposal(item, ignored, (problem) => problems.push(`Proposal ${index + 1} ${problem}.`))
  );
  if (problems.length > 0) throw invalid(problems);
  checkProposals(proposals);
  return { proposals, commit: commit as string | undefined, ignored: [...ignored] };
}

function readProposal(item: unknown, ignored: Set<string>, complain: (problem: string) => void): Proposal {
  const fields = isTable(item) ? item : {};
  for (const key of Object.keys(fields).filter((key) => !Object.hasOwn(FIELDS, key)).slice(0, 10)) {
    const meant = closestWord(key, Object.keys(FIELDS));
    if (meant) complain(`has the unknown key ${quoted(key)}. Write ${meant}`);
    else ignored.add(clip(key, 40));
  }
  const text = (key: string, raw: unknown): string => {
    if (typeof raw === "number" || (typeof raw === "string" && raw.trim())) return String(raw).trim();
    complain(`needs text as its "${key}"`);
    return "";
  };
  const optional = (key: string): string | undefined => (fields[key] ?? "") === "" ? undefined : text(key, fields[key]);
  const size = optional("estimate")?.toUpperCase();
  const estimate = ESTIMATES.find((known) => known === size);
  if (size && !estimate) complain(`needs S, M or L as its "estimate", not ${quoted(size)}`);
  const blockers = fields.blockedBy ?? [];
  if (!Array.isArray(blockers)) complain('needs a list of ids as its "blockedBy"');
  return {
    id: text("id", fields.id),
    title: oneLine(text("title", fields.title)),
    body: text("body", fields.body).replace(/\r\n?/g, "\n"),
    estimate,
    parent: optional("parent"),
    blockedBy: Array.isArray(blockers) ? [...new Set(blockers.map((id) => text("blockedBy", id)))] : [],
  };
}
