import { createHash } from "node:crypto";
import { gunzipSync } from "node:zlib";
import { unpackTar } from "modern-tar";

const LONG_AGO = "2020-01-01T00:00:00Z";

/** jsr.io takes neither text imports nor CommonJS, though a dry run does. */
const REFUSED = /with ?\{ ?type: ?"(text|bytes)"|\bcreateRequire\b/;

/** A loopback JSR that serves what `deno publish` uploads to it. */
export function openRegistry() {
  const served = new Map();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    const [, scope, name, version] = /^\/api\/scopes\/(\w+)\/packages\/(\w+)(?:\/versions\/(.+))?$/.exec(pathname) ??
      [];
    if (request.method === "POST" && version) {
      const error = await publish(served, { scope, name, version }, await request.bytes());
      return Response.json({ id: "task", status: error ? "failure" : "success", error });
    }
    if (name && !version) return Response.json({});
    return served.has(pathname) ? new Response(served.get(pathname)) : new Response("Not found", { status: 404 });
  });
  const url = `http://127.0.0.1:${server.addr.port}`;
  return { url, [Symbol.asyncDispose]: () => server.shutdown() };
}

async function publish(served, { scope, name, version }, tarball) {
  const [root, manifest] = [`/@${scope}/${name}`, {}];
  for (const { header, data } of await unpackTar(gunzipSync(tarball))) {
    const path = header.name.replace(/^(\.?\/)?/, "/");
    if (/\.[jt]s$/.test(path) && REFUSED.test(new TextDecoder().decode(data))) {
      return { code: "graphError", message: `${path} has an import that JSR does not support` };
    }
    served.set(`${root}/${version}${path}`, data);
    manifest[path] = { size: data.length, checksum: `sha256-${createHash("sha256").update(data).digest("hex")}` };
  }
  const { exports } = JSON.parse(new TextDecoder().decode(served.get(`${root}/${version}/deno.json`)));
  served.set(`${root}/${version}_meta.json`, JSON.stringify({ manifest, exports }));
  const versions = { [version]: { createdAt: LONG_AGO } };
  served.set(`${root}/meta.json`, JSON.stringify({ scope, name, latest: version, versions }));
}
