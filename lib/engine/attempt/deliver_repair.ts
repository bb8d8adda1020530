import { lastHandwork, pastRepairs } from "../../core/backlog/feedback.ts";
import type { Pull, Snapshot } from "../../core/backlog/snapshot.ts";
import { styled } from "../../base/terminal.ts";
import { findOpenPull, makeDraft, openPull } from "../../adapters/github/write_pulls.ts";
import { replacementBody } from "../../core/wording/posts.ts";
import type { Outcome } from "../../commands/shift/ledger.ts";
import type { Shift } from "../../commands/shift/shift.ts";
import { shortSha } from "../../base/text/words.ts";
import type { Green } from "./attempt.ts";
import { factsOf } from "./facts.ts";
import { memorize } from "./memo.ts";
import { publish, type Published } from "./publish.ts";
import type { Repair } from "./repair.ts";
import { pushedNote } from "./repair_note.ts";
import { tellRepair, type Untold } from "./tell_repair.ts";
import type { Work } from "./work.ts";

type Delivered = Extract<Outcome, { kind: "repaired" }> | Exclude<Published, { kind: "pushed" }>;

/** Pushes a green repair, and tells its pull request. One that went down with the branch under it is replaced. */
export function deliverRepair(
  shift: Shift,
  snapshot: Snapshot,
  step: Repair,
  work: Work,
  green: Green,
): Promise<Delivered> {
  return (step.pull.state === "open" ? update : replace)(shift, snapshot, step, work, green);
}

async function update(shift: Shift, snapshot: Snapshot, step: Repair, work: Work, green: Green): Promise<Delivered> {
  const { client, repo } = shift;
  const { issue, pull } = step;
  if ((await findOpenPull(client, repo, pull.branch))?.number !== pull.number) {
    shift.log.warn(`#${issue.number} #${pull.number} was merged or closed meanwhile. This repair was not pushed.`);
    return { kind: "overtaken" };
  }
  if (green.draft && !pull.draft) await makeDraft(client, pull);

  const detail = snapshot.pullDetails.get(pull.number);
  const untold: Untold = {
    pull: pull.number,
    head: green.head,
    from: work.base.commit,
    draft: green.draft,
    note: {
      ...pushedNote(step, work, shift.settings.retries),
      summary: green.verdict?.summary,
      since: detail && lastHandwork(pull, detail, repo.viewer),
    },
    facts: factsOf(work, snapshot, shift.policy),
  };
  memorize(work.workspace, { untold });
  const sent = await pushOver(shift, pull, work, pull.head);
  if (sent.kind !== "pushed") return sent;

  // A restack may find that only the description was left to do.
  const hasComment = detail !== undefined && pastRepairs(detail, repo.viewer).some(({ to }) => to === sent.commit);
  const current = await tellRepair(shift, pull, untold, { ...sent, hasComment });
  return repaired(shift, work, { ...current ?? pull, head: sent.commit }, green);
}

async function replace(shift: Shift, snapshot: Snapshot, step: Repair, work: Work, green: Green): Promise<Delivered> {
  const { issue, pull } = step;
  const sent = await pushOver(shift, pull, work, snapshot.threads.get(issue.number)?.tip);
  if (sent.kind !== "pushed") return sent;

  const facts = { ...factsOf(work, snapshot, shift.policy), commit: sent.commit, flags: sent.flags };
  const replacement = await openPull(shift.client, shift.repo, {
    branch: pull.branch,
    base: work.base.name,
    title: pull.title,
    body: replacementBody(pull, green.draft, facts, shift.secrets),
    draft: pull.draft || green.draft !== undefined,
    after: pull.number,
  });
  shift.observer.expect(replacement);
  return repaired(shift, work, { ...replacement, head: sent.commit }, green);
}

/** Pushes the work if the branch still has this tip. A tip that is neither the old head nor the new is kept. */
async function pushOver(shift: Shift, pull: Pull, work: Work, tip: string | undefined): Promise<Published> {
  const { issue, workspace, head, base } = work;
  const sent = await publish(shift, {
    workspace,
    head,
    from: base.commit,
    expected: tip,
    published: [pull.head],
    keepOldTip: tip !== pull.head && tip !== head,
  });
  if (sent.kind === "overtaken") {
    shift.log.warn(
      `#${issue.number} someone pushed to ${pull.branch} meanwhile. Theirs stands; this repair was not pushed.`,
    );
  }
  return sent;
}

function repaired({ log }: Shift, { issue, workspace }: Work, pull: Pull, { proven }: Green): Delivered {
  memorize(workspace, { claim: undefined, untold: undefined });
  log.say([`#${issue.number} `, styled("green", "pushed"), ` ${shortSha(pull.head)} to ${pull.url}`]);
  return { kind: "repaired", pull, proven };
}
