import { posix } from "node:path";
import { fatal } from "../stop.ts";
import { codeSpan } from "../text/code_span.ts";
import { oneLine } from "../text/printable.ts";
import { shellLine } from "../text/shell.ts";
import { clip } from "../text/words.ts";
import { MAX, MAX_PROPOSALS, type Proposal, sameTitle, sections } from "./proposals.ts";
import { type Entry, outlineOf } from "./tasks.ts";

const MAX_TITLE = 120;
/** An item that is struck out, or that only points at an issue, asks for no new one. */
const SETTLED = /^~~.*~~\.?$|^(?:[\w.-]+\/[\w.-]+)?#\d+$|^https?:\/\/\S+\/(?:issues|pull)\/\d+$/;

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
      body: bodyOf(entry, path, epics.has(entry)),
      parent: parent && `line-${parent.line}`,
      blockedBy: [],
    };
  });
}

/** The heading that names the whole document makes no epic. */
function documentTitle(outline: readonly Entry[], path: string): Entry | undefined {
  const [first, ...others] = outline.filter(({ kind }) => kind === "heading");
  if (first !== outline[0] || others.some(({ above }) => !above)) return undefined;
  return others.length > 0 || sameTitle(first!.text).includes(sameTitle(posix.parse(path).name)) ? first : undefined;
}

/** The nearest open task or heading above each entry that GitHub lets it lie under. */
function parentsOf(outline: readonly Entry[], tasks: Set<Entry>, title?: Entry): Map<Entry, Entry | undefined> {
  const parents = new Map<Entry, Entry | undefined>();
  const levels = new Map<Entry | undefined, number>();
  for (const entry of outline) {
    const { above } = entry;
    const canHold = above &&
      (above.kind === "heading"
        ? above !== title && plainText(above.text)
        : tasks.has(above) && levels.get(above)! < MAX.levels);
    const parent = entry.kind === "heading" ? undefined : canHold ? above : above && parents.get(above);
    parents.set(entry, parent);
    levels.set(entry, (levels.get(parent) ?? 0) + 1);
  }
  return parents;
}

/** A repeated title says where it lies. Ticked items count too, so that ticking one changes no other's title. */
function titlesOf(outline: readonly Entry[]): Map<Entry, string> {
  const titles = new Map<Entry, string>();
  const uses = new Map<string, number>();
  const use = (title: string): number =>
    uses.set(sameTitle(title), (uses.get(sameTitle(title)) ?? 0) + 1).get(sameTitle(title))!;
  for (const entry of outline) {
    let title = clip(plainText(entry.text), MAX_TITLE);
    if (use(title) > 1) {
      const placed = title += entry.above ? ` (${clip(titles.get(entry.above)!, 60)})` : "";
      // The document may hold the numbered title as well.
      for (let times = use(placed); times > 1; times = use(title) > 1 ? use(placed) : 0) title = `${placed} ${times}`;
    }
    titles.set(entry, title);
  }
  return titles;
}

/** A title shows no Markdown but code. */
function plainText(markdown: string): string {
  const unmark = (text: string): string =>
    text.replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1").replace(/\*\*([^*]+)\*\*/g, "$1");
  return oneLine(markdown.slice(0, 1_000).split("`").map((part, index) => index % 2 ? part : unmark(part)).join("`"));
}

function bodyOf({ kind, text, details, line, above }: Entry, path: string, isEpic: boolean): string {
  const under = above ? `, under ${codeSpan(clip(plainText(above.text), MAX_TITLE))}` : "";
  const said = clip([text, details.join("\n")].filter(Boolean).join("\n\n"), MAX.body / 2);
  return sections({
    summary: kind === "heading" ? `The open tasks under "${said}".` : said,
    why: `${codeSpan(path)} lists ${kind === "heading" ? "them" : "it"} as not done.`,
    criteria: isEpic ? ["Every sub-issue is closed."] : [
      `This is done, with tests where it changes behaviour: ${clip(text, 1_000)}`,
    ],
    pointers: [`${codeSpan(`${path}:${line}`)}${under}`],
    outOfScope: "The document's other tasks.",
  });
}
