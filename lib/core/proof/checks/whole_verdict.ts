import { oneLine } from "../../../base/text/printable.ts";
import { clip } from "../../../base/text/words.ts";
import type { Verdict } from "../../runs/verdict.ts";
import { type Finding, findingsOf, listed } from "../finding.ts";
import { exists, readPointer, type Texts } from "./pointer.ts";

const found = findingsOf("verdict");

/** Fewer words than this could be found in any issue. */
const MIN_QUOTE_WORDS = 2;

/** Whether the author has said what the change does and how it meets the issue, and points only at what exists. */
export function wholeVerdict({ title, summary, criteria = [], unmet = [] }: Verdict, texts: Texts): Finding[] {
  const findings = unmet.map((text) =>
    found.doubt(`The author says that this is not done: ${clip(oneLine(text), 200)}`, {
      mend: "Do it now. If you cannot, keep it in `unmet` and say why.",
      isPartial: true,
    })
  );
  if (!title || !summary) findings.push(found.gap("The author did not describe the change."));
  if (criteria.length + unmet.length === 0) findings.push(found.gap("The author did not list the issue's criteria."));
  const lost = criteria.filter(({ evidence }) => !exists(readPointer(evidence), texts));
  if (lost.length > 0) {
    findings.push(found.gap(`The author's evidence points at nothing for ${listed(lost.map(({ text }) => text))}.`));
  }
  return findings;
}

/** The author's quote that asks for a removal, if the issue really has those words. */
export function quotedRemoval({ removal = "" }: Verdict, issueText: string): string | undefined {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const quote = wordsOf(removal);
  const isThere = quote.length >= MIN_QUOTE_WORDS &&
    ` ${wordsOf(issueText).join(" ")} `.includes(` ${quote.join(" ")} `);
  return isThere ? clip(oneLine(removal), 200) : undefined;
}
