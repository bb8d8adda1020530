import { posix } from "node:path";
import { fatal } from "../../base/stop.ts";
import { codeSpan } from "../../base/text/code_span.ts";
import { anyOf } from "../../base/text/pattern.ts";
import { oneLine } from "../../base/text/printable.ts";
import { shellLine } from "../../base/text/shell.ts";
import { clip } from "../../base/text/words.ts";
import { foldedTitle, MAX, MAX_PROPOSALS, type Proposal, proposalBody } from "./proposals.ts";
import { type Entry, outlineOf } from "./outline.ts";

const MAX_TITLE = 120;
/** An item that is struck out, or that only points at an issue, asks for no new one. */
const SETTLED = anyOf({
  struckOut: /^~~.*~~\.?$/,
  reference: /^(?:[\w.-]+\/[\w.-]+)?#\d+$/,
  address: /^https?:\/\/\S+\/(?:issues|pull)\/\d+$/,
});

/** A document's unchecked tasks. The heading above one is its epic, and so is an unchecked task that it is nested in. */
export function roadmapProposals(document: string, path: string): Proposal[] {
  const outline = outlineOf(document);
  if (outline.every(({ kind }) => kind === "heading")) {
    throw fatal(
      `${path} has no task-list items, such as "- [ ] Add login", so nothing was filed.\n` +
        `For a document of prose, have the model break it down: ${shellLine(["polako", "plan", path])}`,
    );
  }
  const tasks = outline.filter(({ kind, text }) => kind === "task" && plainText(text) && !SETTLED.test(text));
  if (tasks.length > MAX_PROPOSALS) throw fatal(`${path} has over ${MAX_PROPOSALS} open tasks.\nSplit it.`);
  const parents = parentsOf(outline, new Set(tasks), documentTitle(outline, path));
  const wanted = new Set(tasks.flatMap((task) => [task, parents.get(task)]));
  const epics = new Set(tasks.map((task) => parents.get(task)));
  const titles = titlesOf(outline);
  return outline.filter((entry) => wanted.has(entry)).map((entry) => {
    if (entry.text.includes("\ufffd")) {
      throw fatal(`${path}:${entry.line} is not UTF-8.\nSave it as UTF-8, and push it.`);
    }
    const parent = parents.get(entry);
    return {
      id: `line-${entry.line}`,
      title: titles.get(entry)!,
      body: bodyOf(entry, { path, isEpic: epics.has(entry) }),
      parent: parent && `line-${parent.line}`,
      blockedBy: [],
    };
  });
}

/** The heading that names the whole document makes no epic. */
function documentTitle(outline: readonly Entry[], path: string): Entry | undefined {
  const [first, ...others] = outline.filter(({ kind }) => kind === "heading");
  if (first !== outline[0] || others.some(({ above }) => !above)) return undefined;
  return others.length > 0 || foldedTitle(first!.text).includes(foldedTitle(posix.parse(path).name))
    ? first
    : undefined;
}

/** The nearest open task or heading above each entry that GitHub lets it lie under. */
function parentsOf(outline: readonly Entry[], tasks: Set<Entry>, title?: Entry): Map<Entry, Entry | undefined> {
  const parents = new Map<Entry, Entry | undefined>();
  const levels = new Map<Entry | undefined, number>();
  const canHold = (entry: Entry): boolean => {
    if (entry.kind === "heading") return entry !== title && plainText(entry.text) !== "";
    return tasks.has(entry) && levels.get(entry)! < MAX.levels;
  };
  for (const entry of outline) {
    const { kind, above } = entry;
    let parent: Entry | undefined;
    if (kind !== "heading" && above) parent = canHold(above) ? above : parents.get(above);
    parents.set(entry, parent);
    levels.set(entry, (levels.get(parent) ?? 0) + 1);
  }
  return parents;
}

/** A repeated title says where it lies. Ticked items count too, so that ticking one changes no other's title. */
function titlesOf(outline: readonly Entry[]): Map<Entry, string> {
  const titles = new Map<Entry, string>();
  const uses = new Map<string, number>();
  /** Counts one more use of a title, and returns how many it has had. */
  const use = (title: string): number => {
    const key = foldedTitle(title);
    const times = (uses.get(key) ?? 0) + 1;
    uses.set(key, times);
    return times;
  };
  const numbered = (title: string): string => {
    while (true) {
      const times = use(title);
      if (times === 1) return title;
      // The document may hold the numbered title as well.
      if (use(`${title} ${times}`) === 1) return `${title} ${times}`;
    }
  };
  for (const entry of outline) {
    const title = clip(plainText(entry.text), MAX_TITLE);
    const place = entry.above ? ` (${clip(titles.get(entry.above)!, 60)})` : "";
    titles.set(entry, use(title) === 1 ? title : numbered(title + place));
  }
  return titles;
}

/** A title shows no Markdown but code. */
function plainText(markdown: string): string {
  const unmark = (text: string): string =>
    text.replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1").replace(/\*\*([^*]+)\*\*/g, "$1");
  // Every second part lies between backticks.
  const parts = markdown.slice(0, 1_000).split("`");
  return oneLine(parts.map((part, index) => index % 2 ? part : unmark(part)).join("`"));
}

function bodyOf(
  { kind, text, details, line, above }: Entry,
  { path, isEpic }: { path: string; isEpic: boolean },
): string {
  const under = above ? `, under ${codeSpan(clip(plainText(above.text), MAX_TITLE))}` : "";
  const said = clip([text, details.join("\n")].filter(Boolean).join("\n\n"), MAX.body / 2);
  return proposalBody({
    summary: kind === "heading" ? `The open tasks under "${said}".` : said,
    why: `${codeSpan(path)} lists ${kind === "heading" ? "them" : "it"} as not done.`,
    criteria: isEpic ? ["Every sub-issue is closed."] : [
      `This is done, with tests where it changes behaviour: ${clip(text, 1_000)}`,
    ],
    pointers: [`${codeSpan(`${path}:${line}`)}${under}`],
    outOfScope: "The document's other tasks.",
  });
}
