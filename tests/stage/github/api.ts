import { createHash } from "node:crypto";
import { loginOf } from "./access.ts";
import { download } from "./downloads.ts";
import { type Exchange, exchangeOf, type Front } from "./front.ts";
import type { Operation } from "./graphql/execute.ts";
import { Quota } from "./quota.ts";
import { answerRest } from "./rest/routes.ts";
import type { Hub } from "./state.ts";
import { hubFor } from "./world.ts";

const USUAL_SCOPES = ["read:org", "repo", "workflow"];

/** The handler behind gh's socket: authentication, quota and ETags around the GraphQL and REST APIs. */
export function apiHandler(world: Hub[], front: Front, catchUp: () => void): (request: Request) => Promise<Response> {
  const { host } = world[0]!;
  const enterprise = host !== "github.com";
  const apiHost = enterprise ? host : "api.github.com";
  const [graphqlPath, restPrefix] = enterprise ? ["/api/graphql", "/api/v3"] : ["/graphql", ""];
  const quota = new Quota();

  function rest(hub: Hub, request: Request, { method, path, search, body }: Exchange, login: string): Response {
    const url = new URL(`https://${apiHost}${path}${search}`), accept = request.headers.get("accept") ?? "";
    return answerRest(method, path.slice(restPrefix.length), { hub, login, url, body, accept });
  }

  async function answer(request: Request, exchange: Exchange, operation?: Operation): Promise<Response> {
    const { login, path, write } = exchange, hub = hubFor(world, path, exchange.body);
    if (request.headers.get("host") !== apiHost || !(operation || path.startsWith(restPrefix))) {
      return Response.json({ message: `The stage serves only ${apiHost}${restPrefix}.` }, { status: 404 });
    }
    for (const each of world) each.requests++;
    if (hub.requests % (hub.repo.stray401 ?? Infinity) === 0 || !login) return badCredentials();
    if (write && hub.repo.archived) {
      return Response.json({ message: "Repository was archived so is read-only." }, { status: 403 });
    }
    catchUp();

    const resource = operation ? "graphql" : "core";
    const charge = (cost: number) => {
      exchange.cost += cost;
      return quota.charge(login, resource, cost);
    };
    const response = operation
      ? asResponse(operation.execute(hub, login, charge))
      : await conditional(exchange, request, rest(hub, request, exchange, login));
    // An operation charges for itself, and a 304 is free.
    const balance = charge(operation || response.status === 304 ? 0 : 1);
    if (!enterprise) {
      for (const [name, value] of Object.entries(balance)) response.headers.set(`x-ratelimit-${name}`, `${value}`);
    }
    if (!hub.repo.fineGrained) response.headers.set("x-oauth-scopes", (hub.repo.scopes ?? USUAL_SCOPES).join(", "));
    return response;
  }

  return async (request) => {
    const downloaded = world.values().map((hub) => download(hub, request)).find(Boolean);
    if (downloaded) return front.pass(exchangeOf(request, "api", { operation: "download" }), () => downloaded);
    const body = await request.text();
    const login = loginOf(request.headers.get("authorization")?.replace(/^(token|bearer) /i, ""));
    const exchange = exchangeOf(request, "api", { login, body });
    const isGraphql = exchange.path === graphqlPath && request.method === "POST";
    // Imported late, to spare the tests that never ask.
    const operation = isGraphql ? (await import("./graphql/execute.ts")).prepare(body) : undefined;
    Object.assign(exchange, operation?.summary);
    return front.pass(exchange, () => answer(request, exchange, operation));
  };
}

const asResponse = (answer: unknown): Response => answer instanceof Response ? answer : Response.json(answer);

/** The quota that it shows is that of someone without a token. */
function badCredentials(): Response {
  const reset = `${Math.ceil(Date.now() / 1000) + 3600}`;
  const headers = { "x-ratelimit-limit": "60", "x-ratelimit-remaining": "59", "x-ratelimit-reset": reset };
  return Response.json({ message: "Bad credentials", status: "401" }, { status: 401, headers });
}

/** Gives a read its ETag, and answers 304 to a client that already has it. */
async function conditional({ write }: Exchange, request: Request, response: Response): Promise<Response> {
  if (write || response.status !== 200) return response;
  const bytes = await response.bytes(), headers = new Headers(response.headers);
  const tag = `"${createHash("sha256").update(bytes).digest("hex")}"`;
  headers.set("etag", `W/${tag}`);
  const unchanged = request.headers.get("if-none-match")?.replace(/^W\//, "") === tag;
  return unchanged ? new Response(null, { status: 304, headers }) : new Response(bytes, { headers });
}
