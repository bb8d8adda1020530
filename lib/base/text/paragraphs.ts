/** A part that does not apply is left out. */
type Part = string | false | undefined;

/** Text with an empty line between its parts. */
export function paragraphs(...parts: Part[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** Text with each part on a line of its own. */
export function lines(...parts: Part[]): string {
  return parts.filter(Boolean).join("\n");
}
