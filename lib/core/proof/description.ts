/** The proof as it opens a pull request's description, and what a later grading reads back from that. */
import { codeSpan } from "../../base/text/code_span.ts";
import { lines, paragraphs } from "../../base/text/paragraphs.ts";
import { oneLine } from "../../base/text/printable.ts";
import { clip, shortSha } from "../../base/text/words.ts";
import { fenced } from "../trust/markdown.ts";
import { postable, type Secrets } from "../trust/outgoing.ts";
import { describeSize } from "./checks/size.ts";
import type { Claims, Finding } from "./finding.ts";
import { type Grade, proofMarker, readProofMarker } from "../grade.ts";
import { mainFinding, type Proof } from "./proof.ts";

/** The grade's own line is one of them. */
const MAX_LINES = 10;

const HEADINGS: Record<Grade, string> = { proven: "Proven", unproven: "Unproven", doubted: "Doubted" };
export const LABELS: Record<Finding["weight"], string> = {
  doubt: "Against",
  gap: "Not verified",
  note: "Look at this first",
  holds: "Checked",
};

const SECTION =
  /^\*\*(?:Proven|Unproven|Doubted)\*\* on [^]*?^<!-- polako:proof .*-->$(?:\n\n<details[^]*?^<\/details>$)?\n*/m;

/** The grade and at most ten lines. What does not fit, and the expectations that moved, follow in a fold. */
export function proofSection(proof: Proof, commit: string, secrets: Secrets): string {
  const safe = (text: string): string => oneLine(postable(oneLine(text), secrets, 700));
  const main = mainFinding(proof);
  const rest = proof.findings.filter((finding) => finding !== main);
  const rows = (...weights: Finding["weight"][]): string[] =>
    rest.filter(({ weight }) => weights.includes(weight)).map((it) => `- **${LABELS[it.weight]}:** ${safe(it.text)}`);
  const criteria = proof.criteria.map(({ text, evidence }) =>
    `- **Criterion:** ${safe(`${clip(text, 200)} — ${codeSpan(clip(evidence || "no evidence", 200))}`)}`
  );
  const held = rest.filter(({ weight }) => weight === "holds").map(({ text }) => safe(text));
  const checked = `- **${LABELS.holds}:** ${[...held, `${describeSize(proof.size)}.`].join(" ")}`;

  const all = [...rows("doubt", "gap", "note"), ...criteria];
  const room = MAX_LINES - 2;
  const diff = lines(...proof.findings.map(({ diff }) => diff));
  const fold = paragraphs(
    lines(...all.slice(room)),
    diff && postable(fenced(diff).replace("\n", "diff\n"), secrets, 6_000),
  );
  const summary = diff ? "The old and the new expectations" : `${all.length - room} more`;
  return paragraphs(
    lines(`**${HEADINGS[proof.grade]}** on ${shortSha(commit)}. ${safe(main.text)}`, ...all.slice(0, room), checked),
    proofMarker({ grade: proof.grade, commit }),
    fold && paragraphs(`<details${diff ? " open" : ""}><summary>${summary}</summary>`, fold, "</details>"),
  );
}

export function proofIn(body: string): string {
  return SECTION.exec(body.replaceAll("\r\n", "\n"))?.[0] ?? "";
}

export function withoutProof(body: string): string {
  return body.replaceAll("\r\n", "\n").replace(SECTION, "");
}

/** The commit status's description, which GitHub holds to 140 characters. */
export function statusLine(proof: Proof, secrets: Secrets): string {
  const text = oneLine(postable(mainFinding(proof).text, secrets)).replaceAll("`", "");
  // GitHub refuses characters of four bytes there.
  return clip(`${proof.grade}: ${text}`.replace(/[\u{10000}-\u{10ffff}]/gu, "?"), 140);
}

const CLAIMANTS = { verdict: /^The author/, review: /^(?:The review|Nobody reviewed|An independent review)/ };
const WEIGHT_OF: Record<string, Finding["weight"]> = {
  ...Object.fromEntries(Object.entries(LABELS).map(([weight, label]) => [`${label}:`, weight as Finding["weight"]])),
  Doubted: "doubt",
  Unproven: "gap",
};

/** No run can derive these again, so a repair reads them back from the description. */
export function claimsIn(body = ""): Claims {
  const section = proofIn(body);
  const rows = [...section.matchAll(/^(?:- )?\*\*([\w :]+)\*\* (?:on \w+\. )?(.*)$/gm)];
  const findings = rows.flatMap(([, label, line]): Finding[] => {
    const weight = WEIGHT_OF[label!];
    const text = weight === "holds" ? /An independent review [^.]*\./.exec(line!)?.[0] ?? "" : line!;
    const check = (["verdict", "review"] as const).find((name) => CLAIMANTS[name].test(text));
    const isPartial = /^The (?:author says that this is not done|review finds this criterion unmet)/.test(text);
    return weight && check ? [{ check, weight, text, ...isPartial && { isPartial } }] : [];
  });
  const criteria = rows.filter(([, label]) => label === "Criterion:").map(([, , line]) => {
    const [, text = line!, evidence = ""] = /^(.*) — `+ ?(.*?) ?`+$/.exec(line!) ?? [];
    return { text, evidence };
  });
  const removal = /The author quotes the issue: "(.*)"$/m.exec(section)?.[1];
  const isRefactor = section.includes("It is declared a refactor");
  return { criteria, findings, removal, isRefactor, commit: readProofMarker(section)?.commit };
}
