import { type Line, styled } from "../base/terminal.ts";
import { oneLine } from "../base/text/printable.ts";
import type { Todo } from "./needs_you.ts";

const MAX_TODOS = 30;

export function renderTodos(todos: readonly Todo[]): Line[] {
  if (todos.length === 0) return [];
  const lines: Line[] = ["", styled("bold", "Needs you")];
  for (const { text, command } of todos.slice(0, MAX_TODOS)) {
    lines.push(`  ${oneLine(text)}`);
    if (command) lines.push(styled("cyan", `      ${command}`));
  }
  if (todos.length > MAX_TODOS) lines.push(`  and ${todos.length - MAX_TODOS} more; --json lists them all`);
  return lines;
}
