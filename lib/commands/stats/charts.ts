/** Charts made of plain elements, so that their labels keep their size at any width and need no script. */
import { count, dollars } from "../../base/text/words.ts";
import { DAY, iso } from "./calendar.ts";
import { type Markup, markup } from "./markup.ts";
import { rounded, roundStep } from "./measures.ts";
import type { Report } from "./report.ts";
import { compact, name, outcomeName } from "./wording.ts";

const MAX_BARS = 92;
const MAX_LABELS = 5;
const COLOURS = new Map([
  ["merged", "good"],
  ["closed_no_change", "accent"],
  ["needs_human", "warn"],
  ["closed_unmerged", "bad"],
]);

interface Bar {
  value: number;
  label: string;
  tip: string;
}

export function spendChart({ spendByDay }: Report): Markup {
  if (spendByDay.length === 0) return quiet("No run reported a cost.");
  const start = Date.parse(spendByDay[0]!.day);
  const dayOf = (day: string): number => (Date.parse(day) - start) / DAY;
  const span = dayOf(spendByDay.at(-1)!.day) + 1;
  const days = Math.ceil(span / MAX_BARS);
  const sums = new Array<number>(Math.ceil(span / days)).fill(0);
  for (const { day, costUsd } of spendByDay) sums[Math.floor(dayOf(day) / days)]! += costUsd;

  const bars = sums.map((value, index) => {
    const time = start + index * days * DAY;
    const [, day, month, year] = new Date(time).toUTCString().split(" ");
    const label = span > 365 ? `${month} ${year}` : `${Number(day)} ${month}`;
    return { value, label, tip: `${days > 1 ? `${days} days from ` : ""}${iso(time).slice(0, 10)}: ${dollars(value)}` };
  });
  const caption = days > 1 ? quiet(`Each bar is ${days} days.`) : "";
  return markup`${columns(bars, 0.01, price)}${caption}`;
}

export function costChart({ costHistogram }: Report): Markup {
  if (costHistogram.length === 0) return quiet("No issue has a known cost.");
  const bars = costHistogram.map(({ from, to, count: value }) => ({
    value,
    label: price(from) + (to === null ? "+" : ""),
    tip: `${price(from)} ${to === null ? "or more" : `to ${price(to)}`}: ${count(value, "issue")}`,
  }));
  return markup`<div class="bins">${columns(bars, 1, String)}</div><p class="quiet">How many issues cost how much.</p>`;
}

export function outcomeChart({ outcomes, totals }: Report): Markup {
  if (outcomes.length === 0) return quiet("No issue was worked.");
  const arcs: Markup[] = [];
  const keys: Markup[] = [];
  let before = 0;
  for (const { outcome, count } of outcomes) {
    const colour = COLOURS.get(outcome) ?? "idle";
    const length = count / totals.issues * 100;
    const dash = markup`stroke-dasharray="${length} 100" stroke-dashoffset="${-before}"`;
    arcs.push(markup`<circle class="${colour}" r="42" pathLength="100" ${dash}/>`);
    keys.push(markup`<li><i class="${colour}"></i><span>${outcomeName(outcome)}</span><b>${count}</b></li>`);
    before += length;
  }
  const noun = totals.issues === 1 ? "issue" : "issues";
  return markup`<div class="ring">
<svg viewBox="-50 -50 100 100" role="img" aria-label="Shares of the outcomes"><g transform="rotate(-90)">${arcs}</g>
<text y="3" class="total">${compact(totals.issues)}</text><text y="15">${noun}</text></svg>
<ul>${keys}</ul></div>`;
}

export function parkChart({ parkReasons }: Report): Markup {
  if (parkReasons.length === 0) return quiet("Nothing was parked.");
  const rows = parkReasons.map(({ reason, count }) => {
    const width = share(count, parkReasons[0]!.count);
    return markup`<li><span>${name(reason)}</span><i style="width:${width}"></i><b>${count}</b></li>`;
  });
  return markup`<ol class="ranking">${rows}</ol>`;
}

export function quiet(text: string): Markup {
  return markup`<p class="quiet">${text}</p>`;
}

function columns(bars: Bar[], leastStep: number, format: (value: number) => string): Markup {
  const most = Math.max(leastStep, ...bars.map(({ value }) => value));
  const step = roundStep(Math.max(leastStep, most / 5));
  const steps = Math.ceil(rounded(most / step));
  const ticks = Array.from({ length: steps + 1 }, (_, index) => format(rounded((steps - index) * step)));
  const every = Math.ceil(bars.length / MAX_LABELS);
  const items = bars.map(({ value, label, tip }, index) => {
    const caption = index % every === 0 ? markup`<span>${label}</span>` : "";
    return markup`<li title="${tip}"><i style="height:${share(value, step * steps)}"></i>${caption}</li>`;
  });
  return markup`<div class="columns" style="--steps:${steps}">
<div class="ticks">${ticks.map((tick) => markup`<span>${tick}</span>`)}</div><ol>${items}</ol></div>`;
}

function share(part: number, whole: number): string {
  return `${(part / whole * 100).toFixed(2)}%`;
}

function price(amount: number): string {
  return dollars(amount).replace(/\.00$/, "");
}
