/** The repository's pull request template, filled with what the agent wrote. */
import { paragraphs } from "../../base/text/paragraphs.ts";
import { fenced } from "../trust/markdown.ts";
import { visibleText } from "../trust/visible.ts";

const MAX_TEMPLATE = 10_000;
const HEADING = /^ {0,3}(?:#{1,6} +(.+)|\*\*([^*]+)\*\*:?) *$/;
const FENCE = /^\s*(?:```|~~~)/;
const BOX = /^([\s>]*(?:[-*+]|\d{1,9}[.)])\s+)\[([ x])\](.*)$/i;
const TAKES_SUMMARY = /summary|description|what|overview|changes?\b/i;
/** Its boxes say what kind of change it is, which claims no check. */
const CLASSIFIES = /\b(?:types?|kinds?|category)\b/i;
/** The one claim that the gate checks. Any more words, and the box may ask for more. */
const TESTS_PASS =
  /^\W*(?:(?:all|the|new and|existing|unit) )*tests? (?:suite )?(?:pass|passes|passed|are passing)(?: locally)?(?: with my changes)?\W*$/i;

interface Section {
  /** Empty for what stands before the first heading. */
  heading: string;
  lines: string[];
}

/** The template that GitHub would offer by itself. Among several to choose from, there is none. */
export function defaultTemplate(
  templates: readonly { filename: string | null; body: string | null }[],
): string | undefined {
  const chosen = templates.find(({ filename }) => /^pull_request_template(?:\.\w+)?$/i.test(filename ?? "")) ??
    (templates.length === 1 ? templates[0] : undefined);
  return chosen?.body?.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n").slice(0, MAX_TEMPLATE).trim() || undefined;
}

/** Its comments are the repository's own advice on filling it, so the agent sees them. */
export function templateSection(template: string): string {
  return paragraphs(
    "## The pull request template",
    "Write `summary` by filling this in, under its own headings. Leave its boxes unticked, except for the kind of change.",
    fenced(template),
  );
}

/** What may be ticked: that the tests pass, if polako has proven that, and what an earlier description had ticked. */
interface Checked {
  isProven?: boolean;
  before?: string;
}

/** The template's sections in their order, each with the summary's text for it, and then the summary's other sections. */
export function filled(template: string | undefined, summary: string, { isProven, before = "" }: Checked): string {
  if (!template) return summary;
  const [lead, ...written] = sectionsOf(summary);
  const blank = sectionsOf(visibleText(template));
  const unwritten = blank.filter(({ heading }) => !written.some((section) => section.heading === heading));
  const home = unwritten.find(({ heading }) => TAKES_SUMMARY.test(heading) && !CLASSIFIES.test(heading)) ?? blank[0]!;
  const sections = blank.map((section) => {
    const own = section === home ? lead : written.find(({ heading }) => heading === section.heading);
    if (!own) return section;
    const dropped = section.lines.filter((line) => BOX.test(line) && !summary.includes(BOX.exec(line)![3]!.trim()));
    const title = section === home && section.heading ? [section.lines[0]!, ""] : [];
    return { ...section, lines: [...title, ...own.lines, "", ...dropped] };
  });
  const ticked = before.split(/\r?\n/).map((line) => BOX.exec(line)).flatMap((box) =>
    box && box[2] !== " " ? box[3]!.trim() : []
  );
  const others = written.filter(({ heading }) => !blank.some((section) => section.heading === heading));
  return paragraphs(
    ...[...sections, ...others].map(({ heading, lines }) =>
      lines.map((line) =>
        line.replace(BOX, (_, start, mark, text) => {
          const isChecked = ticked.includes(text.trim()) ||
            (TESTS_PASS.test(text) ? isProven : mark !== " " && CLASSIFIES.test(heading));
          return `${start}[${isChecked ? "x" : " "}]${text}`;
        })
      ).join("\n").replace(/\n{3,}/g, "\n\n").trim()
    ),
  );
}

function sectionsOf(markdown: string): [Section, ...Section[]] {
  const sections: [Section, ...Section[]] = [{ heading: "", lines: [] }];
  let isFenced = false;
  for (const line of markdown.split(/\r?\n/)) {
    if (FENCE.test(line)) isFenced = !isFenced;
    const [, marked, bold] = (isFenced ? null : HEADING.exec(line)) ?? [];
    const heading = (marked ?? bold)?.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim();
    if (heading) sections.push({ heading, lines: [] });
    sections.at(-1)!.lines.push(line);
  }
  return sections;
}
