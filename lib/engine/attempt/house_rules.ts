import { sameName } from "../../base/text/words.ts";
import type { Issue } from "../../core/backlog/snapshot.ts";
import { ownMessage, signedOff, typeOf, withType } from "../../core/project/conventions.ts";
import { rescueMessage } from "../../core/wording/commits.ts";
import type { Tools } from "../tools.ts";

/** The same tools, publishing an issue's commits and opening its pull request in the way that the repository wants. */
export function underHouseRules<T extends Tools<"forge" | "git" | "settings" | "emit" | "house">>(
  tools: T,
  issue: Issue,
): T {
  const { forge, git, settings, emit, house } = tools;
  const styled = (message: string): string => {
    if (message.startsWith(rescueMessage())) return ownMessage(message, house, settings.signoff);
    return settings.signoff ? signedOff(message, house.committer) : message;
  };
  // GitHub refuses to ask a pull request's own author.
  const reviewers = settings.reviewers.map((name) => name.replace(/^@/, ""))
    .filter((name) => !sameName(name, forge.repo.viewer));
  return {
    ...tools,
    git: {
      ...git,
      restamp: (range, reword, dropped) =>
        git.restamp(range, (message) => styled(reword?.(message) ?? message), dropped),
    },
    forge: {
      ...forge,
      async openPull(wanted) {
        const title = house.isConventional ? withType(wanted.title, typeOf(issue)) : wanted.title;
        const pull = await forge.openPull({ ...wanted, title, draft: wanted.draft || settings.draft });
        const why = await forge.introduce(pull, { labels: settings.pullLabels, reviewers });
        if (why) emit({ kind: "introduction_refused", pull, why });
        return pull;
      },
    },
  };
}
