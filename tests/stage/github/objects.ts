// Git's objects, read and written as files.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { deflateSync, inflateSync } from "node:zlib";
import { ifPresent } from "../../../lib/base/system/look.ts";

export interface GitObject {
  oid: string;
  type: string;
  bytes: Buffer;
}

/** Runs git in the repository. Gives its output, or undefined if it fails. */
type Git = (args: string[], input?: Uint8Array) => Buffer | undefined;

export class Objects {
  readonly #folder: string;
  readonly #git: Git;
  readonly #known = new Map<string, GitObject>();

  constructor(folder: string, git: Git) {
    this.#folder = folder;
    this.#git = git;
  }

  /** An object that is missing may be pushed later, so only what was found is remembered. */
  read(oid: string): GitObject | undefined {
    if (!this.#known.has(oid)) {
      const file = ifPresent(() => Deno.readFileSync(`${this.#folder}/${oid.slice(0, 2)}/${oid.slice(2)}`));
      if (file) this.#learnLoose(oid, inflateSync(file));
      else this.#learnPacked(oid);
    }
    return this.#known.get(oid);
  }

  write(type: string, content: Uint8Array | string): string {
    const bytes = Buffer.from(content), whole = Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes]);
    const oid = createHash("sha1").update(whole).digest("hex"), folder = `${this.#folder}/${oid.slice(0, 2)}`;
    if (this.#known.has(oid)) return oid;
    Deno.mkdirSync(folder, { recursive: true });
    // The rename hides a half-written file from a fetch.
    Deno.writeFileSync(`${this.#folder}/tmp_obj`, deflateSync(whole));
    Deno.renameSync(`${this.#folder}/tmp_obj`, `${folder}/${oid.slice(2)}`);
    this.#known.set(oid, { oid, type, bytes });
    return oid;
  }

  #learnLoose(oid: string, whole: Buffer): void {
    const type = whole.toString("latin1", 0, whole.indexOf(" "));
    this.#known.set(oid, { oid, type, bytes: whole.subarray(whole.indexOf(0) + 1) });
  }

  /** Only git reads packs. It is also asked for the commits and trees that the object leads to, which are wanted next. */
  #learnPacked(oid: string): void {
    const oids = this.#git(["rev-list", "--objects", "--no-object-names", "--filter=blob:none", oid]);
    for (let rest = oids && this.#git(["cat-file", "--batch"], oids); rest?.length;) {
      const start = rest.indexOf("\n") + 1;
      const [oid = "", type = "", size] = rest.toString("latin1", 0, start - 1).split(" "), end = start + Number(size);
      this.#known.set(oid, { oid, type, bytes: rest.subarray(start, end) });
      rest = rest.subarray(end + 1);
    }
  }
}
