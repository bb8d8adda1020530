/** What would make a proposal buy a wrong pull request: nothing to settle it by, or pointers that lead nowhere. */
import { lines, paragraphs } from "../../base/text/paragraphs.ts";
import { listed } from "../../core/proof/finding.ts";
import { fenced } from "../../core/trust/markdown.ts";
import type { Proposal } from "./proposals.ts";

/** Says which of these paths the repository has. */
export type FindPaths = (paths: readonly string[]) => Promise<ReadonlySet<string>>;

const MAX_PATHS = 300;
const HEADING = /^(?=#+ |\*\*[^*\n]+\*\*:?\r?$)/m;
const CRITERIA = /^\W*(?:acceptance|criteria|done when)[^\n]*\n[^]*\w/i;
const TASK = /^\s*[-*+] \[[ xX]\] +\S/m;
const WORD = /[\w@.+:/[\]-]+/g;
const PATH = /^(?:\.\/)?((?:[\w@.+[\]-]+\/)*[\w.+[\]-]+\.[a-z]\w{0,9})(:\d+(?:-\d+)?)?[.:]?$/;
/** Without a folder, only these endings tell a file from a symbol such as `user.name`. */
const FILE_NAME = /^(?![A-Z]\w+\.js$).*\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|cpp|sh|md|ya?ml|toml)$/;
const IS_TO_BE_MADE = /\b(?:new|create[sd]?)\b/i;

/** The flaws of each proposal that has any, by its id. An epic holds no work, so it needs no criteria. */
export async function flawsOf(proposals: readonly Proposal[], findPaths: FindPaths): Promise<Map<string, string[]>> {
  const epics = new Set(proposals.map(({ parent }) => parent));
  const pointers = proposals.map(({ body }) => pointersIn(body));
  // One proposal may point at what another makes.
  const toBeMade = new Set(pointers.flat().filter(({ isNew }) => isNew).map(({ path }) => path));
  const asked = [...new Set(pointers.flat().map(({ path }) => path)).difference(toBeMade)].slice(0, MAX_PATHS);
  const missing = new Set(asked).difference(asked.length > 0 ? await findPaths(asked) : new Set());
  return new Map(proposals.flatMap(({ id, body }, at) => {
    const lost = pointers[at]!.map(({ path }) => path).filter((path) => missing.has(path));
    const hasCriteria = TASK.test(body) || body.split(HEADING).some((section) => CRITERIA.test(section));
    const flaws = [
      ...hasCriteria || epics.has(id) ? [] : ["It has no acceptance criteria."],
      ...lost.length > 0 ? [`It points at files that do not exist: ${listed(lost, 10)}.`] : [],
    ];
    return flaws.length > 0 ? [[id, flaws]] : [];
  }));
}

/** The files under "Pointers", and any that is given with a line. Elsewhere a name may be of a file that is wanted. */
function pointersIn(body: string): { path: string; isNew: boolean }[] {
  return body.split(HEADING).flatMap((section) =>
    section.split(/\n(?! +[^\s*-])/).flatMap((item) =>
      (item.match(WORD) ?? []).flatMap((word) => {
        const [, path, line] = word.length < 300 && PATH.exec(word) || [];
        const isPointer = path && (line || /^\W*pointers/i.test(section)) &&
          (path.includes("/") || FILE_NAME.test(path));
        return isPointer ? [{ path, isNew: !line && IS_TO_BE_MADE.test(item) }] : [];
      })
    )
  );
}

/** For a second draft. The model that reads it has not seen the first. */
export function redraftBrief(proposals: readonly Proposal[], flaws: ReadonlyMap<string, string[]>): string {
  return paragraphs(
    "## To mend",
    "A first draft follows, and then what is wrong with it. Mend those proposals, or drop one that cannot be mended, and " +
      "return the whole list with the others as they are. Mark a file that is yet to be made as new.",
    fenced(JSON.stringify({ proposals })),
    fenced(lines(...[...flaws].map(([id, found]) => `${id}: ${found.join(" ")}`))),
  );
}

/** Whoever approves a proposal sees its flaws first. */
export function withWarning(proposal: Proposal, flaws: readonly string[] | undefined): Proposal {
  if (!flaws) return proposal;
  const summary = /^#+ /.test(proposal.body) ? proposal.body : `## Summary\n\n${proposal.body}`;
  return { ...proposal, body: paragraphs("## Mend this before you approve it", flaws.join(" "), summary) };
}
