import { delimiter, isAbsolute, resolve } from "node:path";
import { expandHome } from "./folders.ts";

/** The path of a program that is named or on PATH. */
export function which(program: string): string | undefined {
  const paths = program.includes("/")
    ? [resolve(expandHome(program))]
    : searchPath(Deno.env.get("PATH")).map((folder) => resolve(folder, program));
  return paths.flatMap((path) => Deno.build.os === "windows" ? [path, `${path}.exe`] : [path]).find(isProgram);
}

/** The absolute entries of PATH. A relative one would name a folder in the workspace. */
export function searchPath(variable = ""): string[] {
  return [...new Set(variable.split(delimiter).filter((folder) => isAbsolute(folder)))];
}

function isProgram(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && (Deno.build.os === "windows" || (mode! & 0o111) !== 0);
  } catch {
    return false;
  }
}
