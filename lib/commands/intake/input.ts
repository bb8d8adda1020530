import { dirname, resolve } from "node:path";
import { SCRATCH } from "../../config/verbs.ts";
import { fatal, usage } from "../../base/stop.ts";
import { interrupted } from "../../base/system/interrupt.ts";
import { ifPresent } from "../../base/system/look.ts";
import { type Draft, parseDraft } from "./proposals_parse.ts";

const MAX_DRAFT_BYTES = 2_000_000;

/** Reads what `--proposals` names: standard input, or a file directly in the scratch folder. */
export async function readProposals(source: string): Promise<Draft> {
  const input = source === "-" ? Deno.stdin.readable : openScratch(source).readable;
  const decoder = new TextDecoder();
  let [text, size] = ["", 0];
  const write = (chunk: Uint8Array): void => {
    size += chunk.length;
    if (size > MAX_DRAFT_BYTES) {
      throw fatal("The proposals are over 2 MB, so nothing was filed.\nFile them in smaller sets.");
    }
    text += decoder.decode(chunk, { stream: true });
  };
  await input.pipeTo(new WritableStream({ write }), { signal: interrupted, preventCancel: true });
  return parseDraft(text + decoder.decode());
}

/** For when they are filed. Until then the file stays, so that a failure loses no draft. */
export function discardProposals(source: string): void {
  if (source !== "-") ifPresent(() => Deno.removeSync(source));
}

function openScratch(source: string): Deno.FsFile {
  const path = resolve(source);
  const remedy = `Put the file in ${SCRATCH}, or pass it on standard input with --proposals - < FILE.`;
  if (dirname(path) !== SCRATCH) throw usage(`${source} is outside the one folder that this verb may read.\n${remedy}`);
  const found = ifPresent(() => Deno.lstatSync(path));
  // Deno's permissions judge a link by where it lies, not by where it leads.
  if (!found?.isFile) throw fatal(`${found ? `${path} is not a plain file` : `There is no ${path}`}.\n${remedy}`);
  return Deno.openSync(path);
}
