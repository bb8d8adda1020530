import { type Change, testEdits } from "./change.ts";
import { type Difference, difference } from "./source_lines.ts";
import { testCases } from "./test_cases.ts";

/** What a change did to the tests of one name. A test that moved to another file is still the same test. */
export interface CaseEdit extends Difference {
  name: string;
  path: string;
  isNested: boolean;
  kind: "new" | "gone" | "edited" | "same";
}

export function caseEdits(change: Change): CaseEdit[] {
  const found = new Map<string, { path: string; isNested: boolean; before: string[][]; after: string[][] }>();
  for (const side of ["before", "after"] as const) {
    for (const edit of testEdits(change)) {
      for (const { name, lines, isNested } of testCases(edit[side])) {
        if (!found.has(name)) found.set(name, { path: edit.path, isNested, before: [], after: [] });
        found.get(name)![side].push(lines);
      }
    }
  }
  return [...found].map(([name, { path, isNested, before, after }]) => {
    const { removed, added } = difference(before.flat(), after.flat());
    const isEdited = removed.length + added.length > 0;
    const kind = before.length === 0 ? "new" : after.length === 0 ? "gone" : isEdited ? "edited" : "same";
    return { name, path, isNested, kind, removed, added };
  });
}
