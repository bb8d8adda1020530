import { type Handle, start } from "../process.ts";
import { isGreen, setCheck } from "./checks.ts";
import { mergePull } from "./merge.ts";
import { DEFAULT_BRANCH, type Hub, OPERATOR, Refusal } from "./state.ts";

const JOB = `git clone -q --shared --no-checkout "$1" . && git checkout -q "$GITHUB_SHA" && exec sh -c "$2" 2>&1`;

/** What happens by itself: CI runs on each new head, and the maintainer merges what is green. */
export class Automation implements AsyncDisposable {
  readonly #hub: Hub;
  readonly #root: string;
  readonly #tested = new Set<string>();
  readonly #jobs = new Map<Handle, Promise<void>>();
  #timer?: ReturnType<typeof setTimeout>;
  #stopped = false;

  constructor(hub: Hub, root: string) {
    this.#hub = hub;
    this.#root = root;
    hub.changed = () => {
      if (!this.#stopped) this.#timer ??= setTimeout(() => this.#act());
    };
    this.#act();
  }

  /** Resolves once no CI job is running and nothing is left to merge. */
  async settled(): Promise<void> {
    while (this.#timer !== undefined || this.#jobs.size > 0) {
      if (this.#timer !== undefined) this.#act();
      await Promise.all(this.#jobs.values());
    }
  }

  #act(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const hub = this.#hub, { maintainer = "never" } = hub.scenario;
    const tip = hub.branches.get(DEFAULT_BRANCH);
    for (const pull of hub.openPulls) this.#test(pull.headSha, pull.head, "pull_request");
    if (tip) this.#test(tip, DEFAULT_BRANCH, "push");
    if (maintainer === "never") return;
    for (const pull of [...hub.openPulls]) {
      if (pull.draft || !isGreen(hub, pull.headSha)) continue;
      try {
        mergePull(hub, OPERATOR, pull, maintainer);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }
  }

  #test(sha: string, branch: string, event: string): void {
    const hub = this.#hub, { ci } = hub.scenario;
    if (!ci || this.#tested.has(sha)) return;
    this.#tested.add(sha);
    setCheck(hub, "run", sha, "ci", "in_progress", { step: ci, event });
    const cwd = `${this.#root}/ci/${sha}`;
    Deno.mkdirSync(cwd, { recursive: true });
    const actions = { CI: "true", GITHUB_SHA: sha, GITHUB_REF_NAME: branch, GITHUB_EVENT_NAME: event };
    const env = { ...hub.git.env, ...actions, HOME: `${this.#root}/ci`, STAGE_ROOT: this.#root };
    const job = start(["sh", "-c", JOB, "ci", hub.git.path, ci], { cwd, env, timeout: 600_000 });
    const outcome = job.done.then(({ code }) => code === 0 ? "success" : "failure", () => "timed_out");
    const finish = (state: string) => {
      this.#jobs.delete(job);
      setCheck(hub, "run", sha, "ci", state, { log: job.output });
    };
    this.#jobs.set(job, outcome.then(finish));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    for (const job of this.#jobs.keys()) job.killGroup();
    await Promise.all(this.#jobs.values());
  }
}
