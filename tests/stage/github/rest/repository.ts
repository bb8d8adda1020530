import { canPush, roleOf } from "../access.ts";
import { deleteBranch } from "../branches.ts";
import { rulesetsOn, rulesOn } from "../rules.ts";
import { DEFAULT_BRANCH, protectionOf, Refusal, repoUrl } from "../state.ts";
import { paged, PAGING, type Route } from "./route.ts";
import { permissionsJson, userJson } from "./shapes.ts";

export const REPOSITORY_ROUTES: Route[] = [
  { at: "GET /", answer: () => ({}) },
  { at: "GET /meta", answer: ({ hub }) => hub.host === "github.com" ? {} : { installed_version: "3.19.0" } },
  { at: "GET /user", answer: ({ login }) => ({ ...userJson(login), id: 1, name: login }) },
  {
    at: "GET ~",
    answer: ({ hub, login }) => ({
      name: hub.name,
      full_name: hub.slug,
      owner: { login: hub.owner, type: "Organization" },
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
      const role = roleOf(hub, who);
      // On the stage everyone can read, but only members are said to.
      if (role === "read" && hub.repo.visibility !== "public") {
        const permissions = { ...permissionsJson(hub, who), pull: false };
        return { permission: "none", role_name: "", user: { ...userJson(who), permissions, role_name: "" } };
      }
      const user = { ...userJson(who), permissions: permissionsJson(hub, who), role_name: role };
      return { permission: role === "triage" ? "read" : role, role_name: role, user };
    },
  },
  { at: "DELETE ~/git/refs/*", answer: ({ hub, login }, ref) => deleteBranch(hub, login, ref.replace(/^heads\//, "")) },
  {
    at: "GET ~/branches/*",
    answer({ hub }, name) {
      const sha = hub.branches.get(name), rule = protectionOf(hub, name);
      if (!sha) throw new Refusal(404, "Branch not found");
      const protection = { enabled: Boolean(rule), required_status_checks: { contexts: rule?.checks ?? [] } };
      return { name, commit: { sha }, protected: rulesOn(hub, name).length > 0, protection };
    },
  },
  { at: "GET ~/rulesets/:", answer: () => ({ id: 1, current_user_can_bypass: "never" }) },
  // Rulesets only: classic protection does not show here.
  {
    at: "GET ~/rules/branches/*",
    takes: PAGING,
    answer: (call, name) =>
      paged(call, rulesetsOn(call.hub, name), ({ type, parameters }) => (
        { type, parameters, ruleset_source_type: "Repository", ruleset_source: call.hub.slug, ruleset_id: 1 }
      )),
  },
];
