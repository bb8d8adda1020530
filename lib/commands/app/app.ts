import { gateBase, refuseRedBase } from "../../engine/attempt/base.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import type { Request } from "../../core/batch/admission.ts";
import { Batch } from "../batch/batch.ts";
import { defaultsOf } from "../batch/defaults.ts";
import { completeFor } from "../batch/observe.ts";
import { runOnBoard } from "../batch/on_board.ts";
import { type Item, planBatch } from "../../core/batch/plan.ts";
import { branchesOf, type Row, rowsOf } from "../batch/report.ts";
import { noticeMerges } from "../drain/after_merge.ts";
import { reviewChange } from "../../adapters/git/review.ts";
import type { Base } from "../../adapters/git/workspace.ts";
import { editPull, findOpenPull, openPull } from "../../adapters/github/write_pulls.ts";
import { change } from "../../adapters/github/writes.ts";
import { proveBase, provePush } from "../shift/prove.ts";
import type { End } from "../shift/run.ts";
import { type Shift, syncBase } from "../shift/shift.ts";
import { Stop } from "../../base/stop.ts";
import { interrupted } from "../../base/system/interrupt.ts";
import { land } from "./land.ts";
import { lastWave, ownIssues, whyStop } from "./progress.ts";
import { score } from "./score.ts";
import { SCORECARD, scorecardBody, scoreOf } from "./scorecard.ts";
import type { Criterion } from "./spec.ts";
import { currentSpec, type Pinned } from "./tag.ts";
import { openWave } from "./wave.ts";

/** The issues that a killed shift left half done, or that a human has unparked since. */
export async function unfinished(
  project: Pick<Shift, "observer" | "settings">,
  snapshot: Snapshot,
  spec: Pinned,
): Promise<Item[]> {
  const approved = new Set(ownIssues(snapshot, spec.commit).map(({ number }) => number));
  const request: Request = { numbers: [...approved], policy: { ...project.settings, approved }, ungated: false };
  const plan = planBatch(await completeFor(project, snapshot, request), request);
  // An absorbed issue is closed when its blocker lands, so it counts while that is still to come.
  return [...plan.values()].filter(({ state, parents }) =>
    state === "absorbed" ? parents.length > 0 : ["planned", "open", "done"].includes(state)
  );
}

/** Waves, until a reason to stop: propose, build, land, score. */
export class App {
  criteria: readonly Criterion[];
  /** How many criteria each wave of this shift ticked. */
  readonly gains: number[] = [];
  pull?: { number: number; url: string };
  /** The issues that were worked and did not land. */
  readonly left = new Map<number, Pick<Row, "number" | "result" | "why">>();
  readonly #approved = new Set<number>();

  constructor(readonly shift: Shift, readonly spec: Pinned, readonly jobs: number, criteria: readonly Criterion[]) {
    this.criteria = criteria;
    shift.policy = { ...shift.policy, approved: this.#approved };
  }

  async run(snapshot: Snapshot): Promise<End> {
    const { shift, spec } = this;
    const landing = await syncBase(shift);
    await this.#prove(landing);
    this.criteria = await score(shift, spec, landing);

    const leftOver = await unfinished(shift, snapshot, spec);
    if (leftOver.length > 0) {
      const gain = await this.#build(snapshot, leftOver.map(({ number }) => number));
      // Only to land what was built already is not a wave.
      if (leftOver.some(({ state }) => state === "planned")) this.gains.push(gain);
    }

    const reason = await this.#runWaves(snapshot);
    await this.#handOver(snapshot, reason);
    return { reason, event: this.criteria.every(({ ticked }) => ticked) ? "cleared" : "stuck" };
  }

  async #prove(landing: Base): Promise<void> {
    const { shift } = this;
    await provePush(shift, landing);
    await proveBase(shift, landing);
    // If it fails already, every pull request would take the blame.
    const { integrationVerify, redBase } = shift.settings;
    if (integrationVerify && !redBase) refuseRedBase(landing, await gateBase(shift, landing, integrationVerify));
  }

