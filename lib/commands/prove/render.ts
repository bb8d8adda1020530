import { type Line, styled, table } from "../../base/terminal.ts";
import { lastLines } from "../../base/text/tail.ts";
import { shortSha } from "../../base/text/words.ts";
import type { Commands } from "../../core/project/commands.ts";
import { describeSize } from "../../core/proof/checks/size.ts";
import { LABELS } from "../../core/proof/description.ts";
import type { Finding } from "../../core/proof/finding.ts";
import { mainFinding, type Proof } from "../../core/proof/proof.ts";
import { gradeSpan } from "../../report/grade.ts";

export interface Report {
  ref: string;
  head: string;
  base: string;
  commands: Commands;
  proof: Proof;
}

export function renderProof({ ref, head, base, commands, proof }: Report): Line[] {
  const main = mainFinding(proof);
  const origin = commands.origins.verify;
  const rows = [
    ...proof.findings.filter((it) => it !== main).map(({ weight, text }) => [LABELS[weight], text]),
    ["Change", `${ref} at ${shortSha(head)}, against ${shortSha(base)}: ${describeSize(proof.size)}`],
    ["Gate", commands.verify ? `${commands.verify} (${origin})` : "none; set one with --verify"],
  ];
  return [[gradeSpan(proof.grade), `: ${main.text}`], "", ...table(rows), ...proof.findings.flatMap(details)];
}

function details({ weight, diff, output }: Finding): Line[] {
  const colour = (
    line: string,
  ): Line => ["  ", styled(line[0] === "-" ? "red" : line[0] === "+" ? "green" : "dim", line)];
  return [
    ...diff ? ["", ...diff.split("\n").map(colour)] : [],
    ...output && !diff && weight !== "holds"
      ? ["", ...lastLines(output, 20).split("\n").map((line) => styled("dim", `  │ ${line}`))]
      : [],
  ];
}

export function proofJson({ head, base, commands, proof: { grade, size, findings } }: Report): object {
  return {
    grade,
    sha: head,
    base,
    gate: commands.verify ?? null,
    size,
    findings: findings.map(({ check, weight, text, diff }) => ({ check, weight, text, diff })),
  };
}
