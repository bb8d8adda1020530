import { Buffer } from "node:buffer";
import { canPush, demand, demandRead, roleOf } from "../access.ts";
import { deleteBranch } from "../branches.ts";
import { combinedState, isFinished, jobLog, setCheck } from "../checks.ts";
import { type Check, DEFAULT_BRANCH, type Hub, NAME, OWNER, Refusal, REPO, repoUrl } from "../state.ts";
import { type Call, created, paged, PAGING, type Route } from "./route.ts";
import { checkRunJson, permissionsJson, statusJson, userJson } from "./shapes.ts";

function commitAt(hub: Hub, ref = DEFAULT_BRANCH): string {
  const sha = hub.branches.get(ref) ?? (hub.checks.has(ref) ? ref : hub.git.resolve(`${ref}^{commit}`));
  if (!sha) throw new Refusal(404, `No commit found for the ref ${ref}`);
  return sha;
}

function checksAt(hub: Hub, ref: string, kind: Check["kind"]): Check[] {
  return (hub.checks.get(commitAt(hub, ref)) ?? []).filter((check) => check.kind === kind);
}

function contents({ hub, input, accept }: Call, path: string): unknown {
  const { git } = hub, sha = git.objectAt(commitAt(hub, input.ref), path);
  if (!sha) throw new Refusal(404, "Not Found");
  if (git.typeOf(sha) === "tree") {
    return git.children(sha).map(({ type, oid, path: name }) => (
      { type: type === "tree" ? "dir" : "file", name, path: path ? `${path}/${name}` : name, sha: oid }
    ));
  }
  const bytes = git.blob(sha);
  if (accept.includes("raw")) return new Response(bytes, { headers: { "content-type": "application/vnd.github.raw" } });
  const body = bytes.length > 2 ** 20
    ? { encoding: "none", content: "" }
    : { encoding: "base64", content: Buffer.from(bytes).toString("base64").replace(/.{1,60}/g, "$&\n") };
  return { type: "file", name: path.split("/").at(-1), path, sha, size: bytes.length, ...body };
}

function tarball({ hub }: Call, ref?: string): Response {
  const sha = commitAt(hub, ref);
  const bytes = hub.git.bytes([
    "archive",
    "--format=tar.gz",
    "-1",
    `--prefix=${OWNER}-${NAME}-${sha.slice(0, 7)}/`,
    sha,
  ]);
  return new Response(bytes, { headers: { "content-type": "application/x-gzip" } });
}

