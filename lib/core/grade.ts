/** Best first. */
export const GRADES = ["proven", "unproven", "doubted"] as const;
export type Grade = (typeof GRADES)[number];

/** A grade, and the commit that it was made on. */
export interface Graded {
  grade: Grade;
  commit: string;
}

/** The commit status that carries the grade. It is polako's own, so it is never taken for CI. */
export const PROOF_STATUS = "polako/proof";

const MARKER = /^<!-- polako:proof grade=(\w+) sha=([0-9a-f]{40,64}) -->\r?$/m;

export function proofMarker({ grade, commit }: Graded): string {
  return `<!-- polako:proof grade=${grade} sha=${commit} -->`;
}

export function readProofMarker(body = ""): Graded | undefined {
  const [, word, commit] = MARKER.exec(body) ?? [];
  const grade = GRADES.find((known) => known === word);
  return grade && { grade, commit: commit! };
}

interface Gradable {
  head: string;
  graded?: Graded;
  size?: { additions: number; deletions: number };
}

/** A pull request's grade, but only while its head is the commit that the grade was made on. */
export function gradeOfPull({ graded, head }: Gradable): Grade | undefined {
  return graded?.commit === head ? graded.grade : undefined;
}

/** Orders grades from the best. No grade comes between unproven and doubted. */
export function byGrade(a: Grade | undefined, b: Grade | undefined): number {
  const order = ["proven", "unproven", undefined, "doubted"];
  return order.indexOf(a) - order.indexOf(b);
}

/** Orders pull requests so that the quickest safe merges come first: the best grade, and then the fewest lines. */
export function quickestFirst(a: Gradable, b: Gradable): number {
  const lines = ({ size }: Gradable): number => size ? size.additions + size.deletions : 0;
  return byGrade(gradeOfPull(a), gradeOfPull(b)) || lines(a) - lines(b);
}
