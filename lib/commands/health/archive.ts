import { createTarDecoder } from "modern-tar";
import { slug } from "../../core/address.ts";
import { ghStream } from "../../adapters/github/gh.ts";
import type { Repository } from "../intake/repository.ts";
import { fatal, messageOf, Stop } from "../../base/stop.ts";
import { interrupted } from "../../base/system/interrupt.ts";
import { oneLine } from "../../base/text/printable.ts";
import { measure, type Measures, type SourceFile } from "./measure.ts";

const DOWNLOAD_LIMIT = 20 * 60_000;

/** Measures a commit from GitHub's archive of it, which streams through gh and never touches the disk. */
export async function measureCommit({ client, address }: Repository, commit: string): Promise<Measures> {
  const unzip = new DecompressionStream("gzip");
  const writer = unzip.writable.getWriter();
  const args = [...client.api, `repos/${slug(address)}/tarball/${commit}`];
  const [download, measures] = await Promise.allSettled([
    ghStream(args, (chunk) => chunk.length > 0 && writer.write(chunk as Uint8Array<ArrayBuffer>), DOWNLOAD_LIMIT)
      .finally(() => writer.close().catch(() => {})),
    measure(filesOf(unzip.readable)),
  ]);
  // Either side failing breaks the other, so the side with a message of its own speaks first.
  for (const side of [measures, download]) {
    if (side.status === "rejected" && side.reason instanceof Stop) throw side.reason;
  }
  const exit = download.status === "fulfilled" ? download.value : undefined;
  if (measures.status === "fulfilled" && exit?.code === 0) return measures.value;
  const failure = [measures, download].find((side) => side.status === "rejected");
  const complaint = exit?.stderr || (failure ? messageOf(failure.reason) : `gh exited with ${exit?.code}`);
  const why = exit?.timedOut ? "it took over 20 minutes" : complaint;
  throw fatal(`Cannot read the archive of ${slug(address)}: ${oneLine(why)}\nNothing was filed. Try again.`);
}

export async function* filesOf(tar: ReadableStream<Uint8Array>, signal = interrupted): AsyncGenerator<SourceFile> {
  for await (const { header, body } of tar.pipeThrough(createTarDecoder({ strict: true }), { signal })) {
    let isRead = false;
    const text = (): Promise<string> => {
      isRead = true;
      return new Response(body).text();
    };
    // Everything lies in one folder, which is named for the commit.
    if (header.type === "file") {
      yield { path: header.name.slice(header.name.indexOf("/") + 1), size: header.size, text };
    }
    // Cancelling a body would cut off whichever file the decoder has reached, which may be a later one.
    if (!isRead) await body.pipeTo(new WritableStream());
  }
}
