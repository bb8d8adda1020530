import { delimiter, isAbsolute, resolve } from "node:path";
import { expandHome } from "./folders.ts";
import { statOf } from "./look.ts";

/** The path of a program that is named or on PATH. */
export function which(program: string): string | undefined {
  const folders = searchPath(Deno.env.get("PATH"));
  const paths = program.includes("/") ? [located(program)] : folders.map((folder) => resolve(folder, program));
  return paths.flatMap((path) => Deno.build.os === "windows" ? [path, `${path}.exe`] : [path]).find(isProgram);
}

/** A program's name that means the same in any folder. No shell has expanded a `~` in it. */
export function located(program: string): string {
  return program.includes("/") ? resolve(expandHome(program)) : program;
}

/** The absolute entries of PATH. A relative one would name a folder in the workspace. */
export function searchPath(variable = ""): string[] {
  return [...new Set(variable.split(delimiter).filter((folder) => isAbsolute(folder)))];
}

function isProgram(path: string): boolean {
  const info = statOf(path);
  return info?.isFile === true && (Deno.build.os === "windows" || (info.mode! & 0o111) !== 0);
}
