import { readManifest } from "../../project/manifest.ts";
import type { Change } from "./change.ts";

type Reader = (text: string) => string[];

const matching = (pattern: RegExp): Reader => (text) => [...text.matchAll(pattern)].map((found) => found[1]!);

const fromJson: Reader = (text) =>
  Object.entries(readManifest(text)).filter(([key]) => /dependencies$|^imports$|^require(?:-dev)?$/i.test(key))
    .flatMap(([, table]) => Object.keys(table ?? {}));

/** Cargo and Poetry give each a key or a section. Python's standard lists them as strings. */
const fromToml: Reader = (text) =>
  text.split(/^(?=\[)/m).flatMap((section) => {
    const [, isTable, own] = /^\[[^\n]*(dependenc(?:ies|y-groups))(?:\.([\w-]+))?\]/.exec(section) ?? [];
    if (own) return [own];
    const lists = isTable ? section : /^dependencies *= *\[[^]*?\] *\r?$/m.exec(section)?.[0] ?? "";
    const isOfStrings = /^[\w-]+ *= *\[/m.test(lists);
    return matching(isOfStrings ? /(?:^|[[,]) *["']([\w.-]+)/gm : /^([\w-]+)[\w.]* *=/gm)(lists);
  });

const READERS: readonly (readonly [RegExp, Reader])[] = [
  [/^(?:package|composer|deno)\.jsonc?$/, fromJson],
  [/^(?:Cargo|pyproject)\.toml$/, fromToml],
  [/requirements.*\.txt$/, matching(/^\ufeff?(\w[\w.-]*)/gm)],
  [/^go\.mod$/, matching(/^(?:require|\t) *([\w.-]+\.\w+\/\S+) v\S+\r?$/gm)],
  [/^Gemfile$|\.gemspec$/, matching(/(?:\bgem|_dependency)[ (]+["']([\w.-]+)/g)],
  [/^pom\.xml$/, matching(/<artifactId>([\w.-]+)</g)],
  [/\.gradle(?:\.kts)?$/, matching(/["']([\w.-]+:[\w.-]+):[^"'\n]+["']/g)],
  [/\.[cf]sproj$/, matching(/<PackageReference Include="([\w.-]+)"/g)],
  [/^mix\.exs$/, matching(/\{:(\w+), *"/g)],
];

/** The packages that a manifest names now and did not before. */
export function newDependencies(change: Change): string[] {
  return change.filter(({ role }) => role === "build").flatMap(({ path, before, after }) => {
    const [, read] = READERS.find(([name]) => name.test(path.split("/").at(-1)!)) ?? [];
    return read ? [...new Set(read(after?.text ?? "")).difference(new Set(read(before?.text ?? "")))] : [];
  });
}
