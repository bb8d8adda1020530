import { type Line, styled, table } from "../../base/terminal.ts";
import type { Report } from "./report.ts";
import * as wording from "./wording.ts";

/** The report, for a terminal. */
export function reportLines(report: Report): Line[] {
  const notes = wording.notes(report).map((note) => styled("yellow", note));
  if (report.totals.from === null) return [wording.emptiness(report), ...notes];

  const ranking = (title: string, rows: [string, number][]): wording.Table => (
    { title, head: [], rows: rows.map(([name, count]) => [name, `${count}`]), textColumns: 1 }
  );
  const tables = [
    wording.perIssueTable(report),
    ranking("Outcomes", report.outcomes.map(({ outcome, count }) => [wording.outcomeName(outcome), count])),
    ranking("Park reasons", report.parkReasons.map(({ reason, count }) => [wording.name(reason), count])),
    wording.gradeTable(report),
    wording.waitingTable(report),
    ...wording.listTables(report),
  ];
  const headlines = wording.headlines(report)
    .map(({ label, value, detail }) => [label, styled("bold", value), styled("dim", detail)]);
  return [
    styled("bold", wording.scope(report)),
    "",
    ...table(headlines),
    ...tables.filter(({ rows }) => rows.length > 0).flatMap(tableLines),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}

function tableLines({ title, head, rows, textColumns, note }: wording.Table): Line[] {
  const heads = head.length > 0 ? [head.map((cell) => styled("dim", cell))] : [];
  const lines = table([...heads, ...rows], "  ", textColumns);
  return ["", styled("bold", title), ...lines, ...(note ? [styled("dim", `  ${note}`)] : [])];
}
