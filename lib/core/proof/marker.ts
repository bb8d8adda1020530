import { type Grade, GRADES } from "./finding.ts";

/** The commit status that carries the grade. It is polako's own, so it is never taken for CI. */
export const PROOF_STATUS = "polako/proof";

const MARKER = /^<!-- polako:proof grade=(\w+) sha=([0-9a-f]{40,64}) -->\r?$/m;

export function proofMarker(grade: Grade, commit: string): string {
  return `<!-- polako:proof grade=${grade} sha=${commit} -->`;
}

/** A pull request's grade, but only while its head is the commit that the grade was made on. */
export function gradeOfPull({ body = "", head }: { body?: string; head: string }): Grade | undefined {
  const [, grade, commit] = MARKER.exec(body) ?? [];
  return commit === head ? GRADES.find((known) => known === grade) : undefined;
}

/** Orders pull requests so that the quickest safe merges come first. One with no grade is read like an unproven one. */
export function byGrade(a: Grade | undefined, b: Grade | undefined): number {
  const rank = (grade: Grade | undefined): number => grade ? GRADES.indexOf(grade) : GRADES.indexOf("unproven") + 0.5;
  return rank(a) - rank(b);
}
