// The rules that hold on a branch, and what they refuse.
import type { Rule } from "../scenario.ts";
import { DEFAULT_BRANCH, type Hub, OPERATOR, protectionOf } from "./state.ts";
import type { Commit } from "./git_formats.ts";

/** Those of rulesets. `branches` is a pattern in which `*` is any text. */
export function rulesetsOn({ repo }: Hub, branch: string): Rule[] {
  const isOn = ({ branches = DEFAULT_BRANCH }: Rule) => new RegExp(`^${branches.replaceAll("*", ".*")}$`).test(branch);
  return (repo.rules ?? []).filter(isOn);
}

/** Those of rulesets, and what classic protection comes to. */
export function rulesOn(hub: Hub, branch: string): Rule[] {
  const rules = rulesetsOn(hub, branch), protection = protectionOf(hub, branch);
  if (!protection) return rules;
  const { reviews, checks = [], strict } = protection;
  const required_status_checks = checks.map((context) => ({ context }));
  return [
    ...rules,
    { type: "non_fast_forward" },
    ...reviews ? [{ type: "pull_request", parameters: { required_approving_review_count: reviews } }] : [],
    ...checks.length === 0 ? [] : [{
      type: "required_status_checks",
      parameters: { required_status_checks, strict_required_status_checks_policy: strict },
    }],
  ];
}

/** What a merge into the branch takes. */
export function demandsOn(hub: Hub, branch: string) {
  const rules = rulesOn(hub, branch), all = rules.map(({ parameters = {} }) => parameters);
  const has = (type: string) => rules.some((rule) => rule.type === type);
  return {
    checks: all.flatMap((each) => each.required_status_checks ?? []).map(({ context }) => context),
    approvals: Math.max(0, ...all.map((each) => each.required_approving_review_count ?? 0)),
    upToDate: all.some((each) => each.strict_required_status_checks_policy),
    resolvedThreads: all.some((each) => each.required_review_thread_resolution),
    signatures: has("required_signatures"),
    queue: has("merge_queue"),
  };
}

/** One branch in a push. It lacks `from` if it is new, and `to` if it is deleted. */
export interface Update {
  branch: string;
  from?: string;
  to?: string;
}

export const mayRefusePushes = ({ repo }: Hub): boolean =>
  Boolean(repo.rules ?? repo.protection ?? repo.scopes ?? repo.fineGrained);

/** What GitHub prints when it refuses an update. The pushed objects have to be in the repository. */
export function refusalOf(hub: Hub, login: string, update: Update): string | undefined {
  const { branch } = update, ref = `refs/heads/${branch}`;
  if ([...hub.openPulls].some((pull) => pull.queued && pull.head === branch)) {
    return `error: GH006: Protected branch update failed for ${ref}.\n` +
      "- A pull request for this branch has been added to a merge queue. Branches that are queued for merging " +
      "cannot be updated. To modify this branch, dequeue the associated pull request.";
  }
  const workflow = forbiddenWorkflow(hub, login, update);
  if (workflow) {
    return `refusing to allow a Personal Access Token to create or update workflow \`${workflow}\` without \`workflow\` scope`;
  }
  const broken = rulesOn(hub, branch).flatMap((rule) => violation(hub, rule, update) || []);
  if (broken.length === 0) return undefined;
  const heading = rulesetsOn(hub, branch).length > 0
    ? `GH013: Repository rule violations found for ${ref}.`
    : `GH006: Protected branch update failed for ${ref}.`;
  return [`error: ${heading}`, ...broken.map((text) => `- ${text}`)].join("\n");
}

/** Without the right, each workflow file has to be on some branch already, just as it is. */
function forbiddenWorkflow({ repo, git, branches }: Hub, login: string, { to }: Update): string | undefined {
  const mayWrite = repo.fineGrained?.includes("workflows:write") ?? repo.scopes?.includes("workflow") ?? true;
  if (!to || mayWrite || login !== OPERATOR) return undefined;
  return git.files(to).filter((path) => path.startsWith(".github/workflows/"))
    .find((path) => ![...branches.values()].some((tip) => git.objectAt(tip, path) === git.objectAt(to, path)));
}

function violation(hub: Hub, rule: Rule, { branch, from, to }: Update): string | false | undefined {
  const { git, branches } = hub;
  if (!to) return rule.type === "deletion" && "Cannot delete this branch";
  const commits = git.commits(from ?? branches.get(DEFAULT_BRANCH) ?? to, to);
  const each = (what: string, text: (commit: Commit) => string) => mismatch(rule, what, commits.map(text));
  switch (rule.type) {
    case "creation":
      return !from && "Cannot create ref due to creations being restricted.";
    case "update":
      return from && "Cannot update this protected ref.";
    case "non_fast_forward":
      return from && !git.contains(to, from) && "Cannot force-push to this branch";
    case "pull_request":
    case "merge_queue":
      return from && "Changes must be made through a pull request.";
    case "required_status_checks":
      return (from || rule.parameters?.do_not_enforce_on_create === false) && "Required status checks are expected.";
    case "required_linear_history":
      return commits.some(({ parents }) => parents.length > 1) && "This branch must not contain merge commits.";
    case "required_signatures":
      return commits.some(({ isSigned }) => !isSigned) && "Commits must have verified signatures.";
    case "branch_name_pattern":
      return mismatch(rule, "Branch name", [branch]);
    case "commit_message_pattern":
      return each("Commit message", ({ message }) => message);
    case "commit_author_email_pattern":
      return each("Commit author email address", ({ author }) => author.email);
    case "committer_email_pattern":
      return each("Committer email address", ({ committer }) => committer.email);
    default:
      return undefined;
  }
}

function mismatch({ parameters = {} }: Rule, what: string, texts: string[]): string | false {
  const { operator = "regex", pattern = "", negate = false } = parameters, literal = RegExp.escape(pattern);
  const source = { starts_with: `^${literal}`, ends_with: `${literal}$`, contains: literal, regex: pattern }[operator];
  return texts.some((text) => new RegExp(source).test(text) === negate) &&
    `${what} must ${negate ? "not " : ""}match a given ${operator} pattern: ${pattern}`;
}
