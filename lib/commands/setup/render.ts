import { type Line, type Span, styled } from "../../base/terminal.ts";
import { oneLine } from "../../base/text/printable.ts";
import { count } from "../../base/text/words.ts";
import type { Files } from "./files.ts";
import { fails, type Row } from "./row.ts";

/** How ready a repository is. The terminal and `--json` show the same thing. */
export interface Checklist extends Files {
  repo?: string;
  ready: boolean;
  /** The commands that were tried, and the gate label. */
  setup?: string;
  verify?: string;
  label?: string;
  /** What to do now, in order. */
  next: { text: string; command: string }[];
}

const NAME = 12;

export function renderChecklist({ repo, ready, rows, next }: Checklist): Line[] {
  const failing = rows.filter(fails).length;
  return [
    [styled("bold", "polako setup"), repo ? ` on ${repo}` : ""],
    "",
    ...rows.flatMap(rowLines),
    "",
    ready
      ? styled("green", "Nothing stands in the way.")
      : styled("red", `${count(failing, "thing stands", "things stand")} in the way.`),
    ...next.flatMap(({ text, command }) => [`  ${text}`, styled("cyan", `      ${command}`)]),
  ];
}

function rowLines(row: Row): Line[] {
  const indent = " ".repeat(NAME + 4);
  return [
    ["  ", markOf(row), " ", styled("bold", row.name.padEnd(NAME)), oneLine(row.detail)],
    ...(row.notes ?? []).map((note) => styled("dim", indent + note.replaceAll("\n", " "))),
    ...(row.fix?.split("\n") ?? []).map((line, index) => styled("cyan", `${indent}${index === 0 ? "→" : " "} ${line}`)),
  ];
}

function markOf(row: Row): Span {
  if (row.state === "missing") return row.required ? styled("red", "✗") : styled("yellow", "!");
  return row.state === "ok" ? styled("green", "✓") : styled("yellow", "?");
}
