/** Finds the failure in output of any length. The end alone will not do: many runners go on after a test has failed. */
import { anyOf } from "../../base/text/pattern.ts";
import { printable } from "../../base/text/printable.ts";

/** Surest first: a test runner's verdict, then what compilers and crashes print, then words that may mean nothing. */
const SIGNS = [
  anyOf({
    marked:
      /^\s*(not ok\b(?!.*# TODO)|FAIL(ED)?\b|[●✖✗✘✕×❌] (?!Console$)|\[ +FAILED +\]|\d+\) \S|Failure(\/Error)?:|\(fail\) )/,
    headed: /^(_+ .* _+$|E {3}|ERROR: \w+ \(|---- .* stdout ----|panic: |\s*Failed \S+ \[|WARNING: DATA RACE)/,
    anywhere: /--- FAIL|panicked at|<<< (FAILURE|ERROR)|\bFAILED\b|\*\*\*Failed|ERROR: \w+Sanitizer/,
  }),
  anyOf({
    error: /\berror( TS\d+|\[\w+\]| [A-Z]+\d+)?:|^\s*\d+:\d+ +error |\[ERROR\]|##\[error\]|^\s*\S+\.go:\d+(:\d+)?: /,
    thrown: /Assertion\w*|^Traceback \(|^\s*[\w.]*(Error|Exception)\b|^Caused by: |Segmentation fault|\*\*\* \[/,
    located:
      /^\S+:\d+:\d+: (?!warning|note)|^(e:|ERROR:|npm ERR!|npm error) |undefined reference to|: (command )?not found$/,
  }),
  /\b(error|fail(s|ed|ure)?|fatal|expected|exception)\b/i,
];
/** Says only that a test began or passed, whatever the test is called. */
const UNEVENTFUL =
  /^\s*(ok\s|[✓✔√] |PASS\b|# Subtest|\[ +(OK|RUN) +\])|--- PASS|=== (RUN|PAUSE|CONT)|(\.\.\. ok|\bPASSED)\b.{0,20}$/;
/** What Turborepo, pnpm, Compose, BuildKit and their like put before each line of a command that they run. */
const PREFIX = /^(\S+:[a-z]\S*:|\S+ (test|build|lint)\S*:|[\w.-]+-\d+ +\||#\d+ [\d.]+|\[\d+\]) /;

const signOf = (text: string): number => {
  const bare = text.replace(PREFIX, "");
  return SIGNS.findIndex((pattern) => pattern.test(bare) || (bare !== text && pattern.test(text)));
};
const isUneventful = (text: string): boolean => UNEVENTFUL.test(text.replace(PREFIX, ""));

const BEFORE = 10;
const AFTER = 30;
const END = 25;
/** Of each kind of sign, this many of the first and of the last are kept. */
const EACH_END = 5;
/** A sign that has come this often, but for its numbers, tells nothing new. */
const REPEATS = 3;
const MAX_SHAPES = 10_000;
const MAX_LENGTH = 12_000;
/** No passage gets more until each has had its turn. */
const SHARE = 3_000;
const LINE = { start: 300, end: 200 };
export const MAX_LINE_BYTES = 64_000;

interface Line {
  number: number;
  text: string;
}

/** A sign with the lines after it, and those before it, the nearest first. */
interface Passage {
  onward: Line[];
  before: Line[];
}

export interface Excerpt {
  add(line: string): void;
  /** What comes after this is clean-up, unless it is called again. */
  markEnd(): void;
  text(): string;
}

/** Takes output line by line, in bounded memory. Output that is short enough is kept whole. */
export function failureExcerpt(): Excerpt {
  const whole: Line[] = [];
  const recent: Line[] = [];
  const passages: Passage[][] = SIGNS.map(() => []);
  const shapes = new Map<string, number>();
  let [count, length] = [0, 0];
  let end: Line[] | undefined;

  function isNews(text: string): boolean {
    if (shapes.size > MAX_SHAPES) shapes.clear();
    const shape = text.replace(/\d+/g, "");
    return shapes.set(shape, (shapes.get(shape) ?? 0) + 1).get(shape)! <= REPEATS;
  }

  function add(raw: string): void {
    const line = { number: count++, text: asShown(raw) };
    if ((length += line.text.length + 1) <= MAX_LENGTH) whole.push(line);
    if (isUneventful(line.text)) return;
    const sign = signOf(line.text);
    const isSign = sign >= 0 && isNews(line.text);
    for (const [kind, kept] of passages.entries()) {
      const room = AFTER - (kept.at(-1)?.onward.length ?? AFTER);
      if (isSign && kind === sign && room < AFTER / 2) {
        if (kept.push({ onward: [line], before: recent.slice(-BEFORE).reverse() }) > 2 * EACH_END) {
          kept.splice(EACH_END, 1);
        }
      } else if (room > 0) kept.at(-1)!.onward.push(line);
    }
    if (recent.push(line) > END) recent.shift();
  }

  function text(): string {
    const last = end?.at(-1)?.number ?? count;
    const parts = length <= MAX_LENGTH
      ? [whole]
      : [(end ?? recent).toReversed(), ...passages.flatMap(fromBothEnds).map(nearestFirst)];
    const wanted = [...parts.flatMap((part) => fitting(part, SHARE)), ...parts.flat()];
    return joined(fitting(wanted.filter(({ number }) => number <= last), MAX_LENGTH));
  }

  return { add, markEnd: () => end = [...recent], text };
}

/** What a terminal would show last of a line that is drawn again and again. A long one loses its middle. */
function asShown(raw: string): string {
  const text = raw.slice(0, MAX_LINE_BYTES).split("\r").map(printable).findLast((part) => part.trim()) ?? "";
  if (text.length <= LINE.start + LINE.end) return text;
  return `${text.slice(0, LINE.start)} … ${text.slice(-LINE.end)}`.toWellFormed();
}

function nearestFirst({ onward, before }: Passage): Line[] {
  return Array.from({ length: AFTER }, (_, at) => [onward[at] ?? [], before[at] ?? []]).flat(2);
}

/** The first, the last, the second and so on. */
function fromBothEnds<T>(items: readonly T[]): T[] {
  return items.map((_, index) => items.at(index % 2 === 0 ? index / 2 : -(index + 1) / 2)!);
}

/** As many as there is room for, from lines in the order of their worth. */
function fitting(lines: readonly Line[], room: number): Line[] {
  return [...new Set(lines)].filter(({ text }) => (room -= text.length + 1) >= 0);
}

function joined(lines: Line[]): string {
  return lines.sort((a, b) => a.number - b.number)
    .map(({ number, text }, index) => number === (lines[index - 1]?.number ?? -1) + 1 ? text : `…\n${text}`)
    .join("\n").trimEnd();
}

/**
 * The lines of `log` that `earlier` lacks, if the two are mostly the same or name the same failed tests, as those of a
 * matrix's jobs do. Times and folders differ between any two runs, and do not count.
 */
export function differences(log: string, earlier: string): string[] | undefined {
  const essence = (line: string): string =>
    line.replace(/[\d.]+ ?m?s\b|duration_ms:? [\d.]+|(?<!\S)\S*[\\/]/g, "").trim();
  const known = new Set(earlier.split("\n").map(essence));
  const lines = log.split("\n").filter(essence);
  const novel = lines.filter((line) => !known.has(essence(line)));
  const namesFailure = (some: string[]): boolean => some.some((line) => signOf(line) === 0);
  return novel.length * 2 < lines.length || (namesFailure(lines) && !namesFailure(novel)) ? novel : undefined;
}

/** What differs between any two runs: times, durations, ids, addresses, and how many tests there are. */
const INCIDENTAL = anyOf({
  values: /\d{4}-\d\d-\d\d\S*|\d\d:\d\d:\S+|\b[\d.]{1,12} ?m?s(ec\w*)?\b|\b[\da-f][\da-f-]{6,}\b|\d[\d.]{3,}/,
  counts: /\b\d{1,3} (pass\w+|total|tests?)\b|\b(tests|pass|suites):? +\d+/,
});

/** The same for two logs of GitHub Actions that tell of the same failure: the last step's signs of one, and its end. */
export function gistOf(log: string): string {
  const lines = log.slice(Math.max(0, log.lastIndexOf("##[group]Run "))).split("\n")
    .filter((line) => /\w/.test(line) && !isUneventful(line));
  const telling = lines.filter((line, at) => at >= lines.length - BEFORE || signOf(line) >= 0);
  return telling.map((line) => line.replace(new RegExp(INCIDENTAL, "g"), "").trim()).join("\n");
}
