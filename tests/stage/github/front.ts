import { setTimeout as delay } from "node:timers/promises";
import type { Hub } from "./state.ts";

/** One request to the stand-in. */
export interface Exchange {
  kind: "api" | "git";
  method: string;
  path: string;
  /** The URL's query string. */
  search: string;
  /** 0 until it is answered. */
  status: number;
  write: boolean;
  /** A GraphQL operation's name, or git's `fetch`, `push` or `lfs`. */
  operation?: string;
  /** A GraphQL operation's top-level fields, such as `createPullRequest`. */
  fields: string[];
  login?: string;
  /** The quota that it used. */
  cost: number;
  /** Its arrival, in epoch milliseconds. */
  time: number;
  body: string;
}

export interface Fault {
  match?: (request: Exchange) => boolean;
  /** Defaults to once. */
  times?: number;
  /** Defaults to 502. */
  status?: number;
  headers?: Record<string, string>;
  /** Text, or a value to send as JSON. */
  body?: unknown;
  /** The request takes effect, and only its reply is lost. */
  applied?: boolean;
  /** Sends the first half of the true reply. */
  truncate?: boolean;
  /** Hits git's traffic instead of the API's. */
  git?: boolean;
}

export interface Conditions {
  /** Milliseconds added to each request. */
  latency: number;
  /** Awaited before each request takes effect, and again before its reply is sent. */
  onRequest?: (request: Exchange, phase: "before" | "after") => unknown;
}

export function exchangeOf(request: Request, kind: Exchange["kind"], rest: Partial<Exchange>): Exchange {
  const { pathname: path, search } = new URL(request.url), { method } = request;
  const write = method !== "GET" && method !== "HEAD";
  return { kind, method, path, search, status: 0, write, fields: [], cost: 0, time: Date.now(), body: "", ...rest };
}

/** What every request passes through: the log, the latency, the hook and the faults. */
export class Front {
  readonly requests: Exchange[] = [];
  readonly git: Exchange[] = [];
  readonly conditions: Conditions = { latency: 0 };
  readonly #faults: (Fault & { times: number })[] = [];
  readonly #hub: Hub;

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  /** Returns a function that ends the fault early. */
  fault(fault: Fault): () => void {
    const armed = { ...fault, times: fault.times ?? 1 };
    this.#faults.push(armed);
    return () => void (armed.times = 0);
  }

  async pass(exchange: Exchange, answer: () => Response | Promise<Response>): Promise<Response> {
    const isGit = exchange.kind === "git";
    (isGit ? this.git : this.requests).push(exchange);
    if (this.conditions.latency > 0) await delay(this.conditions.latency);
    await this.conditions.onRequest?.(exchange, "before");
    const fault = this.#faults.find((f) => f.times > 0 && (f.git ?? false) === isGit && (f.match?.(exchange) ?? true));
    if (fault) fault.times--;
    let response: Response;
    try {
      response = await (fault ? spoil(fault, answer) : answer());
    } catch (error) {
      this.#hub.gaps.add(`${exchange.method} ${exchange.path} crashed: ${(error as Error).stack}`);
      response = Response.json({ message: `The stage crashed: ${error}` }, { status: 500 });
    }
    exchange.status = response.status;
    await this.conditions.onRequest?.(exchange, "after");
    return response;
  }
}

async function spoil(fault: Fault, answer: () => Response | Promise<Response>): Promise<Response> {
  if (fault.truncate) {
    const whole = await answer(), bytes = await whole.bytes();
    return new Response(bytes.length > 0 ? bytes.slice(0, bytes.length >> 1) : null, whole);
  }
  if (fault.applied) await answer();
  const { status = 502, headers, body = `<html><body><h1>Error ${status}</h1></body></html>` } = fault;
  if (typeof body !== "string") return Response.json(body, { status, headers });
  return new Response(body, { status, headers: { "content-type": "text/html", ...headers } });
}
