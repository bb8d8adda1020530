/** Narrows a gate to some test files, for runners that keep files apart. It never adds a file that the gate would pass over. */
import { posix } from "node:path";
import { readManifest } from "../../project/manifest.ts";

const BY_SCRIPT = /^(npm|pnpm|yarn) (?:run )?test$/;
/** These take paths as filters on what they would run anyway. An option with a separate value is not told from a path. */
const FILTERS = /^(?:jest|vitest(?: run)?)(?: --[\w-]+=\S+| --(?:ci|coverage|run|runInBand|silent|verbose))*$/;
const NODE_FINDS = /(?:[._-]test|(?:^|\/)test\/.+)\.[cm]?js$/;
const GO = /^(go test(?: -[\w=]+)*) \.\/\.\.\.$/;
/** Safe in a shell, and in no folder that a runner skips. */
const PLAIN = /^(?!(?:.*\/)?(?:testdata|vendor|node_modules)\/)(?:[a-z\d][\w.-]*(?:\/|$)|__tests__\/)+$/i;

/** Undefined if the gate cannot be narrowed. `manifest` is the text of `package.json`. */
export function narrowGate(gate: string, manifest: string, tests: readonly string[]): string | undefined {
  if (tests.length === 0 || !tests.every((path) => PLAIN.test(path))) return undefined;
  const last = (command: string): string => command.split("&&").at(-1)!.trim();
  const manager = BY_SCRIPT.exec(last(gate))?.[1];
  const script = manager ? String(readManifest(manifest).scripts?.test ?? "") : "";
  if (/\bcd\b/.test(`${gate} ${script}`)) return undefined;
  const runner = last(script || gate);
  if (FILTERS.test(runner) || (runner === "node --test" && tests.every((path) => NODE_FINDS.test(path)))) {
    return [gate, ...manager === "npm" ? ["--"] : [], ...tests].join(" ");
  }
  if (manager || !GO.test(runner) || !tests.every((path) => path.endsWith("_test.go"))) return undefined;
  return gate.trimEnd().replace(/\.\/\.\.\.$/, [...new Set(tests.map((path) => `./${posix.dirname(path)}`))].join(" "));
}
