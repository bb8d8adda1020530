import { type Layout, TOOL_PATH } from "../environment.ts";
import type { Scenario } from "../scenario.ts";
import { type Acts, acts } from "./acts.ts";
import { apiHandler } from "./api.ts";
import { Automation } from "./automation.ts";
import { type Conditions, type Fault, Front } from "./front.ts";
import { gitHandler } from "./git_http.ts";
import { guardPushes, watchFolder } from "./hooks.ts";
import { certificateFor, openProxy } from "./proxy.ts";
import type { Hub } from "./state.ts";
import { hubFor, hubNamed, seedWorld } from "./world.ts";

/** A story's hold on the stand-in. Its acts are the maintainer's. */
export interface GitHub extends Acts, Conditions {
  as(login: string): Acts;
  /** The maintainer's acts in one of the `others`. */
  in(slug: string): Acts;
  /** Returns a function that ends the fault early. */
  fault(fault: Fault): () => void;
  /** Resolves once CI has finished and the automatic maintainer has nothing left to merge. */
  settled(): Promise<void>;
}

export interface GitHubServer extends AsyncDisposable {
  hub: Hub;
  front: Front;
  github: GitHub;
  proxy: string;
  /** Notices the pushes to a `path` remote. */
  catchUp(): void;
}

/** Starts the stand-in: the API on gh's socket, and git over HTTPS behind a proxy. */
export async function openGitHub(layout: Layout, scenario: Scenario): Promise<GitHubServer> {
  await using stack = new AsyncDisposableStack();
  const world = seedWorld(layout, scenario), hub = world[0]!;
  const certificate = await certificateFor(hub.host, TOOL_PATH);
  Deno.writeTextFileSync(layout.certificate, certificate.cert);
  const front = new Front(hub);
  const automations = world.map((hub) => stack.use(new Automation(hub, layout.root)));
  world.forEach(guardPushes);
  let catchUp = () => {};
  if (scenario.remote === "path") {
    catchUp = watchFolder(hub);
    stack.adopt(setInterval(catchUp, 50), clearInterval);
  }

  const stop = new AbortController();
  const common = {
    signal: stop.signal,
    onListen() {},
    // A story's hook threw, or a killed client left its request unfinished.
    onError(error: unknown) {
      if (!(error instanceof Deno.errors.BadResource)) hub.gaps.add(`A request failed: ${error}`);
      return new Response(`${error}`, { status: 500 });
    },
  };
  const api = Deno.serve({ ...common, path: layout.socket }, apiHandler(world, front, catchUp));
  const gits = new Map(world.map((hub) => [hub, gitHandler(hub, front)]));
  const serveGit = (request: Request) => gits.get(hubFor(world, new URL(request.url).pathname))!(request);
  const git = Deno.serve({ ...common, ...certificate, hostname: "127.0.0.1", port: 0 }, serveGit);
  stack.defer(async () => {
    stop.abort();
    await Promise.all([api.finished, git.finished]);
  });
  const proxy = stack.use(await openProxy(hub.host, git.addr.port));

  const github: GitHub = Object.assign(front.conditions, acts(hub), {
    as: (login: string) => acts(hub, login),
    in: (slug: string) => acts(hubNamed(world, slug)!),
    fault: (fault: Fault) => front.fault(fault),
    settled: async () => void await Promise.all(automations.map((each) => each.settled())),
  });
  const cleanup = stack.move();
  return { hub, front, github, proxy: proxy.url, catchUp, [Symbol.asyncDispose]: () => cleanup.disposeAsync() };
}