  /** Returns why it stopped. */
  async #runWaves(snapshot: Snapshot): Promise<string> {
    const { shift, spec } = this;
    for (let wave = lastWave(snapshot, spec.commit) + 1;; wave++) {
      const reason = this.#whyStop();
      if (reason) return reason;
      const filed = await openWave(shift, spec, this.criteria, await syncBase(shift), wave).catch(async (error) => {
        // What has landed so far is still its owner's to review.
        if (error instanceof Stop && !interrupted.aborted) await this.#handOver(snapshot, "a wave could not be opened");
        throw error;
      });
      if (filed.length === 0) return "nothing is left to open";
      // Lookups by number show the new issues at once; the list may not.
      const fresh = await shift.observer.complete(await shift.observer.read(), shift.policy, filed, []);
      this.gains.push(await this.#build(fresh, filed));
    }
  }

  #whyStop(): string | undefined {
    const { settings, meter } = this.shift;
    return whyStop({
      criteria: this.criteria,
      gains: this.gains,
      waves: settings.waves,
      spent: meter.isSpent ? settings.maxSessionCost : undefined,
    });
  }

  /** Works the issues as a batch, lands what is green, and scores the result. Returns how many criteria that ticked. */
  async #build(snapshot: Snapshot, numbers: number[]): Promise<number> {
    const { shift, spec } = this;
    for (const number of numbers) this.#approved.add(number);
    const batch = new Batch(shift, snapshot, numbers, this.jobs, defaultsOf(shift.commands));
    await runOnBoard(batch);
    // Nothing lands on a spec that has drifted meanwhile.
    await currentSpec(shift.checkout, spec, await syncBase(shift));
    await this.#conclude(batch, await land(shift, batch.snapshot, branchesOf(batch, ["green"])));
    await noticeMerges(shift, await shift.observer.read());
    const before = this.criteria;
    this.criteria = await score(shift, spec, await syncBase(shift));
    shift.log.say(`${scoreOf(this.criteria)} are ticked.`);
    return this.criteria.filter(({ ticked }, index) => ticked && !before[index]!.ticked).length;
  }

  /** Closes the issues that a landed blocker has done too, and notes those that stay out. */
  async #conclude(batch: Batch, landed: readonly number[]): Promise<void> {
    const { client, repo, log, policy } = this.shift;
    const { plan, snapshot } = batch;
    for (const { number, result, why } of rowsOf(batch)) {
      const { state, parents } = plan.get(number)!;
      const issue = snapshot.issues.get(number);
      if (!issue || state === "done" || landed.includes(number)) continue;
      if (state === "absorbed" && parents.length > 0 && parents.every((parent) => landed.includes(parent))) {
        await change(client, repo, issue, { close: true, remove: [policy.reviewLabel] });
        log.say(`#${number} closed, as the blocker that does it has landed`);
      } else {
        this.left.set(number, { number, result, why: why ?? "it is stacked on one that did not land" });
      }
    }
  }

  /** One pull request from the landing branch to the default branch, for a human to merge. */
  async #handOver({ pulls }: Snapshot, reason: string): Promise<void> {
    const { client, repo, origin, checkout, secrets, seeded } = this.shift;
    const landing = await syncBase(this.shift);
    const [base] = await origin.fetchWithHistory([origin.defaultBranch]) as [string];
    // After a squash, or a close, only its pull request shows that the owner has dealt with this very commit.
    const last = pulls.get(landing.name)?.at(-1);
    const isDealtWith = last?.head === landing.commit && last.state !== "open";
    if (isDealtWith || await checkout.contains(base, landing.commit)) return;

    const range = { base, head: landing.commit, published: [landing.commit] };
    const { flags } = await reviewChange(checkout, range, secrets.values, seeded);
    const body = scorecardBody(this.spec, this.criteria, reason, flags, secrets);
    const open = await findOpenPull(client, repo, landing.name);
    if (open?.body?.includes(SCORECARD) && open.body !== body) await editPull(client, open, { body });
    const { number, url } = open ??
      await openPull(client, repo, {
        branch: landing.name,
        base: origin.defaultBranch,
        title: "Build the application of docs/spec.md",
        body,
        draft: false,
      });
    this.pull = { number, url };
  }
}
