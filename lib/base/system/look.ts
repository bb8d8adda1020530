/** Looks at files that may not be there. */

/** The result of a file operation, or undefined when the file is not there. */
export function ifPresent<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return undefined;
    throw error;
  }
}

/** The result of a look at the file system, or undefined for what is missing or closed to us. */
export function ifReadable<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function statOf(path: string): Deno.FileInfo | undefined {
  return ifReadable(() => Deno.statSync(path));
}

export function entriesOf(folder: string): Deno.DirEntry[] {
  return ifReadable(() => [...Deno.readDirSync(folder)]) ?? [];
}
