import { type Line, styled, table } from "../../base/terminal.ts";
import { count } from "../../base/text/words.ts";
import { PROPOSED } from "../../core/backlog/labels.ts";
import { approveCommand } from "../../report/approve.ts";
import type { Filed } from "./file.ts";

/** What the filing stage reports, and what `--json` prints. */
export interface Outcome {
  repo: string;
  dryRun: boolean;
  proposals: Filed[];
  /** The command that approves all that still waits. */
  approve?: string;
}

const STATUS = {
  new: "",
  proposed: "already proposed",
  open: "already open",
  closed: "closed, so not proposed again",
  skipped: "left out",
};

export function outcomeOf(repo: string, dryRun: boolean, proposals: Filed[]): Outcome {
  const waiting = proposals.filter(({ status }) => status === "new" || status === "proposed")
    .flatMap(({ number }) => number ?? []);
  const approve = waiting.length > 0 && !dryRun ? approveCommand(repo, waiting) : undefined;
  return { repo, dryRun, proposals, approve };
}

export function describeOutcome({ repo, dryRun, proposals, approve }: Outcome): Line[] {
  if (proposals.length === 0) return [`Nothing to propose for ${repo}.`];
  const fresh = proposals.filter(({ status }) => status === "new");
  const byId = new Map(proposals.map((filed) => [filed.id, filed]));
  const rows = proposals.map((filed) => {
    const remarks = remarksOn(filed, byId);
    const unnumbered = filed.status === "new" ? "new" : "-";
    return [filed.number ? `#${filed.number}` : unnumbered, filed.title, ...(remarks ? [styled("dim", remarks)] : [])];
  });
  const headline = fresh.length === 0
    ? `Nothing new to file in ${repo}.`
    : `${dryRun ? "Would file" : "Filed"} ${count(fresh.length, "issue")} in ${repo}, labelled ${PROPOSED}.`;
  return [
    ...(dryRun ? fresh.flatMap(({ title, body }) => [styled("bold", `# ${title}`), "", body, ""]) : []),
    styled("bold", headline),
    ...table(rows),
    ...(approve ? ["", "Read them, close those that you do not want, and approve the rest:", `  ${approve}`] : []),
  ];
}

function remarksOn({ status, isEpic, parent, blockedBy, notes }: Filed, byId: ReadonlyMap<string, Filed>): string {
  const name = (id: string): string => {
    const { number, title } = byId.get(id)!;
    return number ? `#${number}` : `"${title}"`;
  };
  return [
    isEpic && "epic",
    STATUS[status],
    status === "new" && parent && byId.get(parent)!.status !== "skipped" && `in ${name(parent)}`,
    status === "new" && blockedBy.length > 0 && `after ${blockedBy.map(name).join(", ")}`,
    ...notes,
  ].filter(Boolean).join("; ");
}
