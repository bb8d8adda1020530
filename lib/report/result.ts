import { type Line, print, printJson } from "../base/terminal.ts";

/** What a verb has found, for a program and for a person. */
export interface Result {
  data: object;
  lines: Line[];
}

export function printResult(asJson: boolean | undefined, { data, lines }: Result): void {
  if (asJson) printJson(data);
  else print(...lines);
}
