import { join } from "node:path";
import { clock } from "../../base/clock.ts";
import { backOff, type Retrying } from "../../base/retry.ts";
import { fatal } from "../../base/stop.ts";
import { ifPresent } from "../../base/system/look.ts";
import type { Output } from "../../base/system/process.ts";
import { formatDuration } from "../../base/text/duration.ts";
import { anyOf } from "../../base/text/pattern.ts";
import { oneLine } from "../../base/text/printable.ts";
import { type Address, addressOfUrl } from "../../core/address.ts";
import { BranchGone, type Credential, type Pushed, type Update } from "../../engine/ports/git.ts";
import type { Checkout } from "./checkout.ts";
import { httpsConfig } from "./credentials.ts";
import { complaintOf, type GitConfig } from "./git.ts";

/** Trouble that the next try may not meet. */
const TRANSIENT = anyOf({
  unreachable: /could not resolve|failed to connect|timed out|TLS/,
  cutOff: /connection (reset|refused|closed)|early EOF|hung up|empty reply/,
  busyServer: /(error:|HTTP) (5\d\d|429)/,
  busyCheckout: /cannot lock ref/,
}, "i");

/** In an incident, GitHub words its own failure as a rejection of the push. */
const SERVER_FAULT =
  /^remote: (Internal Server Error|fatal error in commit_refs)|\(Internal Server Error\)|failed to report status/m;

/** GitHub took too long to search a push for workflows. That passes, except in a huge repository. */
const WORKFLOW_TIMEOUT = /unable to determine if workflow/i;

const ONLY_WHAT_IS_ASKED = ["--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head"];

/** The remote: the only place where git holds a credential. */
export class Origin {
  readonly #fetched = new Map<string, string>();

  /** `github` is set when the remote is GitHub's own address. Any other remote is used as it is. */
  constructor(
    readonly checkout: Checkout,
    readonly defaultBranch: string,
    readonly retrying: Retrying,
    readonly github?: Required<Address> & { credential(): Promise<Credential | undefined> },
  ) {}

  /** What git needs to reach origin, or a submodule's address, without a keyboard. */
  async config(source = "origin"): Promise<GitConfig> {
    const [address, spellings] = source === "origin"
      ? [this.github, ["url", "pushurl"].flatMap((key) => this.checkout.config.get(`remote.origin.${key}`) ?? [])]
      : [addressOfUrl(source), [source]];
    if (!address || address.host !== this.github?.host) return [];
    return httpsConfig(address, spellings, await this.github.credential());
  }

  /** Runs git with the credential, again and again while the trouble looks like the network's. */
  async git(args: readonly string[], source = "origin", signal?: AbortSignal): Promise<Output> {
    for (let failures = 0, waited = 0;; failures++) {
      const config = await this.config(source);
      const output = await this.checkout.inTurn(() => this.checkout.tryGit(args, { config }));
      const isWorthATry = WORKFLOW_TIMEOUT.test(output.stdout + output.stderr) ? failures < 3 : isTransient(output);
      if (output.code === 0 || !isWorthATry || waited >= this.retrying.patience) return output;
      const pause = backOff(failures);
      this.retrying.onWait(`git ${args[0]} failed (${complaintOf(output)}); trying again in ${formatDuration(pause)}.`);
      await clock.sleep(pause, signal);
      waited += pause;
    }
  }

  /** Whether origin has the branch, or undefined if it does not answer. Nothing is written. */
  async has(branch: string): Promise<boolean | undefined> {
    const ref = `refs/heads/${branch}`;
    const { code, stdout } = await this.git(["ls-remote", "--heads", "origin", ref]);
    return code === 0 ? stdout.includes(`\t${ref}\n`) : undefined;
  }

  /** A partial clone downloads files as git reads them, which a workspace cannot do for itself. */
  async fetchFiles(commit: string): Promise<void> {
    if (!this.checkout.isOn("remote.origin.promisor")) return;
    const nothing = await this.checkout.git(["hash-object", "-t", "tree", "/dev/null"]);
    const output = await this.git(["diff", "--shortstat", "--no-ext-diff", "--no-textconv", nothing, commit]);
    if (output.code !== 0) {
      throw fatal(`Cannot fetch what this partial clone lacks: ${complaintOf(output)}\nCheck git fetch.`);
    }
  }

