import { costChart, outcomeChart, parkChart, quiet, spendChart } from "./charts.ts";
import { type Markup, markup } from "./markup.ts";
import type { Report } from "./report.ts";
import { STYLE } from "./style.ts";
import * as wording from "./wording.ts";

/** The report as one file. Its policy forbids scripts and every request, should some text ever escape. */
export function reportPage(report: Report): string {
  const isEmpty = report.totals.from === null;
  // A page gets passed around, so it names no folder of this machine.
  const firstTorn = report.skipped.firstTorn?.replace(/^.*[\\/]/s, "") ?? null;
  const notes = wording.notes({ ...report, skipped: { ...report.skipped, firstTorn } });
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>polako stats</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1><span>polako</span> stats</h1><p>${isEmpty ? wording.emptiness(report) : wording.scope(report)}</p></header>
<main>${isEmpty ? "" : cards(report)}</main>
<footer>${notes.map((note) => markup`<p>${note}</p>`)}</footer>
</body>
</html>
`.html;
}

function cards(report: Report): Markup[] {
  const headlines = wording.headlines(report).map(({ label, value, detail }) =>
    markup`<div><dt>${label}</dt><dd><b>${value}</b><span class="quiet">${detail}</span></dd></div>`
  );
  return [
    markup`<dl>${headlines}</dl>`,
    card("Spend by day", spendChart(report), "wide"),
    card("Cost per issue", costChart(report)),
    card("Outcomes", outcomeChart(report)),
    tableCard(wording.perIssueTable(report)),
    tableCard(wording.gradeTable(report)),
    tableCard(wording.waitingTable(report)),
    card("Park reasons", parkChart(report), "wide"),
    ...wording.listTables(report).map((table) => tableCard(table, "wide")),
  ];
}

function card(title: string, body: Markup, width = ""): Markup {
  return markup`\n<section class="${width}"><h2>${title}</h2>${body}</section>`;
}

function tableCard({ title, head, rows, textColumns, note }: wording.Table, width = ""): Markup {
  if (rows.length === 0) return card(title, quiet("Nothing to show yet."), width);
  const align = (column: number): Markup | string => column < textColumns ? markup` class="text"` : "";
  const heads = head.map((cell, column) => markup`<th scope="col"${align(column)}>${cell}</th>`);
  const lines = rows.map((row) =>
    markup`<tr>${row.map((cell, column) => markup`<td${align(column)}>${cell}</td>`)}</tr>\n`
  );
  const table =
    markup`<div class="scroll"><table><thead><tr>${heads}</tr></thead><tbody>${lines}</tbody></table></div>`;
  return card(title, markup`${table}${note ? quiet(note) : ""}`, width);
}
