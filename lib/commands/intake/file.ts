import { isBot } from "../../core/backlog/policy.ts";
import { roleFinder } from "../../adapters/github/roles.ts";
import { fatal, messageOf, Stop } from "../../base/stop.ts";
import { numbers } from "../../base/text/words.ts";
import { approvedAmong } from "./approved.ts";
import { fitToPost, issueBody } from "./body.ts";
import { type Existing, listIssues } from "./existing.ts";
import { candidatesFor, firstOpen, isLinkable, statusOf, type Step, stepsFor } from "./missing.ts";
import type { Proposal } from "./proposals.ts";
import { checkProposals } from "./proposals_check.ts";
import type { Repository } from "./repository.ts";
import { addBlocker, blockersOf, createIssue } from "./writes.ts";

export interface Filing {
  /** What the proposals came from, such as a document's path. Epics of different sources are never the same. */
  source: string;
  footer: string;
  maxIssues: number;
  /** The proposals are ranked and have no links, so those past `maxIssues` are left out instead of refused. */
  ranked?: boolean;
  dryRun?: boolean;
  onFiled?(filed: Filed): void;
}

/** What became of a proposal. */
export interface Filed extends Proposal {
  /** `proposed`, `open` and `closed` were already there. */
  status: "new" | "proposed" | "open" | "closed" | "skipped";
  /** Undefined when it was skipped, and for a new one in a dry run. */
  number?: number;
  isEpic: boolean;
  /** Why it was skipped, or which of its links could not be made. */
  notes: string[];
}

/** Files what is missing of a set. Everything is checked before the first write, and it may be killed anywhere. */
export async function fileProposals(
  repository: Repository,
  drafted: readonly Proposal[],
  filing: Filing,
): Promise<Filed[]> {
  const steps = await checkedSteps(repository, drafted.map((proposal) => fitToPost(proposal)), filing);
  const issues = new Map<string | undefined, Existing>();
  const results: Filed[] = [];
  try {
    for (const step of steps) {
      results.push(await take(step, repository, filing, issues));
      filing.onFiled?.(results.at(-1)!);
    }
  } catch (error) {
    const made = steps.filter(({ kind }) => kind === "create")
      .flatMap(({ proposal }) => issues.get(proposal.id)?.number ?? []);
    if (!(error instanceof Stop) || made.length === 0) throw error;
    const rest = `Filed so far: ${numbers(made)}. Filing again adds only what is missing.`;
    throw new Stop(error.exitCode, `${messageOf(error)}\n${rest}`, { cause: error });
  }
  return results;
}

async function checkedSteps(repository: Repository, proposals: readonly Proposal[], filing: Filing): Promise<Step[]> {
  checkProposals(proposals);
  if (proposals.length === 0) return [];
  if (repository.obstacle && !filing.dryRun) throw fatal(repository.obstacle);
  const trusted = await trustedCandidates(repository, proposals);
  const steps = stepsFor(proposals, trusted, { source: filing.source, subIssues: repository.has.subIssues });
  if (filing.ranked) return firstOpen(steps, filing.maxIssues);
  const wanted = steps.filter(({ kind }) => kind === "create").length;
  if (wanted <= filing.maxIssues) return steps;
  throw fatal(
    `That would be ${wanted} new issues, epics included, and --max-issues is ${filing.maxIssues}. Nothing was filed.\n` +
      `Pass --max-issues ${wanted} to file them all, with --dry-run to look first.`,
  );
}

/** A stranger's unapproved issue must not keep a proposal out by its title. Only a maintainer can install a bot. */
async function trustedCandidates(repository: Repository, proposals: readonly Proposal[]): Promise<Existing[]> {
  const candidates = candidatesFor(proposals, await listIssues(repository));
  const roleOf = roleFinder(repository.client, repository.address);
  const [trusted, outsiders]: [Existing[], Existing[]] = [[], []];
  for (const issue of new Set([...candidates.values()].flat())) {
    const { login, isViewer } = issue.author;
    (isViewer || isBot(login) || await roleOf(login) === "write" ? trusted : outsiders).push(issue);
  }
  return [...trusted, ...await approvedAmong(repository, roleOf, outsiders)];
}

/** `issues` holds the issue of each proposal so far. The order of the steps puts a parent or blocker there first. */
async function take(
  step: Step,
  repository: Repository,
  filing: Filing,
  issues: Map<string | undefined, Existing>,
): Promise<Filed> {
  const { proposal, isEpic } = step;
  if (step.kind === "skip") return { ...proposal, isEpic, status: "skipped", notes: [step.why] };
  const blockers = proposal.blockedBy.flatMap((id) => issues.get(id) ?? []).filter(({ isOpen }) => isOpen);
  const links = repository.has.dependencies ? blockers.filter(isLinkable) : [];
  const link = async (issue: Existing, present: readonly string[]): Promise<void> => {
    for (const blocker of links) if (!present.includes(blocker.id)) await addBlocker(repository, issue, blocker);
  };
  if (step.kind === "there") {
    const { issue } = step;
    issues.set(proposal.id, issue);
    if (!filing.dryRun && isLinkable(issue) && links.length > 0) await link(issue, await blockersOf(repository, issue));
    return { ...proposal, isEpic, status: statusOf(issue), number: issue.number, notes: [] };
  }

  const epic = issues.get(proposal.parent);
  const parent = epic && repository.has.subIssues && isLinkable(epic) ? epic : undefined;
  const body = issueBody(proposal, { ...filing, isEpic, dependsOn: blockers.map(({ number }) => number) });
  const unlinked = blockers.filter((blocker) => !links.includes(blocker));
  const notes = unlinked.map(({ number }) => `not linked to its blocker #${number}`);
  if (epic && !parent) notes.unshift(`not linked to its epic #${epic.number}`);
  if (filing.dryRun) return { ...proposal, body, isEpic, status: "new", notes };
  const issue = await createIssue(repository, { title: proposal.title, body }, parent);
  issues.set(proposal.id, issue);
  await link(issue, []);
  return { ...proposal, body, isEpic, status: "new", number: issue.number, notes };
}
