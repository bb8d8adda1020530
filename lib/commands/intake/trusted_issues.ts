import { isBot, isNamedBot } from "../../core/backlog/policy.ts";
import { roleFinder } from "../../adapters/github/roles.ts";
import { approvedAmong } from "./approved.ts";
import { type Existing, listIssues } from "./existing.ts";
import type { Repository } from "./repository.ts";

const MAX_PAGES = 5;
/** Each author's rights cost a request. A repository's writers are among its most frequent authors. */
const MAX_AUTHORS = 30;

/** The newest issues whose titles the model may read: a stranger's could be a prompt, until someone approves it. */
export async function trustedIssues(repository: Repository, trustedBots: readonly string[]): Promise<Existing[]> {
  const issues = await listIssues(repository, MAX_PAGES);
  const roleOf = roleFinder(repository.client, repository.address);
  const people = Map.groupBy(
    issues.filter(({ author }) => !author.isViewer && !isBot(author.login)),
    ({ author }) => author.login,
  );
  const writers = new Set<string>();
  for (const [login] of [...people].sort(([, a], [, b]) => b.length - a.length).slice(0, MAX_AUTHORS)) {
    if (await roleOf(login) === "write") writers.add(login);
  }
  const outsiders = issues.filter(({ author: { login, isViewer } }) =>
    !isViewer && !(isBot(login) ? isNamedBot(login, trustedBots) : writers.has(login))
  );
  const unapproved = new Set(outsiders).difference(new Set(await approvedAmong(repository, roleOf, outsiders)));
  return issues.filter((issue) => !unapproved.has(issue));
}
