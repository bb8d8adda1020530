import { demand, demandGrant, demandRead } from "../access.ts";
import { combinedState, setCheck } from "../checks.ts";
import { type Check, type Hub, Refusal } from "../state.ts";
import { commitAt } from "./contents.ts";
import { created, paged, PAGING, type Route } from "./route.ts";
import { checkRunJson, statusJson } from "./shapes.ts";

function checksAt(hub: Hub, ref: string, kind: Check["kind"]): Check[] {
  return (hub.checks.get(commitAt(hub, ref)) ?? []).filter((check) => check.kind === kind);
}

export const CHECK_ROUTES: Route[] = [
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
      demandGrant(hub, login, "statuses:write");
      if ([...description ?? ""].length > 140) {
        const message = "description is too long (maximum is 140 characters)";
        throw new Refusal(422, message, { resource: "Status", code: "custom", field: "description", message });
      }
      const details = { summary: description, url: target_url, creator: login };
      return created(statusJson(setCheck(hub, "status", commitAt(hub, sha), context, state, details)));
    },
  },
];
