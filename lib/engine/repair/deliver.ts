import { factsOf } from "../../core/attempt/facts.ts";
import type { Green } from "../../core/attempt/judge.ts";
import type { RepairReport } from "../../core/attempt/memo.ts";
import type { Loss, Outcome } from "../../core/attempt/outcome.ts";
import { pushedNote } from "../../core/attempt/repair_note.ts";
import { lastHandwork, pastRepairs } from "../../core/backlog/feedback.ts";
import type { Pull, Snapshot } from "../../core/backlog/snapshot.ts";
import type { Repair } from "../../core/backlog/steps.ts";
import { replacementBody } from "../../core/wording/posts.ts";
import { publish, type Published } from "../attempt/publish.ts";
import type { Work } from "../attempt/work.ts";
import type { Tools } from "../tools.ts";
import { reportRepair } from "./report.ts";

type DeliveryTools = Tools<"forge" | "git" | "settings" | "secrets">;
type Overtaken = Extract<Outcome, { kind: "overtaken" }>;
type Delivered = Extract<Outcome, { kind: "repaired" }> | Overtaken | Extract<Published, { kind: "park" }>;

/** Pushes a green repair, and tells its pull request. One that went down with the branch under it is replaced. */
export function deliverRepair(
  tools: DeliveryTools,
  snapshot: Snapshot,
  step: Repair,
  work: Work,
  green: Green,
): Promise<Delivered> {
  return (step.pull.state === "open" ? update : replace)(tools, snapshot, step, work, green);
}

async function update(
  tools: DeliveryTools,
  snapshot: Snapshot,
  step: Repair,
  work: Work,
  green: Green,
): Promise<Delivered> {
  const { forge } = tools;
  const { pull } = step;
  const { viewer } = snapshot.repo;
  if ((await forge.findOpenPull(pull.branch))?.number !== pull.number) {
    return { kind: "overtaken", lost: lostBy("ending", work, pull) };
  }
  if (green.draft && !pull.draft) await forge.makeDraft(pull);

  const detail = snapshot.pullDetails.get(pull.number);
  const report: RepairReport = {
    pull: pull.number,
    head: green.head,
    from: work.base.commit,
    draft: green.draft,
    note: {
      ...pushedNote(step, work, tools.settings.retries),
      summary: green.verdict?.summary,
      since: detail && lastHandwork(pull, detail, viewer),
    },
    facts: factsOf(work, snapshot, tools.settings),
  };
  work.workspace.memorize({ untold: report });
  const sent = await pushOver(tools, pull, work, pull.head);
  if (sent.kind !== "pushed") return sent;

  // A restack may find that only the description was left to do.
  const hasComment = detail !== undefined && pastRepairs(detail, viewer).some(({ to }) => to === sent.commit);
  const current = await reportRepair(tools, pull, report, { ...sent, hasComment });
  return repaired(work, { ...current ?? pull, head: sent.commit }, green);
}

async function replace(
  tools: DeliveryTools,
  snapshot: Snapshot,
  step: Repair,
  work: Work,
  green: Green,
): Promise<Delivered> {
  const { issue, pull } = step;
  const sent = await pushOver(tools, pull, work, snapshot.threads.get(issue.number)?.tip);
  if (sent.kind !== "pushed") return sent;

  const facts = { ...factsOf(work, snapshot, tools.settings), commit: sent.commit, flags: sent.flags };
  const replacement = await tools.forge.openPull({
    branch: pull.branch,
    base: work.base.name,
    title: pull.title,
    body: replacementBody(pull, green.draft, facts, tools.secrets),
    draft: pull.draft || green.draft !== undefined,
    after: pull.number,
  });
  return repaired(work, { ...replacement, head: sent.commit }, green);
}

/** Pushes the work if the branch still has this tip. A tip that is neither the old head nor the new is kept. */
async function pushOver(
  tools: DeliveryTools,
  pull: Pull,
  work: Work,
  tip: string | undefined,
): Promise<Published | Overtaken> {
  const { workspace, head, base } = work;
  const sent = await publish(tools, {
    workspace,
    head,
    from: base.commit,
    expected: tip,
    published: [pull.head],
    keepOldTip: tip !== pull.head && tip !== head,
  });
  return sent.kind === "overtaken" ? { ...sent, lost: lostBy("push", work, pull) } : sent;
}

function lostBy(to: "push" | "ending", { workspace }: Work, { branch, number }: Pull): Loss {
  return { to, branch, pull: number, workspace: workspace.path };
}

function repaired({ workspace }: Work, pull: Pull, { proven }: Green): Delivered {
  workspace.memorize({ claim: undefined, untold: undefined });
  return { kind: "repaired", pull, proven };
}
