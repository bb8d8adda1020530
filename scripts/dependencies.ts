import { readdirSync } from "node:fs";
import { join } from "node:path";
import { deno } from "./task.ts";

export interface Dependency {
  name: string;
  folder: string;
  /** Its licence as a JavaScript comment, which has to travel with its code. */
  notice: string;
}

interface Graph {
  modules: { npmPackage?: string }[];
  npmPackages: Record<string, { name: string; localPath: string }>;
}

let found: Promise<Dependency[]> | undefined;

/** The npm packages that the program imports. */
export function dependencies(): Promise<Dependency[]> {
  return found ??= deno("info", "--json", "main.ts").then((output) => {
    const { modules, npmPackages }: Graph = JSON.parse(output);
    return [...new Set(modules.flatMap(({ npmPackage }) => npmPackage ?? []))].sort().map((id) => {
      const { name, localPath } = npmPackages[id]!;
      const licence = readdirSync(localPath).find((file) => /^licen[cs]e/i.test(file))!;
      return {
        name,
        folder: localPath,
        notice: `/* ${id}\n\n${Deno.readTextFileSync(join(localPath, licence)).trim()}\n*/\n`,
      };
    });
  });
}
