/** Copies bytes both ways until both have ended. The forwarder is made from this function's text, so it uses nothing else. */
export async function splice(one: Deno.Conn, other: Deno.Conn): Promise<void> {
  await Promise.allSettled([[one, other] as const, [other, one] as const].map(async ([from, to]) => {
    (to as Partial<Deno.TcpConn>).setNoDelay?.(true);
    const buffer = new Uint8Array(65_536);
    try {
      for (let size = await from.read(buffer); size !== null; size = await from.read(buffer)) {
        for (let sent = 0; sent < size;) sent += await to.write(buffer.subarray(sent, size));
      }
    } finally {
      await to.closeWrite();
    }
  }));
  one.close();
  other.close();
}
