import { join } from "node:path";
import { messageOf } from "../../base/stop.ts";
import { makePrivateFolder } from "../../base/system/folders.ts";
import { interrupted, regardless } from "../../base/system/interrupt.ts";
import { ifPresent, ifReadable, statOf } from "../../base/system/look.ts";
import { type Command, type Output, run, stream } from "../../base/system/process.ts";
import { removeFolder } from "../../base/system/remove_folder.ts";
import type { Trash } from "../../base/system/trash.ts";
import { tailKeeper } from "../../base/text/tail.ts";
import { EMPTY_MEMO, type Memo } from "../../core/attempt/memo.ts";
import type { Base } from "../../core/backlog/stack.ts";
import { keptRef, type Place, placeOf } from "../../core/place.ts";
import type { Sandbox } from "../../engine/ports/sandbox.ts";
import { type Collected, type Note, type Workspace, WorkspaceError } from "../../engine/ports/workspace.ts";
import type { Checkout } from "./checkout.ts";
import { complaintOf, GIT_LIMIT, gitEnv } from "./git.ts";
import { isLent, lend, lendHistory, share, type Stores, storesOf } from "./lend.ts";
import { fetchLargeFiles, takeLargeFiles } from "./lfs.ts";
import type { Origin } from "./origin.ts";
import { copySeedsAndHooks } from "./seed.ts";
import { fetchSubmodules, refuseSubmoduleWork } from "./submodules.ts";
import { excludeLine, type Identity, verbatimLine, workspaceConfig } from "./workspace_config.ts";
import * as scripts from "./scripts.ts";

/** What all the workspaces of one repository share. */
export interface WorkspaceSources {
  checkout: Checkout;
  origin: Origin;
  sandbox: Sandbox;
  /** The repository's state folder. */
  state: string;
  identity: Identity;
  /** The checkout's untracked files that each workspace gets a copy of. */
  seeded: string[];
  hasSubmodules: boolean;
  /** Without it, whoever removes a workspace waits until it is deleted. */
  trash?: Trash;
}

/** A private clone that borrows copies of origin's objects. All git in it is confined; only checked objects come out. */
export class GitWorkspace implements Workspace {
  readonly place: Place;
  readonly #stores: Stores;
  #note: Note;

