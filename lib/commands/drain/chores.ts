import { park } from "../../engine/attempt/conclude.ts";
import { workspaceOf } from "../../engine/attempt/workspaces.ts";
import type { Step } from "../../core/backlog/decide.ts";
import { AWAITING_ANSWER, hasLabel } from "../../core/backlog/labels.ts";
import { EPIC_FINISHED } from "../../core/backlog/markers.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import { styled } from "../../base/terminal.ts";
import { change } from "../../adapters/github/writes.ts";
import * as parks from "../../core/wording/parks.ts";
import { epicComment, redBaseComment } from "../../core/wording/posts.ts";
import type { Shift } from "../shift/shift.ts";
import { oneLine } from "../../base/text/printable.ts";

/** A step that runs no agent. */
export type Chore = Exclude<Step, { kind: "attempt" | "repair" }>;

export async function doChore(shift: Shift, snapshot: Snapshot, step: Chore): Promise<void> {
  const { client, repo, log, ledger, settings } = shift;
  const { issue } = step;
  switch (step.kind) {
    case "close":
      await change(client, repo, issue, {
        close: true,
        remove: [AWAITING_ANSWER, settings.reviewLabel].filter((name) => hasLabel(issue, name)),
      });
      ledger.note(issue, { kind: "merged", pull: step.pull });
      return log.say(`#${issue.number} closed, as ${step.reason}`);
    case "finish": {
      const hasSaid = snapshot.threads.get(issue.number)?.comments.some(({ author, body }) =>
        author === repo.viewer && body.includes(EPIC_FINISHED)
      );
      await change(client, repo, issue, {
        close: true,
        comment: hasSaid ? undefined : epicComment(issue.children.total),
      });
      ledger.note(issue, { kind: "finished" });
      log.say([`#${issue.number} ${oneLine(issue.title)}: `, styled("green", "closed"), `, as ${step.reason}`]);
      return await shift.notify({ event: "epic-done", issue: issue.number, reason: step.reason });
    }
    case "park": {
      const { cause } = step;
      if (cause.kind !== "orphaned") ledger.of(issue).pull = cause.pull;
      await park(
        shift,
        issue,
        cause.kind === "spent"
          ? parks.repairsSpent(cause.pull, cause.trouble, settings.retries)
          : parks[cause.kind](cause.pull),
        { workspace: workspaceOf(shift, issue.number) },
      );
      return;
    }
    case "report_red_base": {
      const comment = redBaseComment(
        step.pull,
        step.failing,
        snapshot.pullDetails.get(step.pull.number)?.baseCommit,
        shift.secrets,
      );
      await change(client, repo, step.pull, { comment });
      log.warn(`#${issue.number} ${step.reason}: the base is red, so no repair is spent on it.`);
      return await shift.notify({ event: "stuck", issue: issue.number, reason: `${step.pull.base} is red` });
    }
  }
}
