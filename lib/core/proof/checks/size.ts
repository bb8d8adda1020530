import { anyOf } from "../../../base/text/pattern.ts";
import { count } from "../../../base/text/words.ts";
import { FIXTURE } from "../../trust/signs.ts";
import type { Change, ChangedFile, FileChange } from "../change/change.ts";
import { newDependencies } from "../change/dependencies.ts";
import { isTestPath, LOCKFILE, SOURCE } from "../change/roles.ts";
import { type Finding, findingsOf, listed } from "../finding.ts";

const found = findingsOf("size");

const LARGE = { bytes: 200_000, lines: 2_000 };
const HUGE = { bytes: 1_000_000, lines: 20_000 };

const GENERATED_PATH =
  /(?:^|\/)(?:dist|vendor|node_modules|__generated__)\/|\.min\.\w+$|\.map$|[._](?:pb|pb2|gen)\.\w+$/;
const GENERATED_NOTICE = /@generated|DO NOT EDIT|auto-?generated/i;

const LEFTOVER = anyOf({
  extension: /\.(?:log(?:\.\d+)?|out|dump|dmp|tmp|bak|orig|trace|prof|cpuprofile|heapsnapshot|hprof|pcap|har)$/,
  coreDump: /(?:^|\/)core(?:\.\d+)?$/,
});
/** These are shown or loaded by their folder, so nothing need name them. */
const ASSET = /\.(?:png|jpe?g|gif|webp|avif|svg|ico|pdf|mp[34]|webm|wav|ogg|woff2?|[ot]tf|po|md)$/i;
const CACHE_FOLDER = /^(?:.*?\/)??(?:node_modules|__pycache__|\.venv|\.pytest_cache|\.nyc_output|target\/debug)\//;

export interface Size {
  files: number;
  added: number;
  removed: number;
}

export function sizeOf(change: Change): Size {
  const sum = (side: "added" | "removed"): number => change.reduce((all, { lines }) => all + (lines?.[side] ?? 0), 0);
  return { files: change.length, added: sum("added"), removed: sum("removed") };
}

export function describeSize({ files, added, removed }: Size): string {
  return `${count(files, "file")}, +${added} −${removed}`;
}

/** What a reader should know of a change's bulk. None of it lowers a grade. */
export function sizeNotes(change: Change): Finding[] {
  const written = change.filter(({ after, path }) => after && !LOCKFILE.test(path));
  const paths = (test: (file: ChangedFile) => boolean): string[] => written.filter(test).map(({ path }) => path);
  const isGenerated = ({ path, after }: ChangedFile): boolean =>
    GENERATED_PATH.test(path) || GENERATED_NOTICE.test(after?.text?.slice(0, 300) ?? "");
  return Object.entries({
    "New dependencies": newDependencies(change),
    "Large files": paths((file) => grows(file, LARGE)),
    "Binary files": paths(({ lines }) => !lines),
    "Generated files": paths(isGenerated),
  }).flatMap(([what, names]) => names.length > 0 ? found.note(`${what}: ${listed(names, 5)}.`) : []);
}

function grows({ before, after, lines }: FileChange, { bytes, lines: most }: typeof LARGE): boolean {
  return (after?.bytes ?? 0) - (before?.bytes ?? 0) >= bytes || (lines?.added ?? 0) >= most;
}

/** The new files that are junk unless something refers to them: logs, dumps and other bulk that is not source code. */
export function junkSuspects(files: readonly FileChange[]): string[] {
  const moved = new Set(files.map(({ before }) => before?.id));
  return files.filter((file) => {
    const { path, before, after } = file;
    if (before || moved.has(after?.id) || FIXTURE.test(path)) return false;
    if (LEFTOVER.test(path)) return grows(file, isTestPath(path) && !path.endsWith(".log") ? HUGE : LARGE);
    return grows(file, HUGE) && !isTestPath(path) && ![SOURCE, ASSET, LOCKFILE].some((kind) => kind.test(path));
  }).map(({ path }) => path);
}

/** The folders of installed packages and caches that a change adds files to. They are junk unless the base has them. */
export function cacheFolders(files: readonly FileChange[]): string[] {
  // A test of how packages are resolved has some of its own.
  const isOwn = (path: string): boolean => isTestPath(path) && !path.endsWith(".pyc");
  const added = files.filter(({ before, path }) => !before && !isOwn(path));
  return [...new Set(added.flatMap(({ path }) => CACHE_FOLDER.exec(path)?.[0] ?? []))];
}

/** Of files that a later commit has removed, those that are junk. Nothing can refer to them any more. */
export function junkIn(removed: readonly FileChange[]): string[] {
  const folders = cacheFolders(removed);
  const cached = removed.map(({ path }) => path).filter((path) => folders.some((folder) => path.startsWith(folder)));
  return [...junkSuspects(removed), ...cached];
}

export function junkFinding(paths: readonly string[]): Finding {
  return found.doubt(`It adds junk that nothing refers to: ${listed(paths, 5)}.`);
}
