import { hasLabel, PROPOSED } from "../../core/backlog/labels.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import type { Existing } from "../intake/existing.ts";
import { planOf } from "../intake/footer.ts";

/** The closed issues that were read, newest first. */
export interface Closed {
  issues: Pick<Existing, "number" | "doc" | "isDeclined">[];
  isAll: boolean;
}

/** A document and the issues whose footer names it. */
export interface Plan {
  doc: string;
  state: "proposed" | "active" | "done";
  /** Declined issues are no part of the total. */
  total: number;
  done: number;
  proposed: number;
  declined: number;
  open: number[];
  /** False when older closed issues, or open ones without a label, were not read. */
  isExact: boolean;
}

export function plansOf({ issues, repo, scope }: Snapshot, closed: Closed): Plan[] {
  const open = Map.groupBy(issues.values(), (issue) => planOf(issue, repo.viewer));
  const ended = Map.groupBy(closed.issues, ({ doc }) => doc);
  const docs = [...new Set([...open.keys(), ...ended.keys()])].filter((doc) => doc !== undefined);
  return docs.map((doc): Plan => {
    const [left, over] = [open.get(doc) ?? [], ended.get(doc) ?? []];
    const done = over.filter(({ isDeclined }) => !isDeclined).length;
    const proposed = left.filter((issue) => hasLabel(issue, PROPOSED)).length;
    return {
      doc,
      state: stateOf(left.length, done, proposed),
      total: done + left.length,
      done,
      proposed,
      declined: over.length - done,
      open: left.map(({ number }) => number),
      isExact: closed.isAll && !scope,
    };
  }).filter(({ total }) => total > 0);
}

function stateOf(open: number, done: number, proposed: number): Plan["state"] {
  if (open === 0) return "done";
  return done === 0 && proposed === open ? "proposed" : "active";
}