export const REPOSITORY_ROUTES: Route[] = [
  { at: "GET /", answer: () => ({}) },
  { at: "GET /meta", answer: ({ hub }) => hub.host === "github.com" ? {} : { installed_version: "3.19.0" } },
  { at: "GET /user", answer: ({ login }) => ({ ...userJson(login), id: 1, name: login }) },
  {
    at: "GET ~",
    answer: ({ hub, login }) => ({
      name: NAME,
      full_name: REPO,
      owner: { login: OWNER, type: "Organization" },
      html_url: repoUrl(hub),
      clone_url: `${repoUrl(hub)}.git`,
      private: hub.repo.visibility !== "public",
      visibility: hub.repo.visibility ?? "private",
      archived: hub.repo.archived ?? false,
      fork: false,
      has_issues: hub.repo.hasIssues ?? true,
      default_branch: DEFAULT_BRANCH,
      delete_branch_on_merge: hub.repo.deleteBranchOnMerge ?? false,
      permissions: permissionsJson(hub, login),
    }),
  },
  {
    at: "GET ~/collaborators/:/permission",
    answer({ hub, login }, who) {
      if (!canPush(hub, login)) throw new Refusal(403, "Must have push access to view collaborator permission.");
      const role = roleOf(hub, who),
        user = { ...userJson(who), permissions: permissionsJson(hub, who), role_name: role };
      return { permission: role === "triage" ? "read" : role, role_name: role, user };
    },
  },
  {
    at: "GET ~/commits/*/check-runs",
    takes: `filter ${PAGING}`,
    answer(call, ref) {
      demandRead(call.hub, call.login, "checks");
      const runs = checksAt(call.hub, ref, "run");
      const wrap = (check_runs: unknown[]) => ({ total_count: runs.length, check_runs });
      return paged(call, runs, (run) => checkRunJson(call.hub, run), wrap);
    },
  },
  {
    at: "GET ~/commits/*/status",
    takes: PAGING,
    answer(call, ref) {
      demandRead(call.hub, call.login, "statuses");
      const all = checksAt(call.hub, ref, "status"), sha = commitAt(call.hub, ref);
      // As on GitHub, a commit with no statuses is pending.
      const state = all.length > 0 ? combinedState(all).toLowerCase() : "pending";
      return paged(call, all, statusJson, (statuses) => ({ state, sha, total_count: all.length, statuses }));
    },
  },
  {
    at: "POST ~/statuses/:",
    takes: "state context description target_url",
    answer({ hub, login, input: { state, context = "default", description, target_url } }, sha) {
      demand(hub, login, "push", "CreateStatus");
      const details = { summary: description, url: target_url };
      return created(statusJson(setCheck(hub, "status", commitAt(hub, sha), context, state, details)));
    },
  },
  // Each check run is the one job of a workflow run with the same id. One with a `url` is another service's.
  {
    at: "GET ~/actions/runs",
    takes: `head_sha ${PAGING}`,
    answer(call) {
      demandRead(call.hub, call.login, "actions");
      const runs = checksAt(call.hub, call.input.head_sha, "run").filter(({ url }) => !url);
      const shape = (check: Check) => {
        const { id, status, conclusion, head_sha } = checkRunJson(call.hub, check);
        return { id, status, conclusion, head_sha, name: "CI", event: check.event ?? "pull_request" };
      };
      return paged(call, runs, shape, (workflow_runs) => ({ total_count: runs.length, workflow_runs }));
    },
  },
  {
    at: "GET ~/actions/runs/:/jobs",
    takes: PAGING,
    answer({ hub }, id) {
      const check = hub.nodes.get(`CR_${id}`);
      if (check?.kind !== "run") throw new Refusal(404, "Not Found");
      return { total_count: 1, jobs: [checkRunJson(hub, check)] };
    },
  },
  {
    at: "GET ~/actions/jobs/:",
    answer({ hub }, id) {
      const check = hub.nodes.get(`CR_${id}`);
      if (check?.kind !== "run") throw new Refusal(404, "Not Found");
      const step = { number: 1, name: check.step ?? "tests", conclusion: isFinished(check) ? check.state : null };
      return { id: check.databaseId, name: check.name, head_sha: check.sha, steps: [step] };
    },
  },
  {
    at: "GET ~/actions/jobs/:/logs",
    answer({ hub }, id) {
      const check = hub.nodes.get(`CR_${id}`);
      if (check?.kind !== "run" || !isFinished(check)) throw new Refusal(404, "Not Found");
      return new Response(jobLog(check), { headers: { "content-type": "text/plain" } });
    },
  },
  { at: "GET ~/contents", takes: "ref", answer: (call) => contents(call, "") },
  { at: "GET ~/contents/*", takes: "ref", answer: contents },
  { at: "GET ~/readme", takes: "ref", answer: (call) => contents(call, "README.md") },
  { at: "GET ~/tarball", answer: tarball },
  { at: "GET ~/tarball/*", answer: tarball },
  { at: "DELETE ~/git/refs/*", answer: ({ hub, login }, ref) => deleteBranch(hub, login, ref.replace(/^heads\//, "")) },
  {
    at: "GET ~/branches/*",
    answer({ hub }, name) {
      const sha = hub.branches.get(name), rule = name === DEFAULT_BRANCH ? hub.repo.protection : undefined;
      if (!sha) throw new Refusal(404, "Branch not found");
      const protection = { enabled: Boolean(rule), required_status_checks: { contexts: rule?.checks ?? [] } };
      return { name, commit: { sha }, protected: Boolean(rule), protection };
    },
  },
  // Rulesets only: classic branch protection, which the scenario sets, does not show here.
  { at: "GET ~/rules/branches/*", takes: PAGING, answer: () => [] },
];
