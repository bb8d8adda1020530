import { join } from "node:path";
import { messageOf } from "../../base/stop.ts";
import { makePrivateFolder } from "../../base/system/folders.ts";
import { interrupted, regardless } from "../../base/system/interrupt.ts";
import { ifPresent } from "../../base/system/look.ts";
import { type Command, type Output, run, stream } from "../../base/system/process.ts";
import { removeFolder } from "../../base/system/remove_folder.ts";
import { tailKeeper } from "../../base/text/tail.ts";
import { type Place, placeOf } from "../../core/place.ts";
import type { Sandbox } from "../../engine/ports/sandbox.ts";
import type { Checkout } from "./checkout.ts";
import { complaintOf, GIT_LIMIT, gitEnv } from "./git.ts";
import { excludeLine, type Identity, workspaceConfig } from "./workspace_config.ts";
import * as scripts from "./scripts.ts";

/** What all the workspaces of one repository share. */
export interface Yard {
  checkout: Checkout;
  sandbox: Sandbox;
  /** The repository's state folder. */
  state: string;
  identity: Identity;
}

/** A branch of origin, and where it stood. */
export interface Base {
  name: string;
  commit: string;
}

/** What the supervisor remembers beside a workspace, out of the agent's reach. It only ever saves work. */
export interface Note {
  /** The commit that the work was put on. */
  start?: string;
  /** Its head when it was last collected. */
  collected?: string;
  /** When its first setup ended. What is ignored and newer is an agent's doing. */
  prepared?: string;
  config?: string;
  exclude?: string[];
  /** Uncommitted changes are setup's or the gate's, and not worth keeping. */
  disposable?: boolean;
  servicesUp?: boolean;
  /** For the caller's own use. */
  memo?: unknown;
}

/** Something is wrong with one workspace. It parks an issue and does not stop a shift. */
export class WorkspaceError extends Error {}

/** A private clone that borrows the checkout's objects. All git in it is confined; only checked objects come out. */
export class Workspace {
  readonly place: Place;
  #note: Note;

  constructor(readonly yard: Yard, readonly name: string, readonly branch = name) {
    this.place = placeOf(yard.state, name);
    this.#note = JSON.parse(ifPresent(() => Deno.readTextFileSync(this.#noteFile)) ?? "{}");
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

  remember(changes: Note): void {
    this.#note = { ...this.#note, ...changes };
    makePrivateFolder(this.place.aside);
    Deno.writeTextFileSync(`${this.#noteFile}.new`, JSON.stringify(this.#note), { mode: 0o600 });
    Deno.renameSync(`${this.#noteFile}.new`, this.#noteFile);
  }

  /** Creates the workspace if need be, and puts it on a commit. Collect first: uncommitted changes are dropped. */
  async moveTo(commit: string, base: Base): Promise<void> {
    this.remember({ disposable: true });
    makePrivateFolder(this.path);
    await this.script(scripts.MOVE, [commit, base.name, base.commit]);
    this.remember({ start: commit, disposable: false });
  }

  /** Runs setup or a gate on `commit`, then drops its changes. What `keep` leaves untracked is ignored from then on. */
  async disposably<T>(commit: string, leftovers: "keep" | "clean", work: () => Promise<T>): Promise<T> {
    this.remember({ disposable: true });
    const result = await work();
    const [config, ...untracked] = (await this.script(scripts.DISCARD, [commit, leftovers])).split("\0");
    if (leftovers === "keep") this.remember({ config });
    await this.ignore(untracked.filter(Boolean));
    this.remember({ disposable: false });
    return result;
  }

  markPrepared(): void {
    // The file system's own clock, not the shift's.
    if (!this.#note.prepared) this.remember({ prepared: new Date(Date.now() + 1).toISOString() });
  }

  /** Whether anything that no commit holds has changed since it was prepared. If that cannot be told, it has. */
  async hasIgnoredChanges(): Promise<boolean> {
    const { code, stdout } = await this.tryScript(scripts.IGNORED_CHANGES, [this.#note.prepared ?? ""]);
    return code !== 0 || stdout !== "";
  }

  /** Keeps paths out of every later commit. */
  async ignore(paths: readonly string[]): Promise<void> {
    if (paths.length === 0) return;
    this.remember({ exclude: [...new Set([...this.#note.exclude ?? [], ...paths.map(excludeLine)])] });
    await this.script(scripts.RESTORE, []);
  }

  /** Commits what is uncommitted and copies the new objects into the checkout, which checks each one. */
  async collect(fallback: string, message: string): Promise<{ head: string; rescued: boolean }> {
    const start = this.#note.start ?? fallback;
    if (this.#note.disposable) await this.tryScript(scripts.DISCARD, ["HEAD", "clean"]);
    const said = await this.pipe(scripts.COLLECT, [start, message], ["unpack-objects", "-q", "--strict"]);
    const [, head, rescued] = /([0-9a-f]{40,64}) (yes|no)$/.exec(said) ?? [];
    if (!head) throw new WorkspaceError("git did not name the workspace's commit.");
    await this.yard.checkout.setRef(this.ref, head, { signal: regardless }).catch((error) => {
      throw new WorkspaceError(messageOf(error));
    });
    this.remember({ disposable: false, collected: head });
    return { head, rescued: rescued === "yes" };
  }

  /** A rebase or merge by git alone. Returns the files in conflict, with nothing changed, or undefined if it worked. */
  async combine(args: readonly string[]): Promise<string[] | undefined> {
    const { code, stdout } = await this.tryScript(scripts.COMBINE, args);
    return code === 0 ? undefined : stdout.split("\n").filter(Boolean);
  }

  /** Its head and whether anything is uncommitted, changing nothing. Undefined when git cannot tell. */
  async inspect(): Promise<{ head: string; dirty: boolean } | undefined> {
    const { code, stdout } = await this.tryScript(scripts.INSPECT, []);
    const [head, ...changes] = stdout.trim().split("\n");
    return code === 0 && /^[0-9a-f]{40,64}$/.test(head!) ? { head: head!, dirty: changes.length > 0 } : undefined;
  }

  async remove(): Promise<void> {
    for (const path of [this.path, this.place.aside]) await removeFolder(path);
    if (this.#note.collected) await this.yard.checkout.setRef(this.ref, undefined, { signal: regardless });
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
      this.yard.checkout.tryGit(into, { stdin: readable, signal: regardless }),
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
    const { checkout, sandbox, identity } = this.yard;
    const env = {
      ...gitEnv(),
      GIT_NO_REPLACE_OBJECTS: "1",
      POLAKO_BRANCH: this.branch,
      POLAKO_GIT_DIR: checkout.gitDir,
      POLAKO_GIT_CONFIG: this.#note.config ?? workspaceConfig(checkout.config, identity),
      POLAKO_GIT_SHALLOW: ifPresent(() => Deno.readTextFileSync(join(checkout.gitDir, "shallow"))) ?? "",
    };
    const confined = sandbox.enclose(this.place, ["sh", "-c", script, "sh", ...args], { env });
    return { ...confined, stdin: (this.#note.exclude ?? []).join(""), limit: GIT_LIMIT, signal };
  }

  get #noteFile(): string {
    return join(this.place.aside, "note.json");
  }
}
