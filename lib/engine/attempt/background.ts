import { writersOf } from "../../core/backlog/approval.ts";
import { type Image, IMAGE_LIMITS, imagesIn, uploadId } from "../../core/backlog/attachments.ts";
import { roleMatters } from "../../core/backlog/policy.ts";
import { localNumbers } from "../../core/backlog/references.ts";
import { MAX_RELATED, referencesOf, textsOf } from "../../core/backlog/related.ts";
import type { Issue, Snapshot } from "../../core/backlog/snapshot.ts";
import { backgroundSection } from "../../core/wording/background.ts";
import type { Tools } from "../tools.ts";

/** A section of the brief, and the images that go before it. */
export interface Background {
  text: string;
  images: Image[];
}

/** Looks up an issue's epic, what it mentions and what it shows. For an issue with none of those, it asks nothing. */
export async function backgroundOf(
  { forge, settings }: Tools<"forge" | "settings">,
  snapshot: Snapshot,
  issue: Issue,
): Promise<Background> {
  const references = referencesOf(issue, snapshot, settings);
  const numbers = localNumbers(references).slice(0, MAX_RELATED);
  const shown = imagesIn(textsOf(issue, snapshot, settings).join("\n\n"));
  const ids = shown.flatMap((address) => uploadId(address) ?? []).slice(0, IMAGE_LIMITS.count);
  const [found, images] = await Promise.all([
    numbers.length > 0 ? forge.mentioned(numbers) : [],
    ids.length > 0 ? forge.images(issue.number, ids) : [],
  ]);
  for (const login of new Set(found.flatMap((item) => [...writersOf(item), ...item.comments.map((it) => it.author)]))) {
    if (roleMatters(login, snapshot)) snapshot.roles.set(login, await forge.roleOf(login));
  }
  const counts = { attached: images.length, leftOut: shown.length - images.length };
  return { images, text: backgroundSection(issue, { references, found, images: counts }, snapshot, settings) };
}
