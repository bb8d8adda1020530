/** What the reviewer is told of a change, and what the author is told of its proof. */
import { lines, paragraphs } from "../../base/text/paragraphs.ts";
import { lastLines } from "../../base/text/tail.ts";
import type { Verdict } from "../runs/verdict.ts";
import { fenced } from "../trust/markdown.ts";
import { visibleText } from "../trust/visible.ts";
import { describeSize } from "./checks/size.ts";
import { LABELS } from "./description.ts";
import type { Finding } from "./finding.ts";
import type { Proof } from "./proof.ts";

/** The reviewer can read the files of a longer diff for itself. */
const MAX_DIFF = 150_000;
const MAX_OUTPUT = 1_500;

/** `issue` is the issue's brief. Nothing that the author said is in this: no summary, criteria or commit message. */
export function reviewBrief(issue: string, { findings, size }: Proof, patch: string): string {
  const results = findings.filter(({ check }) => check !== "verdict" && check !== "review");
  const shown = ({ weight, text, diff, output }: Finding): string =>
    lines(`${LABELS[weight]}: ${text}`, diff, output && indented(output));
  return paragraphs(
    issue,
    "## What the checks have found so far",
    results.length > 0 ? fenced(lines(...results.map(shown))) : "Nothing yet: they are still running.",
    `## The diff (${describeSize(size)})`,
    fenced(patch.length > MAX_DIFF ? shortened(patch) : patch.trimEnd()),
  );
}

function indented(output: string): string {
  return lastLines(output.slice(-MAX_OUTPUT), 25).replace(/^/gm, "  | ");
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
      "code as it is and say why in `decisions`, for a person to settle.",
    ...wanted.map(mendItem),
  );
}

export function doubtedTask(section: string): string {
  return paragraphs(
    "## To repair: a doubted change",
    "The pull request is a draft for the reasons below, and a person has asked for another try. Heed what they have said " +
      "on the issue. In your result, give `criteria` and `unmet` for the whole branch.",
    fenced(visibleText(section).trim()),
  );
}

/** For a later run on the same branch, whose result replaces this one. */
export function lastResult({ title, summary, criteria, unmet, refactor, removal, decisions }: Verdict): string {
  return paragraphs(
    "## Your last result",
    "Your next result replaces it, so it has to cover all of the work, not only the last fix. Keep what is still true.",
    fenced(JSON.stringify({ title, summary, criteria, unmet, refactor, removal, decisions })),
  );
}

/** What a parked issue's next run is told. */
export function doubtsOf({ findings }: Proof): string {
  const doubts = findings.filter(({ weight }) => weight === "doubt");
  return lines(...doubts.flatMap(({ text, diff, output }) => [text, diff, output && lastLines(output, 40)]));
}

function mendItem({ text, mend, diff, output }: Finding): string {
  return paragraphs(
    fenced(lines(text, diff)),
    output && `That run ended:\n${fenced(lastLines(output, 40))}`,
    mend ?? "Mend that in your result.",
  );
}
