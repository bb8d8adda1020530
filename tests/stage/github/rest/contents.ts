import { Buffer } from "node:buffer";
import { redirectTo } from "../downloads.ts";
import { DEFAULT_BRANCH, type Hub, Refusal } from "../state.ts";
import { type Call, notFound, type Route } from "./route.ts";

export function commitAt(hub: Hub, ref = DEFAULT_BRANCH): string {
  const sha = hub.branches.get(ref) ?? (hub.checks.has(ref) ? ref : hub.git.resolve(`${ref}^{commit}`));
  if (!sha) throw new Refusal(404, `No commit found for the ref ${ref}`);
  return sha;
}

function contents({ hub, input, accept }: Call, path: string): unknown {
  const { git } = hub, sha = git.objectAt(commitAt(hub, input.ref), path);
  if (!sha) throw notFound();
  if (git.typeOf(sha) === "tree") {
    return git.children(sha).map(({ type, oid, path: name }) => (
      { type: type === "tree" ? "dir" : "file", name, path: path ? `${path}/${name}` : name, sha: oid }
    ));
  }
  const bytes = git.blob(sha);
  if (accept.includes("raw")) return new Response(bytes, { headers: { "content-type": "application/vnd.github.raw" } });
  const body = bytes.length > 2 ** 20
    ? { encoding: "none", content: "" }
    : { encoding: "base64", content: Buffer.from(bytes).toString("base64").replace(/.{1,60}/g, "$&\n") };
  return { type: "file", name: path.split("/").at(-1), path, sha, size: bytes.length, ...body };
}

function tarball({ hub }: Call, ref?: string): Response {
  const sha = commitAt(hub, ref);
  const prefix = `${hub.owner}-${hub.name}-${sha.slice(0, 7)}/`;
  const bytes = hub.git.bytes(["archive", "--format=tar.gz", "-1", `--prefix=${prefix}`, sha]);
  return redirectTo(
    hub,
    "codeload.github.com/tarball",
    new Response(bytes, { headers: { "content-type": "application/x-gzip" } }),
  );
}

export const CONTENT_ROUTES: Route[] = [
  { at: "GET ~/contents", takes: "ref", answer: (call) => contents(call, "") },
  { at: "GET ~/contents/*", takes: "ref", answer: contents },
  { at: "GET ~/readme", takes: "ref", answer: (call) => contents(call, "README.md") },
  { at: "GET ~/tarball", answer: tarball },
  { at: "GET ~/tarball/*", answer: tarball },
];
