import { gap, Refusal } from "../state.ts";
import { ACTION_ROUTES } from "./actions.ts";
import { CHECK_ROUTES } from "./checks.ts";
import { CONTENT_ROUTES } from "./contents.ts";
import { ISSUE_ROUTES } from "./issues.ts";
import { PULL_ROUTES } from "./pulls.ts";
import { REPOSITORY_ROUTES } from "./repository.ts";
import { type Call, notFound } from "./route.ts";

const ROUTES = [REPOSITORY_ROUTES, CONTENT_ROUTES, CHECK_ROUTES, ACTION_ROUTES, ISSUE_ROUTES, PULL_ROUTES].flat().map(
  (route) => {
    const source = route.at.replace("~", "/repos/[^/]+/[^/]+").replaceAll(":", "([^/]+)").replace("*", "(.+)");
    return { ...route, pattern: new RegExp(`^${source}/?$`, "i"), takes: route.takes?.split(" ") ?? [] };
  },
);

export function answerRest(method: string, path: string, request: Omit<Call, "input"> & { body: string }): Response {
  const { hub, url, body } = request;
  try {
    if (path.startsWith("/repos/") && !`${path.toLowerCase()}/`.startsWith(`/repos/${hub.slug.toLowerCase()}/`)) {
      throw notFound();
    }
    const line = `${method} ${path || "/"}`, route = ROUTES.find(({ pattern }) => pattern.test(line));
    if (!route) throw gap(hub, line, 404);
    const input = { ...Object.fromEntries(url.searchParams), ...parseBody(body) };
    const unknown = Object.keys(input).find((name) => !route.takes.includes(name));
    if (unknown) throw gap(hub, `"${unknown}" on ${route.at}`);
    const answer = route.answer({ ...request, input }, ...line.match(route.pattern)!.slice(1).map(decodeURIComponent));
    if (answer === undefined) return new Response(null, { status: 204 });
    return answer instanceof Response ? answer : Response.json(answer);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return Response.json({ ...errorBody(error), status: String(error.status) }, { status: error.status });
  }
}

function parseBody(body: string): object {
  try {
    const value = JSON.parse(body || "{}");
    // The one route that takes a bare list is the one that adds labels.
    return Array.isArray(value) ? { labels: value } : value;
  } catch {
    throw new Refusal(400, "Problems parsing JSON");
  }
}

/** Refusals are worded as GraphQL words them. REST differs in these. */
function errorBody({ status, message, detail }: Refusal): object {
  if (status === 404 && message.startsWith("Could not resolve")) return { message: "Not Found" };
  if (status !== 422 || message === "Reference does not exist") return { message };
  return { message: "Validation Failed", errors: [detail ?? { code: "custom", message }] };
}
