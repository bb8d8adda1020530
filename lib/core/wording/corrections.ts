import type { Pull } from "../backlog/snapshot.ts";
import { DRAFT_TITLE } from "../backlog/tend.ts";
import type { Verdict } from "../runs/verdict.ts";
import { postable, postableTitle, type Secrets } from "../trust/outgoing.ts";
import { filled } from "./template.ts";

/** A repair's new words for its pull request, ready to post. */
export interface Correction {
  title?: string;
  /** What lies between the proof and the facts. */
  story?: string;
}

export function correctionOf(
  verdict: Verdict | undefined,
  { title, body }: Pull,
  template: string | undefined,
  secrets: Secrets,
): Correction {
  const { newTitle, newDescription } = verdict ?? {};
  const mark = title.startsWith(DRAFT_TITLE) ? DRAFT_TITLE : "";
  return {
    title: newTitle ? mark + postableTitle(newTitle.replace(DRAFT_TITLE, ""), secrets) : undefined,
    story: newDescription ? postable(filled(template, newDescription, { before: body }), secrets) : undefined,
  };
}

/** What of a correction still applies: a person's edit since the agent read the pull request wins. */
export function stillWanted({ title, story }: Correction, read: Pull, now: Pull): Correction {
  return { title: read.title === now.title ? title : undefined, story: read.body === now.body ? story : undefined };
}
