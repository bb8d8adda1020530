/** HTTP heads on a connection, one character a byte. */
import { MAX_HEAD_BYTES } from "../../../core/network/request.ts";

export async function send(to: Deno.Conn, data: string | Uint8Array): Promise<void> {
  const bytes = typeof data === "string" ? Uint8Array.from(data, (character) => character.charCodeAt(0)) : data;
  for (let sent = 0; sent < bytes.length;) sent += await to.write(bytes.subarray(sent));
}

/** A head, and what came with it of the bytes that follow. Undefined if it never ends. */
export async function readHead(from: Deno.Conn): Promise<{ head: string; rest: string } | undefined> {
  const buffer = new Uint8Array(4_096);
  for (let text = ""; text.length < MAX_HEAD_BYTES;) {
    const size = await from.read(buffer);
    if (size === null) break;
    text += String.fromCharCode(...buffer.subarray(0, size));
    const end = text.indexOf("\r\n\r\n", text.length - size - 3);
    if (end >= 0) return { head: text.slice(0, end), rest: text.slice(end + 4) };
  }
  return undefined;
}

/** Copies `length` bytes, or fewer if they end before. */
export async function copy(from: Deno.Conn, to: Deno.Conn, length = Infinity): Promise<void> {
  const buffer = new Uint8Array(65_536);
  for (let left = length; left > 0;) {
    const size = await from.read(buffer.subarray(0, Math.min(left, buffer.length)));
    if (size === null) return;
    await send(to, buffer.subarray(0, size));
    left -= size;
  }
}

export function close(connection: Deno.Conn | undefined): void {
  try {
    connection?.close();
  } catch {
    // It is closed already.
  }
}
