import { start } from "../process.ts";

export interface Certificate {
  cert: string;
  key: string;
}

const certificates = new Map<string, Promise<Certificate>>();

/** A throwaway self-signed certificate, made once a process. */
export function certificateFor(host: string, searchPath: string): Promise<Certificate> {
  if (!certificates.has(host)) certificates.set(host, makeCertificate(host, searchPath));
  return certificates.get(host)!;
}

async function makeCertificate(host: string, PATH: string): Promise<Certificate> {
  const cwd = await Deno.makeTempDir();
  try {
    const script = "openssl ecparam -name prime256v1 -genkey -noout -out key && " +
      'openssl req -x509 -new -sha256 -key key -out cert -days 30 -subj "/CN=$0" -addext "subjectAltName=DNS:$0"';
    const { code, stderr } = await start(["sh", "-c", script, host], { cwd, env: { PATH } }).done;
    if (code !== 0) throw new Error(`The stage needs openssl to make its certificate: ${stderr}`);
    return { cert: await Deno.readTextFile(`${cwd}/cert`), key: await Deno.readTextFile(`${cwd}/key`) };
  } finally {
    await Deno.remove(cwd, { recursive: true });
  }
}

/** A CONNECT proxy that leads `host` to a loopback port, and refuses every other host without contacting it. */
export function openProxy(host: string, port: number): Promise<AsyncDisposable & { url: string }> {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 }), open = new Set<Deno.TcpConn>();
  const close = (socket: Deno.TcpConn) => open.delete(socket) && socket.close();

  async function serve(client: Deno.TcpConn): Promise<void> {
    using sockets = new DisposableStack();
    const track = (socket: Deno.TcpConn) => {
      open.add(sockets.adopt(socket, close));
      socket.setNoDelay(true);
      return socket;
    };
    const say = (text: string) => client.write(new TextEncoder().encode(`HTTP/1.1 ${text}\r\n\r\n`));
    let head = "";
    for await (const chunk of chunksOf(track(client))) {
      head += new TextDecoder().decode(chunk);
      if (head.includes("\r\n\r\n")) break;
    }
    if (!head.startsWith(`CONNECT ${host}:443 `)) {
      return void await say("403 Forbidden\r\nContent-Length: 0\r\nConnection: close");
    }
    const upstream = track(await Deno.connect({ hostname: "127.0.0.1", port }));
    await say("200 Connection established");
    await Promise.all([relay(client, upstream), relay(upstream, client)]);
  }

  const accepting = (async () => {
    // A client may be killed at any moment.
    for await (const client of listener) serve(client).catch(() => {});
  })();
  return Promise.resolve({
    url: `http://127.0.0.1:${listener.addr.port}`,
    async [Symbol.asyncDispose]() {
      listener.close();
      await accepting;
      open.forEach(close);
    },
  });
}

/** Each chunk holds until the next is asked for. */
async function* chunksOf(socket: Deno.TcpConn): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(16_384);
  for (let size; (size = await socket.read(buffer)) !== null;) yield buffer.subarray(0, size);
}

async function relay(from: Deno.TcpConn, to: Deno.TcpConn): Promise<void> {
  for await (let rest of chunksOf(from)) while (rest.length > 0) rest = rest.subarray(await to.write(rest));
  await to.closeWrite();
}
