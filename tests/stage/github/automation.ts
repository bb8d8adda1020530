import { setTimeout as delay } from "node:timers/promises";
import { type Handle, start } from "../process.ts";
import { isGreen, runOf, setCheck } from "./checks.ts";
import { enqueue, mergePull } from "./merge.ts";
import { demandsOn } from "./rules.ts";
import { DEFAULT_BRANCH, type Hub, OPERATOR, Refusal, type Run } from "./state.ts";

const JOB = `git clone -q --shared --no-checkout "$1" . && git checkout -q "$GITHUB_SHA" && exec sh -c "$2" 2>&1`;
/** How long a job takes to register as a check, and a pull request to get through the merge queue. */
const TURN_MS = 100;

/** What happens by itself: CI runs on each new head, and the maintainer merges what is green. */
export class Automation implements AsyncDisposable {
  readonly #hub: Hub;
  readonly #root: string;
  readonly #commands: Record<string, string>;
  readonly #tested = new Set<string>();
  readonly #tasks = new Set<Promise<void>>();
  readonly #children = new Set<Handle>();
  #timer?: ReturnType<typeof setTimeout>;
  #stopped = false;

  constructor(hub: Hub, root: string) {
    const { ci = {} } = hub.scenario;
    this.#hub = hub;
    this.#root = root;
    this.#commands = typeof ci === "string" ? { ci } : ci;
    hub.changed = () => {
      if (!this.#stopped) this.#timer ??= setTimeout(() => this.#act());
    };
    this.#act();
  }

  /** Resolves once no CI job is running and nothing is left to merge. */
  async settled(): Promise<void> {
    while (this.#timer !== undefined || this.#tasks.size > 0) {
      if (this.#timer !== undefined) this.#act();
      await Promise.all(this.#tasks);
    }
  }

  #act(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const hub = this.#hub, { maintainer = "never" } = hub.scenario, { ciBranches } = hub.repo;
    const tip = hub.branches.get(DEFAULT_BRANCH);
    for (const { headSha, head, base } of hub.openPulls) {
      if (ciBranches && !ciBranches.includes(base)) this.#tested.add(headSha);
      this.#test(headSha, head, "pull_request");
    }
    if (tip) this.#test(tip, DEFAULT_BRANCH, "push");
    if (maintainer === "never") return;
    for (const pull of [...hub.openPulls]) {
      if (pull.draft || pull.queued || !isGreen(hub, pull.headSha)) continue;
      const merge = () => unlessRefused(() => mergePull(hub, OPERATOR, pull, maintainer));
      if (demandsOn(hub, pull.base).queue) unlessRefused(() => enqueue(hub, OPERATOR, pull));
      if (pull.queued) this.#track(delay(TURN_MS).then(merge));
      else merge();
    }
  }

  #track(work: Promise<void>): void {
    const task = work.finally(() => this.#tasks.delete(task));
    this.#tasks.add(task);
  }

  #test(sha: string, branch: string, event: string): void {
    const hub = this.#hub, names = Object.keys(this.#commands);
    if (names.length === 0 || this.#tested.has(sha)) return;
    this.#tested.add(sha);
    const run = runOf(hub, sha, "CI", event);
    if (event === "pull_request") run.neverStarted = hub.repo.ciNeverStarts;
    if (run.neverStarted) return;
    run.rerun = (names) => this.#track(this.#runJobs(run, branch, names));
    run.rerun(names);
  }

  /** As with `needs`, a job is no check until the one before it has ended. */
  async #runJobs(run: Run, branch: string, names: string[]): Promise<void> {
    const hub = this.#hub, { sha, event } = run;
    const actions = { CI: "true", GITHUB_SHA: sha, GITHUB_REF_NAME: branch, GITHUB_EVENT_NAME: event };
    const env = { ...hub.git.env, ...actions, HOME: `${this.#root}/ci`, STAGE_ROOT: this.#root };
    run.hasMoreJobs = true;
    for (const name of names) {
      if (this.#stopped) return;
      const step = this.#commands[name]!, cwd = `${env.HOME}/${hub.name}-${sha}-${run.attempt}-${names.indexOf(name)}`;
      Deno.mkdirSync(cwd, { recursive: true });
      const job = start(["sh", "-c", JOB, "ci", hub.git.path, step], { cwd, env, timeout: 600_000 });
      this.#children.add(job);
      await delay(TURN_MS);
      setCheck(hub, "run", sha, name, "in_progress", { step });
      const state = await job.done.then(({ code }) => code === 0 ? "success" : "failure", () => "timed_out");
      this.#children.delete(job);
      setCheck(hub, "run", sha, name, state, { log: job.output });
    }
    run.hasMoreJobs = false;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    for (const job of this.#children) job.killGroup();
    await Promise.all(this.#tasks);
  }
}

function unlessRefused(act: () => void): void {
  try {
    act();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}
