import { type Begun, untilAborted } from "../../base/system/early_work.ts";
import { canMove, canWait, installsInPlace } from "../../core/project/overlap.ts";
import type { Change } from "../../core/proof/change/change.ts";
import { HEAD_START, headStartOf } from "../gate_queue.ts";
import type { Tools } from "../tools.ts";
import { type Context, runCommand } from "./command.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { type Clone, type CloneTools, withFreshClone } from "./fresh_clone.ts";

/** A clone that has been set up, and in which nothing else has run. */
interface Spare {
  commit: string;
  ready: Promise<{ context: Context; fingerprint: string } | undefined>;
  release(): void;
}

/** One for the gate, and two for the first runs of its proof. */
const COUNT = 3;

/**
 * Clones that are set up while the agent works, so that its commit's gate need not wait for setup. A fresh clone of that
 * commit is set up beside the gate all the same, and a result counts only if setup made the very same files in both.
 */
export class Spares implements Disposable {
  readonly #spares: Spare[] = [];
  #fresh?: Begun<string | undefined> & { head: string };

  constructor(readonly tools: CloneTools & Tools<"gates" | "clock">, readonly owner: Omit<Clone, "name" | "commit">) {}

  prepare(commit: string): void {
    const { gates, commands: { setup = "" }, settings, sandbox } = this.tools;
    if (!gates.isWorthStartingEarly("setup") || !installsInPlace(setup)) return;
    if (gates.setupReadsCode || !canWait(settings) || !sandbox.confined) return;
    while (this.#spares.length < COUNT) {
      const ready = Promise.withResolvers<Awaited<Spare["ready"]>>();
      const { done, stop } = this.#setUp(commit, HEAD_START, (context, fingerprint) => {
        ready.resolve({ context, fingerprint });
        return untilAborted(context.signal!);
      });
      done.then(() => ready.resolve(undefined));
      this.#spares.push({ commit, ready: ready.promise, release: stop });
    }
  }

  /** Offers the spares for runs on this commit, or on a part of its change. One that alters a manifest gets none. */
  offerFor(head: string, change: Change): void {
    const isOffered = this.#spares.length > 0 && !change.some(({ role }) => role === "build");
    this.#fresh?.stop();
    const delay = headStartOf(this.tools.gates.took);
    this.#fresh = isOffered ? { ...this.#setUp(head, delay, (_, print) => Promise.resolve(print)), head } : undefined;
  }

  /** Runs `work` in a spare that has been moved to the clone's commit. Undefined if it has to run in a fresh clone after all. */
  async run<T>(clone: Clone, work: (context: Context) => Promise<T>): Promise<T | undefined> {
    const { gates, git: { objects } } = this.tools;
    const fresh = this.#fresh;
    const spare = fresh && this.#spares.shift();
    if (!spare) return undefined;
    try {
      const commits = [...new Set([clone.commit, fresh.head])];
      const [changes, tried = changes] = await Promise.all(commits.map((it) => objects.changes(spare.commit, it)));
      const ready = canMove(changes!, tried!) && await spare.ready;
      if (!ready) return undefined;
      const { workspace } = ready.context;
      const run = gates.early.start(async (signal) => {
        await workspace.moveTo(clone.commit, clone.base, { asCloned: true });
        await workspace.equip(clone.commit);
        return await work({ ...ready.context, signal });
      }, clone.signal);
      const fingerprint = await fresh.done;
      const isSame = fingerprint === ready.fingerprint;
      if (fingerprint && !isSame) gates.setupReadsCode = true;
      if (!isSame) run.stop();
      const result = await run.done;
      return isSame ? result : undefined;
    } finally {
      spare.release();
    }
  }

  [Symbol.dispose](): void {
    this.#fresh?.stop();
    for (const { release } of this.#spares.splice(0)) release();
  }

  /** Sets a clone up in the background, and lends it to `then` unless that fails or leaves it without a fingerprint. */
  #setUp<T>(
    commit: string,
    delay: number,
    then: (context: Context, fingerprint: string) => Promise<T>,
  ): Begun<T | undefined> {
    const { tools, owner } = this;
    const { gates, git, commands, clock, sandbox } = tools;
    // The lowest free name, so that a later shift replaces what a killed one left.
    let name = "_spare-1";
    for (let next = 2; gates.spares.has(name); next++) name = `_spare-${next}`;
    gates.spares.add(name);
    const clone = { ...owner, commit, name, asCloned: true };
    return gates.early.start(
      (signal) =>
        clock.sleep(delay, signal).then(() =>
          withFreshClone(git, clone, async (workspace) => {
            const context = { id: owner.id!, workspace, signal };
            await workspace.equip(commit);
            const { ok } = await gates.setupTurn(() => runCommand(tools, context, "setup", commands.setup!));
            const fingerprint = ok && await fingerprintOf(workspace, sandbox);
            return fingerprint ? await then(context, fingerprint) : undefined;
          })
        ).finally(() => gates.spares.delete(name)),
      owner.signal,
    );
  }
}
