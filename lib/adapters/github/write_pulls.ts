import { clock } from "../../base/clock.ts";
import { slug } from "../../core/address.ts";
import type { Pull } from "../../core/backlog/snapshot.ts";
import { DRAFT_TITLE } from "../../core/backlog/tend.ts";
import type { CommitStatus, NewPull } from "../../engine/ports/forge.ts";
import { type Client, Refusal } from "./client.ts";
import { nodesOf, type Page, PULL_IN_FULL, type RawPull, toPull } from "./fields.ts";
import { repositoryQuery } from "./pages.ts";
import { ownPulls } from "./read_snapshot.ts";
import { releaseOf } from "./release.ts";
import type { Repo } from "./writes.ts";

/** For some seconds after a push, the API may not know the branch, or its new commits. */
const PUSH_LAG = { signs: /Head sha can't be blank|No commits between/, pauses: [1_000, 3_000, 6_000] };

/** Opens a pull request, or returns the open one that its branch already has. */
export async function openPull(
  client: Client,
  repo: Repo,
  wanted: NewPull,
  [pause, ...pauses] = PUSH_LAG.pauses,
): Promise<Pull> {
  try {
    return await create(client, repo, wanted);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (pause && PUSH_LAG.signs.test(error.message)) {
      await clock.sleep(pause);
      return openPull(client, repo, wanted, pauses);
    }
    // Private repositories on some plans have no drafts. The body says why it should be one.
    if (wanted.draft && /draft/i.test(error.message)) {
      return openPull(client, repo, { ...wanted, title: DRAFT_TITLE + wanted.title, draft: false });
    }
    return await findOpenPull(client, repo, wanted.branch) ?? Promise.reject(error);
  }
}

async function create(client: Client, repo: Repo, wanted: NewPull): Promise<Pull> {
  const { branch, base, title, body, draft, after, release } = wanted;
  const mutation = `mutation OpenPull($input: CreatePullRequestInput!) { ${releaseOf(repo, release)}
    createPullRequest(input: $input) { pullRequest { ${PULL_IN_FULL} } } }`;
  const input = { repositoryId: repo.id, headRefName: branch, baseRefName: base, title, body, draft };
  const lookup = (): Promise<Pull | undefined> => findOpenPull(client, repo, branch, after);
  const answer = await client.mutate<Pull | { createPullRequest: { pullRequest: RawPull } }>(
    mutation,
    { input },
    lookup,
  );
  return "createPullRequest" in answer ? toPull(answer.createPullRequest.pullRequest) : answer;
}

/** With `after`, also one that has ended, if its number is higher. */
export async function findOpenPull(
  client: Client,
  repo: Repo,
  branch: string,
  after?: number,
): Promise<Pull | undefined> {
  const states = after === undefined ? "states: OPEN," : "";
  const selection = `pullRequests(last: 100, ${states} headRefName: $branch) { nodes { ${PULL_IN_FULL} } }`;
  const query = repositoryQuery("OpenPullOf", selection, ", $branch: String!");
  const variables = { owner: repo.owner, name: repo.name, branch };
  const { repository } = await client.query<{ repository: { pullRequests: Page<RawPull> } }>(query, variables);
  return ownPulls(nodesOf(repository.pullRequests)).find(({ state, number }) => state === "open" || number > after!);
}

/** Where the plan has no drafts, it stays as it is, but for the mark in its title. */
export async function setDraft(client: Client, pull: Pull, isDraft: boolean): Promise<void> {
  if (!isDraft && !pull.draft) return await editPull(client, pull, { title: pull.title.replace(DRAFT_TITLE, "") });
  const [name, field] = isDraft
    ? ["MakeDraft", "convertPullRequestToDraft"]
    : ["MakeReady", "markPullRequestReadyForReview"];
  const mutation = `mutation ${name}($id: ID!) { ${field}(input: { pullRequestId: $id }) { clientMutationId } }`;
  await client.mutate(mutation, { id: pull.id }).catch((error) => error instanceof Refusal || Promise.reject(error));
}

/** Returns false if the token may not set statuses. */
export function setStatus(client: Client, repo: Repo, commit: string, status: CommitStatus): Promise<boolean> {
  return client.write("POST", `repos/${slug(repo)}/statuses/${commit}`, status).then(
    () => true,
    (error) => error instanceof Refusal ? error.reply.status !== 403 : Promise.reject(error),
  );
}

export async function editPull(
  client: Client,
  pull: Pull,
  { base, ...edit }: { base?: string; title?: string; body?: string },
): Promise<void> {
  const mutation =
    "mutation EditPull($input: UpdatePullRequestInput!) { updatePullRequest(input: $input) { clientMutationId } }";
  await client.mutate(mutation, { input: { pullRequestId: pull.id, baseRefName: base, ...edit } });
}