  /** Fetches branches, and returns their tips in the same order. */
  async fetch(branches: readonly string[], flags: readonly string[] = []): Promise<string[]> {
    const refspecs = [...new Set(branches)].map((name) => `+refs/heads/${name}:${trackingRef(name)}`);
    await this.fetchFrom("origin", refspecs, flags);
    const tips = (await this.checkout.git(["rev-parse", ...branches.map(trackingRef)])).split("\n");
    branches.forEach((branch, at) => this.#fetched.set(branch, tips[at]!));
    return tips;
  }

  /** A branch's tip at its latest fetch, or before the first one, its tracking ref. */
  lastFetched(branch: string): string {
    return this.#fetched.get(branch) ?? trackingRef(branch);
  }

  /** The same, for questions of ancestry: a shallow checkout is deepened. */
  fetchWithHistory(branches: readonly string[]): Promise<string[]> {
    const isShallow = ifPresent(() => Deno.statSync(join(this.checkout.gitDir, "shallow")));
    return this.fetch(branches, isShallow ? ["--unshallow"] : []);
  }

  async fetchFrom(source: string, refspecs: readonly string[], flags: readonly string[] = []): Promise<void> {
    const output = await this.git(
      ["fetch", ...ONLY_WHAT_IS_ASKED, ...flags, "--end-of-options", source, ...refspecs],
      source,
    );
    if (output.code === 0) return;
    const message = `Cannot fetch from ${source}: ${complaintOf(output)}\n` +
      "Nothing starts on an unknown base. Check git fetch and gh auth status.";
    throw /couldn't find remote ref/.test(output.stderr) ? new BranchGone(1, message) : fatal(message);
  }

  /** Drops the tracking ref of a branch that origin has deleted, unless it points elsewhere than at `tip`. */
  async forget(branch: string, tip: string): Promise<void> {
    await this.checkout.inTurn(() => this.checkout.tryGit(["update-ref", "-d", trackingRef(branch), tip]));
  }

  /** All the updates or none. No update overwrites a commit that it did not expect. */
  async push(
    updates: readonly Update[],
    { dryRun, signal }: { dryRun?: boolean; signal?: AbortSignal } = {},
  ): Promise<Pushed> {
    const ref = ({ branch }: Update): string => branch.startsWith("refs/") ? branch : `refs/heads/${branch}`;
    if (updates.some((update) => ref(update) === `refs/heads/${this.defaultBranch}`)) {
      throw fatal(
        `polako never pushes to the default branch, ${this.defaultBranch}.\nChoose another --branch-prefix or --base.`,
      );
    }
    // deno-fmt-ignore
    const output = await this.git([
      "push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no",
      ...(dryRun ? ["--dry-run"] : []), ...(updates.length > 1 ? ["--atomic"] : []),
      ...updates.map((update) => `--force-with-lease=${ref(update)}:${update.expected ?? ""}`),
      "origin", ...updates.map((update) => `${update.commit}:${ref(update)}`),
    ], "origin", signal);
    return pushResult(output);
  }
}

export function trackingRef(branch: string): string {
  return `refs/remotes/origin/${branch}`;
}

function isTransient({ timedOut, stdout, stderr }: Output): boolean {
  const isRejection = /^!/m.test(stdout);
  return timedOut || SERVER_FAULT.test(`${stdout}\n${stderr}`) || (TRANSIENT.test(stderr) && !isRejection);
}

export function pushResult(output: Output): Pushed {
  if (output.code === 0) return { kind: "pushed" };
  const rejection = /^!\t.*\t(.*)$/m.exec(output.stdout)?.[1];
  if (/stale info|already exists|but expected|incorrect old value/.test(output.stdout + output.stderr)) {
    return { kind: "overtaken" };
  }
  const remote = [...output.stderr.matchAll(/^remote: (.*\w.*)$/gm)].map(([, line]) => line).slice(0, 5).join(" ");
  return { kind: "refused", why: rejection ? oneLine(`${rejection} ${remote}`) : complaintOf(output) };
}
