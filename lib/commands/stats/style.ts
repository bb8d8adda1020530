import { markup } from "./markup.ts";

export const STYLE = markup`
:root {
  color-scheme: light dark;
  --page: #f6f5f1; --card: #fff; --line: #e5e2da; --ink: #1d2027; --quiet: #656a75;
  --accent: #4a5bd4; --good: #1e9468; --warn: #e19a22; --bad: #d2504a; --idle: #b4b8c2;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101218; --card: #191c25; --line: #2a2e3b; --ink: #e9ebf1; --quiet: #9aa1b2;
    --accent: #8794f7; --good: #45c496; --warn: #eeb453; --bad: #ee7d76; --idle: #596074;
  }
}
* { box-sizing: border-box; margin: 0; padding: 0; }
body {
  max-width: 70rem; margin: auto; padding: clamp(1rem, 4vw, 3rem); background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere;
}
ol, ul { list-style: none; }
h1 { font-size: 1.75rem; letter-spacing: -.02em; }
h1 span { color: var(--accent); }
h2 { margin-bottom: 1rem; font-size: 1rem; }
b { font-weight: 600; }
header p, footer, dt, .quiet, thead { color: var(--quiet); }
footer, dt, .quiet, thead { font-size: .82rem; }
main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 1rem; margin: 1.5rem 0; }
section, dl > div { padding: 1.1rem 1.25rem; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
.wide, dl { grid-column: 1 / -1; }
dl { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 1rem; }
dd span { display: block; }
dd b { display: block; font-size: clamp(1.3rem, 3vw, 1.9rem); letter-spacing: -.02em; }
.good { color: var(--good); } .warn { color: var(--warn); } .bad { color: var(--bad); }
.accent { color: var(--accent); } .idle { color: var(--idle); }

.columns { display: flex; gap: .6rem; height: 11rem; margin: 1.5rem 0 2rem; color: var(--quiet); font-size: .75rem; white-space: nowrap; }
.ticks { display: flex; flex-direction: column; justify-content: space-between; line-height: 0; text-align: right; }
.columns ol {
  display: flex; flex: 1; min-width: 0; border-bottom: 1px solid var(--idle);
  background: linear-gradient(var(--line) 1px, transparent 0) 0 0 / 100% calc(100% / var(--steps));
}
.columns li { position: relative; display: flex; flex: 1; align-items: end; justify-content: center; min-width: 0; }
.columns i { width: 74%; max-width: 4rem; border-radius: 3px 3px 0 0; background: var(--accent); }
.columns li:hover i { background: var(--ink); }
.columns li span { position: absolute; top: calc(100% + .4rem); }
.bins li span { left: 0; translate: -50%; }
.bins i { width: calc(100% - 3px); max-width: none; }

.ring { display: flex; align-items: center; gap: clamp(1rem, 3vw, 2rem); min-height: calc(100% - 3rem); }
.ring svg { flex: none; width: min(42%, 11.5rem); }
.ring circle { fill: none; stroke: currentColor; stroke-width: 13; }
.ring text { fill: var(--quiet); font-size: 8px; text-anchor: middle; }
.ring .total { fill: var(--ink); font-size: 17px; font-weight: 600; }
.ring ul { flex: 1; }
.ring li { display: flex; align-items: center; gap: .6rem; padding: .3rem 0; }
.ring i { flex: none; width: .65rem; height: .65rem; border-radius: 50%; background: currentColor; }
.ring span { flex: 1; }
.ring b { white-space: nowrap; }

.ranking { display: grid; grid-template-columns: fit-content(60%) 1fr auto; gap: .6rem 1rem; align-items: center; }
.ranking li { display: contents; }
.ranking i { height: .6rem; border-radius: .3rem; background: var(--warn); }
.ranking b { text-align: right; }

.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .9rem; white-space: nowrap; }
th, td { padding: .45rem 0 .45rem 1rem; font-weight: 400; text-align: right; }
th:first-child, td:first-child { padding-left: 0; }
td { border-top: 1px solid var(--line); }
.text { text-align: left; }

@media (max-width: 46rem) {
  main { grid-template-columns: minmax(0, 1fr); }
  dl { grid-template-columns: repeat(2, minmax(0, 1fr)); }
  section, dl > div { padding: .9rem; }
  table { font-size: .82rem; }
  th, td { padding-left: .6rem; }
}
@media print { * { print-color-adjust: exact; } section { break-inside: avoid; } }
`;