  constructor(readonly sources: WorkspaceSources, readonly name: string, readonly branch = name) {
    const place = placeOf(sources.state, name);
    this.#stores = storesOf(sources.state, place.aside);
    this.place = { ...place, read: Object.values(this.#stores) };
    // A power cut may leave it empty or torn. It only ever saved work.
    this.#note = ifReadable(() => JSON.parse(Deno.readTextFileSync(this.#noteFile))) ?? {};
  }

  get path(): string {
    return this.place.workspace;
  }

  get exists(): boolean {
    return ifPresent(() => Deno.lstatSync(this.path)) !== undefined;
  }

  /** Holds the latest collected commit in the checkout, so that the work outlives the workspace. */
  get ref(): string {
    return `refs/polako/${this.name}`;
  }

  get note(): Readonly<Note> {
    return this.#note;
  }

  get memo(): Readonly<Memo> {
    return { ...EMPTY_MEMO, ...this.#note.memo };
  }

  memorize(changes: Partial<Memo>): void {
    this.remember({ memo: { ...this.memo, ...changes } });
  }

  remember(changes: Note): void {
    this.#note = { ...this.#note, ...changes };
    makePrivateFolder(this.place.aside);
    Deno.writeTextFileSync(`${this.#noteFile}.new`, JSON.stringify(this.#note), { mode: 0o600 });
    Deno.renameSync(`${this.#noteFile}.new`, this.#noteFile);
  }

  async moveTo(commit: string, base: Base, { asCloned = false } = {}): Promise<void> {
    const { origin } = this.sources;
    // What the workspace made itself, origin does not have.
    for (const wanted of new Set([base.commit, commit === this.#note.collected ? base.commit : commit])) {
      await origin.fetchFiles(wanted);
      await fetchLargeFiles(origin, wanted);
    }
    await this.#lend(commit, base.commit);
    this.remember({ disposable: true, verbatim: undefined });
    makePrivateFolder(this.path);
    const args = [commit, base.name, base.commit];
    await this.#settle(await this.script(scripts.MOVE, asCloned ? args : [...args, "survey"]));
    this.remember({ start: commit, disposable: false });
  }

  async equip(commit: string): Promise<void> {
    const { checkout, origin, hasSubmodules } = this.sources;
    const pins = hasSubmodules ? await fetchSubmodules(origin, commit) : [];
    for (const [, pinned] of pins) await share(checkout, this.#stores, pinned);
    if (pins.length > 0) await this.script(scripts.SUBMODULES, pins.flat());
    await copySeedsAndHooks(this);
  }

  async refuseSubmoduleWork(commit: string): Promise<void> {
    if (this.sources.hasSubmodules) await refuseSubmoduleWork(this.sources.origin, this, commit);
  }

  async fingerprint(): Promise<string | undefined> {
    const { code, stdout } = await this.tryScript(scripts.FINGERPRINT, []);
    return code === 0 ? stdout : undefined;
  }

  async markIgnored(): Promise<() => Promise<void>> {
    const ignored = await this.script("git ls-files -z --others --ignored --exclude-standard --directory", []);
    const kept = ignored.split("\0").filter(Boolean).map((path) => `--exclude=${excludeLine(path).slice(0, -1)}`);
    return async () => void await this.script('git clean -q -f -f -d -x "$@"', kept);
  }

  async disposably<T>(commit: string, leftovers: "keep" | "clean", work: () => Promise<T>): Promise<T> {
    this.remember({ disposable: true });
    const result = await work();
    const [config, ...untracked] = (await this.script(scripts.DISCARD, [commit, leftovers])).split("\0");
    if (leftovers === "keep") this.remember({ config });
    await this.ignore(untracked.filter(Boolean));
    this.remember({ disposable: false });
    return result;
  }

  /** Keeps paths out of every later commit. */
  async ignore(paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    this.remember({ exclude: [...new Set([...this.#note.exclude ?? [], ...paths.map(excludeLine)])] });
    await this.script(scripts.RESTORE, []);
  }

  async reopen(): Promise<void> {
    await this.#borrow(this.#note.start);
    const [rules = "", ...untracked] = (await this.script(scripts.REOPEN, [])).split("\0");
    this.remember({ exclude: [...new Set([...this.#note.exclude ?? [], ...rules.match(/^[^"\n].*\n/gm) ?? []])] });
    await this.#leaveAside(untracked.filter((path) => path.endsWith("/")));
  }

  async collect(fallback: string, message: string, leftovers: "commit" | "shelve" = "commit"): Promise<Collected> {
    const { checkout, origin } = this.sources;
    await this.#borrow(this.#note.start ?? fallback);
    // What setup was doing when it was cut off cannot be told from what a person has done since.
    const args = [this.#note.start ?? fallback, message, this.#note.disposable ? "shelve" : leftovers];
    const said = await this.pipe(scripts.COLLECT, args, ["unpack-objects", "-q", "--strict"]);
    const [, head, rescued, shelved] = /([0-9a-f]{40,64}) (yes|no) ?([0-9a-f]{40,64})?$/.exec(said.trim()) ?? [];
    if (!head) throw new WorkspaceError("git did not name the workspace's commit.");
    const keep = (ref: string, commit: string): Promise<void> =>
      checkout.setRef(ref, commit, { signal: regardless }).catch((error) => {
        throw new WorkspaceError(messageOf(error));
      });
    if (shelved) await keep(keptRef(this.name, shelved), shelved);
    await keep(this.ref, head);
    await takeLargeFiles(origin, this, head);
    this.remember({ disposable: false, collected: head });
    if (shelved) await this.#settle(await this.script(scripts.SURVEY, []));
    return { head, rescued: rescued === "yes", shelved };
  }

  async combine(args: readonly string[], commit: string): Promise<string[] | undefined> {
    if (commit !== this.#note.start) await fetchLargeFiles(this.sources.origin, commit);
    await this.#borrow(commit);
    const { code, stdout } = await this.tryScript(scripts.COMBINE, args);
    if (code !== 0) return stdout.split("\n").filter(Boolean);
    await this.#settle(stdout);
    return undefined;
  }

  async inspect(): Promise<{ head: string; dirty: boolean } | undefined> {
    await this.#borrow(this.#note.start);
    const { code, stdout } = await this.tryScript(scripts.INSPECT, []);
    const [head, ...changes] = stdout.trim().split("\n");
    const dirty = changes.length > 0 || (this.#note.leftAside ?? []).some((path) => statOf(join(this.path, path)));
    return code === 0 && /^[0-9a-f]{40,64}$/.test(head!) ? { head: head!, dirty } : undefined;
  }

  async remove(): Promise<void> {
    for (const path of [this.path, this.place.aside]) await (this.sources.trash?.discard(path) ?? removeFolder(path));
    if (this.#note.collected) await this.sources.checkout.setRef(this.ref, undefined, { signal: regardless });
    this.#note = {};
  }

  /** Feeds a script's output to git in the checkout, even after an interrupt. Returns the end of its standard error. */
  async pipe(text: string, args: readonly string[], into: readonly string[]): Promise<string> {
    const { readable, writable } = new TransformStream<Uint8Array>();
    const writer = writable.getWriter();
    const said = tailKeeper();
    const [sent, taken] = await Promise.all([
      stream(this.command(text, args, regardless), (chunk) => writer.write(chunk).catch(() => {}), said.add)
        .finally(() => writer.close().catch(() => {})),
      this.sources.checkout.tryGit(into, { stdin: readable, signal: regardless }),
    ]);
    if (sent.code !== 0) {
      throw new WorkspaceError(`Cannot read the workspace: ${complaintOf({ ...sent, stderr: said.text() })}`);
    }
    if (taken.code !== 0) throw new WorkspaceError(`What the workspace holds is damaged: ${complaintOf(taken)}`);
    return said.text();
  }

  async script(text: string, args: readonly string[]): Promise<string> {
    const output = await this.tryScript(text, args);
    if (output.code !== 0) throw new WorkspaceError(`git failed in the workspace: ${complaintOf(output)}`);
    return output.stdout;
  }

  tryScript(text: string, args: readonly string[]): Promise<Output> {
    return run(this.command(text, args));
  }

  command(script: string, args: readonly string[], signal = interrupted): Command {
    const { checkout, sandbox, identity } = this.sources;
    const env = {
      ...gitEnv(),
      GIT_NO_REPLACE_OBJECTS: "1",
      POLAKO_BRANCH: this.branch,
      POLAKO_SHARED: this.#stores.shared,
      POLAKO_LENT: this.#stores.own,
      POLAKO_GIT_CONFIG: this.#note.config ?? workspaceConfig(checkout.config, identity),
      POLAKO_GIT_SHALLOW: ifPresent(() => Deno.readTextFileSync(join(checkout.gitDir, "shallow"))) ?? "",
    };
    const { exclude = [], verbatim = [] } = this.#note;
    const confined = sandbox.enclose(this.place, ["sh", "-c", script, "sh", ...args], {
      env,
      onlyLooks: script === scripts.INSPECT || script === scripts.HISTORY,
    });
    return { ...confined, stdin: [...exclude, ...verbatim.map(verbatimLine)].join(""), limit: GIT_LIMIT, signal };
  }

  /** Acts on what `SURVEY` printed, so that the workspace is clean and nothing in it is lost. */
  async #settle(survey: string): Promise<void> {
    const [untracked = [], modified = []] = survey.split("//\0").map((list) => list.split("\0").filter(Boolean));
    await this.#leaveAside(untracked);
    if (modified.length === 0) return;
    this.remember({ verbatim: [...this.#note.verbatim ?? [], ...modified] });
    await this.script(scripts.REFRESH, []);
  }

  async #leaveAside(paths: readonly string[]): Promise<void> {
    if (paths.length > 0) this.remember({ leftAside: [...this.#note.leftAside ?? [], ...paths] });
    await this.ignore(paths);
  }

  /** Makes a commit of the checkout readable here. If the checkout has lost it, the next script says so. */
  async #borrow(commit: string | undefined): Promise<void> {
    const { checkout } = this.sources;
    if (!commit || isLent(checkout, this.#stores, commit)) return;
    if (await checkout.commit(commit)) await this.#lend(commit);
  }

  async #lend(commit: string, base?: string): Promise<void> {
    const { origin } = this.sources;
    await lend(origin, this.#stores, commit, base);
    await lendHistory(origin, this.#stores, async () => this.exists ? await this.script(scripts.HISTORY, []) : "");
  }

  get #noteFile(): string {
    return join(this.place.aside, "note.json");
  }
}
