/** Finds the scripts that a gate runs. What they check cannot be told from how they run it. */
import { readManifest } from "../../project/manifest.ts";

/** The files through which a gate can reach a script. */
export const TASK_FILES = ["package.json", "deno.json", "Makefile"];

/** A task may also run the program itself, which is no part of the gate. */
export const HELPER_SCRIPT = /^(?:scripts?|\.?ci|tools)\/|^[^/]+\.sh$/;

const INTERPRETER = /^(?:sh|bash|node|python3?|ruby|perl|php)$/;
const MAKE_RULE = /^([\w./-]+) *:(?!=)(.*(?:\r?\n\t.*)*)/gm;

/** Those that the gate names itself, and the helpers that it reaches through the tasks in these files. */
export function scriptsOf(gate = "", taskFiles: ReadonlyMap<string, string> = new Map()): Set<string> {
  const tasks = new Map([...taskFiles].flatMap(([name, text]) => tasksIn(name, text)));
  const commands = new Set([gate]);
  for (const command of commands) {
    const words = command.match(/[\w.:/-]+/g) ?? [];
    for (const name of words.flatMap((word) => [word, `pre${word}`, `post${word}`])) {
      if (tasks.has(name)) commands.add(tasks.get(name)!);
    }
  }
  const reached = [...commands].flatMap(programsIn).filter((path) => HELPER_SCRIPT.test(path));
  return new Set([...programsIn(gate), ...reached]);
}

function tasksIn(file: string, text: string): [name: string, command: string][] {
  if (file === "Makefile") return [...text.matchAll(MAKE_RULE)].map(([, name, rest]) => [name!, rest!]);
  const { scripts, tasks } = readManifest(text);
  return Object.entries(scripts ?? tasks ?? {}).map(([name, command]) => [name, String(command)]);
}

/** Each first word of a command, or what follows an interpreter. */
function programsIn(command: string): string[] {
  return command.split(/[;&|(\n]/).flatMap((part) => {
    const [program = "", ...rest] = part.trim().replace(/^[@-]+/, "").split(/\s+/).filter((word) =>
      !word.includes("=")
    );
    return INTERPRETER.test(program) ? rest.filter((word) => !word.startsWith("-")).slice(0, 1) : [program];
  }).map((path) => path.replace(/^\.\//, ""));
}
