import { setTimeout as delay } from "node:timers/promises";
import { removeFolder } from "../../lib/base/system/remove_folder.ts";
import { environment, type Layout, makeLayout, originUrl } from "./environment.ts";
import { writeHome, writeLaunchers } from "./home.ts";
import { type GitHub, openGitHub } from "./github/github.ts";
import { openModel } from "./model/server.ts";
import { type Handle, type Result, type RunOptions, start } from "./process.ts";
import { type Report, report } from "./report.ts";
import { checkScenario, type Scenario } from "./scenario.ts";

export type { Handle, Report, Result, RunOptions, Scenario };

export interface Stage extends Layout, AsyncDisposable {
  env: Record<string, string>;
  github: GitHub;
  start(argv: string[], options?: RunOptions): Handle;
  run(argv: string[], options?: RunOptions): Promise<Result>;
  /** Runs a script with `sh -e`. */
  sh(script: string, options?: RunOptions): Promise<Result>;
  /** Waits until the predicate holds for a fresh report, and returns its value. */
  until<T>(predicate: (report: Report) => T | Promise<T>, timeout?: number): Promise<NonNullable<T>>;
  report(): Promise<Report>;
}

/** Sets up a checkout of acme/app, with a local GitHub and a scripted model behind it. */
export async function openStage(given: Scenario = {}): Promise<Stage> {
  checkScenario(given);
  const scenario: Scenario = { time: "fast", ...given };
  await using stack = new AsyncDisposableStack();
  const layout = makeLayout();
  stack.defer(() => removeTree(layout.root));
  const server = stack.use(await openGitHub(layout, scenario));
  const model = stack.use(openModel(scenario.agent ?? {}, Object.keys(scenario.repo?.files ?? {})[0]));
  const env = environment(layout, scenario, { proxy: server.proxy, model: model.url });
  writeHome(layout);
  writeLaunchers(layout, scenario);
  for (const hub of server.hub.world) {
    const checkout = hub === server.hub ? layout.checkout : `${layout.root}/${hub.name}`;
    hub.git.clone(checkout, originUrl(layout, scenario, hub.slug));
  }

  const handles: Handle[] = [];
  stack.defer(async () => {
    for (const handle of handles) handle.killGroup();
    await Promise.allSettled(handles.map((handle) => handle.done));
  });

  const cleanup = stack.move();
  const stage: Stage = {
    ...layout,
    env,
    github: server.github,
    start(argv, options = {}) {
      const handle = start(argv, { cwd: layout.checkout, ...options, env: { ...env, ...options.env } });
      handles.push(handle);
      return handle;
    },
    run: (argv, options) => stage.start(argv, options).done,
    sh: (script, options) => stage.run(["sh", "-ec", script], options),
    async until(predicate, timeout = 60_000) {
      for (const deadline = Date.now() + timeout; Date.now() < deadline; await delay(20)) {
        const value = await predicate(await stage.report());
        if (value) return value;
      }
      throw new Error(`Still false after ${timeout} ms: ${predicate}\n${handles.at(-1)?.output ?? ""}`);
    },
    report() {
      server.catchUp();
      return Promise.resolve(report(server.hub, server.front, model.runs));
    },
    [Symbol.asyncDispose]: () => cleanup.disposeAsync(),
  };
  return stage;
}

/** A killed command's children may still be writing, hence the retries. */
export async function removeTree(root: string): Promise<void> {
  for (let triesLeft = 20;; triesLeft--) {
    try {
      return await removeFolder(root);
    } catch (error) {
      if (triesLeft === 0) throw error;
      await delay(100);
    }
  }
}
