import type { FileChange } from "../../core/proof/change/change.ts";
import type { Mix } from "../../core/proof/change/mixes.ts";

/** What a proof reads of the checkout's commits. Nothing here touches a file, the index or a ref. */
export interface Objects {
  /** The files that differ between two objects, with their text. */
  changes(base: string, head: string): Promise<FileChange[]>;
  /** The same as a patch, without the lines of these files. */
  patch(base: string, head: string, leftOut: readonly string[]): Promise<string>;
  /** The files that a commit of the range added, and that its head lacks. */
  shortLived(range: { head: string; published: readonly string[] }): Promise<FileChange[]>;
  paths(commit: string): Promise<string[]>;
  /** The text of those paths that are files in the commit. A binary one reads as empty. */
  texts(commit: string, paths: readonly string[]): Promise<Map<string, string>>;
  /** The text files of a commit that hold any of these strings. */
  holding(commit: string, strings: readonly string[]): Promise<string[]>;
  /** Makes a commit on top of `base` that has these files in place of its own. */
  mix(base: string, files: Mix): Promise<string>;
  treeOf(commit: string): Promise<string>;
}
