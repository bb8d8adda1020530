import { slug } from "../../core/address.ts";
import { relatedTo } from "../../core/backlog/scope.ts";
import type { Scope, Snapshot } from "../../core/backlog/snapshot.ts";
import type { Client } from "./client.ts";
import { issueFields, type RawIssue, toIssue } from "./fields.ts";

/** Sub-issues nest eight deep. What lies further from a listed issue bears on no decision about it. */
const MAX_STEPS = 9;

/** Adds the open issues that those of a narrowed list turn on, and `more`, each looked up by its number. */
export async function readRelated(
  client: Client,
  snapshot: Snapshot,
  scope: Scope,
  { more, isOpenPull }: { more: readonly number[]; isOpenPull(number: number): boolean },
): Promise<void> {
  const { repo, issues } = snapshot;
  const where = `owner: ${JSON.stringify(repo.owner)}, name: ${JSON.stringify(repo.name)}`;
  const asked = new Set<number>();
  for (let step = 0; step < MAX_STEPS; step++) {
    const left = [...new Set([...more, ...relatedTo(snapshot, scope)]).difference(asked)];
    while (left.length > 0) {
      let some: number[] = [];
      const { data } = await client.queryPartly<{ repository: Record<string, RawIssue | null> }>((most) => {
        some = left.slice(0, most);
        const parts = some.map((number) => `issue${number}: issue(number: ${number}) { ...Listed }`);
        return `query Related { repository(${where}) { ${parts.join(" ")} } }
          fragment Listed on Issue { ${issueFields(repo.has)} }`;
      });
      for (const number of left.splice(0, some.length)) {
        const raw = data.repository[`issue${number}`];
        if (raw?.state === "OPEN") issues.set(number, toIssue(raw, slug(repo), isOpenPull));
        asked.add(number);
      }
    }
  }
}
