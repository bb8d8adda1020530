/** What the reviewer is told of a change, and what the author is told of its proof. */
import { lines, paragraphs } from "../../base/text/paragraphs.ts";
import { lastLines } from "../../base/text/tail.ts";
import { fenced } from "../trust/markdown.ts";
import { describeSize } from "./checks/size.ts";
import { LABELS } from "./description.ts";
import type { Finding } from "./finding.ts";
import type { Proof } from "./proof.ts";

/** The reviewer can read the files of a longer diff for itself. */
const MAX_DIFF = 150_000;

/** `issue` is the issue's brief. Nothing that the author said is in this: no summary, criteria or commit message. */
export function reviewBrief(issue: string, { findings, size }: Proof, patch: string): string {
  const results = findings.filter(({ check }) => check !== "verdict" && check !== "review");
  return paragraphs(
    issue,
    "## What the checks found",
    fenced(lines(...results.map(({ weight, text, diff }) => lines(`${LABELS[weight]}: ${text}`, diff)))),
    `## The diff (${describeSize(size)})`,
    fenced(patch.length > MAX_DIFF ? shortened(patch) : patch.trimEnd()),
  );
}

/** Every file is still named, and the shortest are whole. */
function shortened(patch: string): string {
  const files = patch.split(/^(?=diff --git )/m);
  let room = MAX_DIFF;
  const kept = new Set(files.toSorted((a, b) => a.length - b.length).filter((file) => (room -= file.length) >= 0));
  return files.map((file) => kept.has(file) ? file : `${file.split("\n", 1)[0]}\n(Too long to show: read the file.)\n`)
    .join("").slice(0, 2 * MAX_DIFF).trimEnd();
}

export function mendBrief({ grade, findings }: Proof): string {
  const wanted = findings.filter(({ mend, check, weight }) => mend ?? (check === "verdict" && weight === "gap"));
  return paragraphs(
    "## To mend",
    `Your commits are in place, and the gate passes on them. As they stand, the pull request would be graded ${grade}. ` +
      "You have this one round to deal with all of the following. Where a point is mistaken or cannot be met, leave the " +
      "code as it is and say why in `decisions`.",
    ...wanted.map(mendItem),
  );
}

export function mendItem({ text, mend, diff, output }: Finding): string {
  return paragraphs(fenced(lines(text, diff)), output && `That run ended:\n${fenced(lastLines(output, 40))}`, mend);
}
