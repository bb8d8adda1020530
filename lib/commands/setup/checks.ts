/** The rows about the repository. They read nothing themselves. */
import { count, sameName } from "../../base/text/words.ts";
import type { Settings } from "../../config/options.ts";
import { slug } from "../../core/address.ts";
import {
  AWAITING_ANSWER,
  hasLabel,
  IN_PROGRESS,
  type Label,
  labelNamed,
  NEEDS_HUMAN,
  PROPOSED,
} from "../../core/backlog/labels.ts";
import { accessProblems, labelProblems } from "../../core/backlog/problems.ts";
import type { Repository } from "../../core/backlog/snapshot.ts";
import type { Facts } from "./facts.ts";
import type { Import } from "./imports.ts";
import { advice, missing, ok, type Row, unknown } from "./row.ts";
import { labelsOfTemplate } from "./templates.ts";

const MAX_LEFT = 30;

export function loginRows(repo: Repository, { scopes, hasIssues }: Facts, settings: Settings): Row[] {
  const problems = [
    ...accessProblems(repo),
    ...(hasIssues ? [] : [`${slug(repo)} has issues turned off.\nRun gh repo edit ${repo.url} --enable-issues`]),
  ];
  const login = problems.map((problem) => missing("login", problem));
  return [...(login.length > 0 ? login : [ok("login", `${repo.viewer} can push`)]), scopeRow(repo, scopes, settings)];
}

function scopeRow({ host, isPublic }: Repository, scopes: string[] | undefined, { actions }: Settings): Row {
  if (!scopes) {
    return unknown(
      "token",
      "It lists no scopes, as fine-grained tokens do not.\n" +
        "See that it may write Contents, Issues, Pull requests, Actions and Commit " +
        `statuses${actions ? ", and for --actions, Workflows" : ""}.`,
    );
  }
  const add = (scope: string): string => `Run gh auth refresh -h ${host} -s ${scope}, or give GH_TOKEN that scope.`;
  if (!scopes.includes("repo") && !(isPublic && scopes.includes("public_repo"))) {
    return missing("token", `It lacks the scope repo.\n${add("repo")}`);
  }
  if (scopes.includes("workflow")) return ok("token", `scopes ${scopes.join(", ")}`);
  return (actions ? missing : advice)(
    "token",
    `It lacks the scope workflow, so a change to .github/workflows cannot be pushed.\n${add("workflow")}`,
  );
}

export function labelsWanted({ label, reviewLabel }: Pick<Settings, "label" | "reviewLabel">): Label[] {
  const all = [
    ...[NEEDS_HUMAN, AWAITING_ANSWER, IN_PROGRESS, PROPOSED].map((name) => labelNamed(name)),
    labelNamed(reviewLabel, "polako batch opened a pull request for it"),
    ...(label ? [labelNamed(label, "Approved for polako to work")] : []),
  ];
  return all.filter((one) => one === all.find(({ name }) => sameName(name, one.name)));
}

/** A shift creates its own labels, but refuses to start without the gate label. */
export function labelRow(repo: Repository, settings: Settings, created: readonly string[]): Row {
  const names = labelsWanted(settings).map(({ name }) => name);
  const absent = names.filter((name) => !repo.labels.has(name.toLowerCase()));
  const lacksGate = absent.includes(settings.label ?? "");
  const [problem] = lacksGate ? [] : labelProblems(repo, settings);
  if (problem) return missing("labels", problem);
  if (absent.length === 0) return ok("labels", created.length > 0 ? `created ${created.join(", ")}` : names.join(", "));
  const gate = lacksGate ? ` Only issues labelled ${settings.label} will be worked.` : "";
  const make = lacksGate ? missing : advice;
  return make("labels", `Not there yet: ${absent.join(", ")}.${gate}\nRun this again with --apply to create them.`);
}

/** On a public repository, such a template lets anyone put the gate label on their own words. */
export function templateRow({ isPublic }: Repository, { templates }: Facts, label: string | undefined): Row {
  if (!label) return ok("templates", "there is no gate label for one to hand out");
  const guilty = [...templates].filter(([path, text]) => hasLabel({ labels: labelsOfTemplate(path, text) }, label));
  if (guilty.length === 0) return ok("templates", `none hands out ${label}`);
  return {
    ...(isPublic ? missing : advice)(
      "templates",
      `${count(guilty.length, "issue template gives", "issue templates give")} ${label} to whoever files an issue.\n` +
        `Take it out of the labels there, so that ${label} means that a maintainer has read the issue.`,
    ),
    notes: guilty.map(([path]) => path),
  };
}

export function protectionRow(repo: Repository, { isProtected }: Facts): Row {
  const { name } = repo.defaultBranch!;
  const fix = `Require pull requests and checks at ${repo.url}/settings/branches`;
  if (isProtected === undefined) return unknown("protection", `GitHub does not say if ${name} is protected.\n${fix}`);
  return isProtected
    ? ok("protection", `${name} is protected`)
    : advice("protection", `${name} is not protected. polako never pushes to it, but its token could.\n${fix}`);
}

export function importRow(file: string, { config, left }: Import): Row {
  const keys = Object.keys(config);
  const detail = `${file} gives ${keys.length > 0 ? keys.join(", ") : "nothing"}`;
  if (left.length === 0) return ok("import", detail);
  return {
    ...advice("import", `${detail}. Not carried over:\nSet by hand whatever of that you still need.`),
    notes: [
      ...left.slice(0, MAX_LEFT).map(({ name, why }) => `${name}: ${why}`),
      ...(left.length > MAX_LEFT ? [`and ${left.length - MAX_LEFT} more`] : []),
    ],
  };
}
