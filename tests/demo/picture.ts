/** Draws docs/demo.svg from what the demo prints on a terminal: `deno run -A tests/demo/picture.ts`. */
// deno-lint-ignore-file no-control-regex
import { join } from "node:path";
import { shellLine } from "../../lib/base/text/shell.ts";
import { PROJECT } from "../stage/environment.ts";

const COLUMNS = 104;
/** In pixels. */
const [FONT, CELL, ROW, MARGIN] = [13, 7.83, 18, 18];
/** By the terminal's code for a style. */
const LOOKS: Record<string, string> = {
  1: 'font-weight="bold" fill="#fff"',
  2: 'fill="#8b949e"',
  31: 'fill="#ff7b72"',
  32: 'fill="#56d364"',
  33: 'fill="#e3b341"',
  36: 'fill="#56d4dd"',
};

/** What the demo writes to a terminal, which `script` gives it. */
async function recordDemo(): Promise<string> {
  Deno.env.delete("NO_COLOR");
  const demo = [join(PROJECT, "scripts/dev"), "demo"];
  const args = Deno.build.os === "darwin" ? ["-q", "/dev/null", ...demo] : ["-qec", shellLine(demo), "/dev/null"];
  const { stdout, success } = await new Deno.Command("script", { args, stdin: "null" }).output();
  if (!success) throw new Error("The demo failed.");
  return new TextDecoder().decode(stdout);
}

/** The lines that stay on the screen, with their colours. The live line is drawn and erased as on a terminal. */
function screenOf(output: string): string[] {
  const screen: string[] = [];
  for (const line of output.split(/\r?\n/)) {
    for (const [, rowsUp] of line.matchAll(/\x1b\[(\d+)F/g)) screen.splice(-Number(rowsUp));
    screen.push(line.replace(/\x1b\[(\d+F|J|\?7[lh])|\x1b\][^\x07]*\x07+/g, "").replace(/\/\S*stage-\w+\/home/g, "~"));
  }
  return screen;
}

/** drain's part of the screen, under a prompt. */
function drainLines(screen: string[]): string[] {
  const rowOf = (title: string) => screen.findIndex((line) => line.includes(`── ${title}`));
  const prompt = "\x1b[36m$\x1b[39m polako drain --poll 1s";
  return [prompt, ...screen.slice(rowOf("polako drain") + 1, rowOf("Pull request") - 1)];
}

/** A line as SVG text, cut at the picture's edge. */
function spans(line: string): string {
  let room = COLUMNS;
  let svg = "";
  for (const [, code, text = ""] of `\x1b[0m${line}`.matchAll(/\x1b\[(\d+)m([^\x1b]*)/g)) {
    if (room < 0) break;
    const shown = text.length > room ? `${text.slice(0, room)}…` : text;
    room -= text.length;
    const escaped = shown.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    svg += shown && LOOKS[code!] ? `<tspan ${LOOKS[code!]}>${escaped}</tspan>` : escaped;
  }
  return svg;
}

function picture(lines: string[]): string {
  const [width, height] = [Math.round((COLUMNS + 1) * CELL) + 2 * MARGIN, lines.length * ROW + 2 * MARGIN];
  const texts = lines.map((line, row) =>
    `<text xml:space="preserve" x="${MARGIN}" y="${MARGIN + FONT + row * ROW}">${spans(line)}</text>`
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}">
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
<g font-family="ui-monospace, Menlo, 'DejaVu Sans Mono', monospace" font-size="${FONT}" fill="#c9d1d9">
${texts.join("\n")}
</g>
</svg>
`;
}

Deno.writeTextFileSync(join(PROJECT, "docs/demo.svg"), picture(drainLines(screenOf(await recordDemo()))));
