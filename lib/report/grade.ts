import { type Span, type Style, styled } from "../base/terminal.ts";
import type { Grade } from "../core/grade.ts";

const STYLES: Record<Grade, Style> = { proven: "green", unproven: "yellow", doubted: "red" };

export function gradeSpan(grade: Grade): Span {
  return styled(STYLES[grade], grade);
}
