/** What an agent's brief needs beyond the issue itself. */
import type { Address } from "../../core/address.ts";
import { type Image, IMAGE_LIMITS, imageOf, servedAt } from "../../core/backlog/attachments.ts";
import type { Mentioned } from "../../core/backlog/related.ts";
import type { Client } from "./client.ts";
import {
  AUTHORSHIP,
  COMMENT,
  eventsOf,
  loginOf,
  nodesOf,
  type Page,
  type RawComment,
  type RawIssue,
  toComment,
} from "./fields.ts";
import { ghStream } from "./gh.ts";
import { within } from "./read_details.ts";

type RawMentioned = RawIssue & { __typename: string; status: string; pullStatus: string; comments: Page<RawComment> };

/** In one request. A number that stands for nothing is left out. */
export async function readMentioned(client: Client, repo: Address, numbers: readonly number[]): Promise<Mentioned[]> {
  const fields = `number title body ${AUTHORSHIP} comments(last: 20) { nodes { ${COMMENT} } }`;
  const items = numbers.map((number) =>
    `item${number}: issueOrPullRequest(number: ${number}) { __typename
      ... on Issue { status: state ${fields} } ... on PullRequest { pullStatus: state ${fields} } }`
  );
  const { data } = await client.queryPartly<{ all: Record<string, RawMentioned | null> | null }>(
    `query Mentioned { ${within(repo, items.join("\n"))("all")} }`,
  );
  return Object.values(data.all ?? {}).filter((raw) => raw !== null).map((raw) => ({
    number: raw.number,
    kind: raw.__typename === "Issue" ? "issue" : "pull request",
    state: (raw.status ?? raw.pullStatus).toLowerCase(),
    title: raw.title,
    body: raw.body,
    author: loginOf(raw.author),
    events: eventsOf(raw),
    comments: nodesOf(raw.comments).map(toComment),
  }));
}

/** The uploads with these ids that an issue's page shows, as far as they can be had. */
export async function readImages(
  client: Client,
  repo: Address,
  issue: number,
  ids: readonly string[],
): Promise<Image[]> {
  type Rendered = { bodyHTML: string };
  const selection = `issue(number: ${issue}) { bodyHTML comments(last: 100) { nodes { bodyHTML } } }`;
  const { data } = await client.queryPartly<{ page: { issue: Rendered & { comments: Page<Rendered> } | null } | null }>(
    `query Rendered { ${within(repo, selection)("page")} }`,
  );
  const page = data.page?.issue;
  const html = [page, ...nodesOf(page?.comments)].map((part) => part?.bodyHTML).join("\n");
  const images = await Promise.all(ids.flatMap((id) => servedAt(id, html) ?? []).map(download));
  return images.filter((image) => image !== undefined);
}

/** gh sends a token only to the hosts that it has one for, unless an enterprise token stands for every other host. */
async function download(address: string): Promise<Image | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const keep = (chunk: Uint8Array): unknown => (size += chunk.length) <= IMAGE_LIMITS.bytes && chunks.push(chunk);
  const { code } = await ghStream(["api", address], keep, 30_000, {
    GH_ENTERPRISE_TOKEN: "",
    GITHUB_ENTERPRISE_TOKEN: "",
  });
  return code === 0 && size <= IMAGE_LIMITS.bytes ? imageOf(await new Blob(chunks as BlobPart[]).bytes()) : undefined;
}
