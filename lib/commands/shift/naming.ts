/** Narrowing a shift to the issues that the operator names, or to a milestone. */
import { nodesOf, type Page } from "../../adapters/github/fields.ts";
import { repositoryQuery } from "../../adapters/github/pages.ts";
import { usage } from "../../base/stop.ts";
import { didYouMean } from "../../base/text/suggest.ts";
import { sameName } from "../../base/text/words.ts";
import type { Invocation } from "../../config/args.ts";
import { issueNumber } from "../../config/value.ts";
import { slug } from "../../core/address.ts";
import { isInMilestone } from "../../core/backlog/standing.ts";
import type { Project } from "./project.ts";

export function issuesNamed({ verb, operands }: Invocation): number[] {
  return operands.flatMap((word) => word.split(",").filter(Boolean)).map((word) => {
    const number = issueNumber(word);
    if (!number) throw usage(`polako ${verb} takes issue numbers, such as 12 15, and got ${JSON.stringify(word)}.`);
    return number;
  });
}

/** A mistyped milestone would pass for a finished one. */
export async function milestoneProblems({ client, repo, settings, snapshot }: Project): Promise<string[]> {
  const { milestone } = settings;
  if (!milestone || snapshot.issues.values().some((issue) => isInMilestone(issue, settings))) return [];
  const titles = "{ nodes { title } }";
  const query = repositoryQuery(
    "Milestones",
    `open: milestones(first: 100, states: OPEN) ${titles} like: milestones(first: 100, query: ${
      JSON.stringify(milestone)
    }) ${titles}`,
  );
  const { repository } = await client.queryRepository<{ repository: Record<string, Page<{ title: string }>> }>(
    query,
    repo,
  );
  const known = Object.values(repository).flatMap(nodesOf).map(({ title }) => title);
  if (known.some((title) => sameName(title, milestone))) return [];
  return [
    `${slug(repo)} has no milestone "${milestone}".${didYouMean(milestone, known)}\nPass --milestone with its title.`,
  ];
}
