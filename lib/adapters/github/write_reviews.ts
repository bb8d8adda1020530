/** The writes that a review takes: asking for it, and answering in its threads. */
import type { Pull } from "../../core/backlog/snapshot.ts";
import type { ThreadReply } from "../../core/wording/replies.ts";
import type { Introduction } from "../../engine/ports/forge.ts";
import { type Client, Refusal } from "./client.ts";
import { nodesOf, type Page } from "./fields.ts";
import { reasonOf } from "./reply.ts";
import type { Repo } from "./writes.ts";

/** GitHub gives a request ten seconds. */
const REPLIES_AT_ONCE = 8;
const NOTHING = "{ clientMutationId }";

/** Labels a pull request and asks for its reviews, in one request. Returns what GitHub refused, if anything. */
export async function introduce(
  client: Client,
  repo: Repo,
  pull: Pull,
  { labels, reviewers }: Introduction,
): Promise<string | undefined> {
  const labelIds = labels.flatMap((name) => repo.labels.get(name.toLowerCase()) ?? []);
  // One reviewer who cannot be asked would fail a request for all of them.
  const steps = reviewers.map((name, index) =>
    `reviewer${index}: requestReviewsByLogin(input: { pullRequestId: $id, union: true, ` +
    `${name.includes("/") ? "teamSlugs" : "userLogins"}: ${JSON.stringify([name])} }) ${NOTHING}`
  );
  if (labelIds.length > 0) {
    steps.unshift(
      `addLabelsToLabelable(input: { labelableId: $id, labelIds: ${JSON.stringify(labelIds)} }) ${NOTHING}`,
    );
  }
  if (steps.length === 0) return undefined;
  return await client.mutate(`mutation Introduce($id: ID!) { ${steps.join(" ")} }`, { id: pull.id }).then(
    () => undefined,
    (error) => error instanceof Refusal ? reasonOf(error.reply) : Promise.reject(error),
  );
}

/** Posts the replies that their threads do not have yet, so that a kill or a lost answer repeats none. */
export async function replyInThreads(client: Client, replies: readonly ThreadReply[]): Promise<true> {
  const missing = replies.length > 0 ? await unsent(client, replies) : [];
  while (missing.length > 0) {
    const some = missing.splice(0, REPLIES_AT_ONCE);
    const steps = some.map(({ thread }, index) =>
      `reply${index}: addPullRequestReviewThreadReply(input: ` +
      `{ pullRequestReviewThreadId: ${JSON.stringify(thread)}, body: $body${index} }) ${NOTHING}`
    );
    await client.mutate(
      `mutation Reply(${some.map((_, index) => `$body${index}: String!`).join(", ")}) { ${steps.join(" ")} }`,
      Object.fromEntries(some.map(({ body }, index) => [`body${index}`, body])),
      () => replyInThreads(client, some),
      // A thread may have been deleted or locked meanwhile. The summary on the pull request follows all the same.
    ).catch((error) => error instanceof Refusal || Promise.reject(error));
  }
  return true;
}

async function unsent(client: Client, replies: readonly ThreadReply[]): Promise<ThreadReply[]> {
  const threads = replies.map(({ thread }, index) =>
    `thread${index}: node(id: ${JSON.stringify(thread)}) ` +
    "{ ... on PullRequestReviewThread { comments(last: 10) { nodes { body viewerDidAuthor } } } }"
  );
  type Answer = Record<string, { comments: Page<{ body: string; viewerDidAuthor: boolean }> } | null>;
  const { data } = await client.queryPartly<Answer>(`query Replies { ${threads.join(" ")} }`);
  return replies.filter(({ marker }, index) => {
    const thread = data[`thread${index}`];
    return thread &&
      !nodesOf(thread.comments).some(({ body, viewerDidAuthor }) => viewerDidAuthor && body.includes(marker));
  });
}
