import { Buffer } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { feed } from "../process.ts";
import { canPush, loginOf } from "./access.ts";
import type { Bare } from "./bare.ts";
import { noticePush } from "./branches.ts";
import { exchangeOf, type Front } from "./front.ts";
import { lfsServer } from "./lfs.ts";
import { mayRefusePushes, refusalOf } from "./rules.ts";
import type { Hub } from "./state.ts";

const LFS = "info/lfs/";

/** What git has answered, by `listingKey`. */
const listings = new Map<string | undefined, Uint8Array>();

interface GitRequest {
  /** What follows the repository in the path. Empty if it is nothing that git asks for. */
  route: string;
  /** `git-upload-pack` for a fetch, and `git-receive-pack` for a push. */
  service: string;
  protocol: string;
  token?: string;
  body: Uint8Array<ArrayBuffer>;
}

/** Git's smart HTTP protocol and Git LFS, behind Basic authentication with the token as password. */
export function gitHandler(hub: Hub, front: Front): (request: Request) => Promise<Response> {
  const lfs = lfsServer(hub);
  return async (request) => {
    const asked = await read(hub, request), { route, service, token, body } = asked;
    const login = loginOf(token), operation = operationOf(asked);
    const opening = new TextDecoder().decode(body.subarray(0, 4096));
    const write = request.method === "PUT" || route === "git-receive-pack";
    // Both a push and an upload start with a read, which already takes a writer.
    const needsWriter = write || operation === "push" ||
      (operation === "lfs" && /"operation":\s*"upload"/.test(opening));

    return front.pass(exchangeOf(request, "git", { login, operation, write, body: opening }), async () => {
      if (!login && (token !== undefined || needsWriter || hub.repo.visibility !== "public")) {
        return plain(401, "Invalid username or token.", { "www-authenticate": 'Basic realm="GitHub"' });
      }
      if (needsWriter && (!canPush(hub, login!) || hub.repo.archived)) {
        return plain(403, `Permission to ${hub.slug}.git denied to ${login}.`);
      }
      if (operation === "lfs") return lfs(request, route.slice(LFS.length), body);
      if (operation === "fetch" && service !== "git-upload-pack") return plain(404, "Repository not found.");
      const response = await smartHttp(hub, asked, route === "git-receive-pack" ? judgePush(hub, login!, body) : "");
      if (write) noticePush(hub, login!);
      return response;
    });
  };
}

async function read({ slug }: Hub, request: Request): Promise<GitRequest> {
  const { headers } = request, url = new URL(request.url);
  const routes = new RegExp(`^/${slug}(?:\\.git)?/(info/refs|git-upload-pack|git-receive-pack|info/lfs/.*)$`);
  const route = url.pathname.match(routes)?.[1] ?? "";
  const credentials = headers.get("authorization")?.match(/^Basic (.*)/i)?.[1];
  const sent = await request.bytes();
  return {
    route,
    service: route === "info/refs" ? url.searchParams.get("service") ?? "" : route,
    protocol: headers.get("git-protocol") ?? "",
    token: credentials && atob(credentials).replace(/^[^:]*:/, ""),
    body: headers.get("content-encoding") === "gzip" ? new Uint8Array(gunzipSync(sent)) : sent,
  };
}

function operationOf({ route, service }: GitRequest): "lfs" | "push" | "fetch" {
  if (route.startsWith(LFS)) return "lfs";
  return service === "git-receive-pack" ? "push" : "fetch";
}

/** Why a push is refused, or nothing. Its body is a line for each ref, a flush packet, and the pack. */
function judgePush(hub: Hub, login: string, body: Uint8Array): string {
  if (!mayRefusePushes(hub)) return "";
  const bytes = Buffer.from(body), pack = bytes.indexOf("0000PACK");
  if (pack >= 0) hub.git.unpack(bytes.subarray(pack + 4));
  const commands = bytes.toString("utf8", 0, pack < 0 ? undefined : pack + 4).slice(0, -4);
  const commit = (oid = "") => /^0+$/.test(oid) ? undefined : oid;
  return [...commands.matchAll(/(\w{40}) (\w{40}) refs\/heads\/(.+?)(?=\0|\w{44} |$)/g)]
    .flatMap(([, from, to, branch = ""]) => refusalOf(hub, login, { branch, from: commit(from), to: commit(to) }) ?? [])
    .join("\n");
}

function plain(status: number, text: string, headers: Record<string, string> = {}): Response {
  return new Response(`${text}\n`, { status, headers: { "content-type": "text/plain", ...headers } });
}

async function smartHttp({ git }: Hub, asked: GitRequest, refusal: string): Promise<Response> {
  const { route, service } = asked, advertise = route === "info/refs";
  const key = listingKey(git, asked);
  const stdout = listings.get(key) ?? await serve(git, asked, refusal);
  if (key && stdout.length > 0 && key === listingKey(git, asked)) listings.set(key, stdout);
  const line = `# service=${service}\n`;
  const banner = advertise ? `${(line.length + 4).toString(16).padStart(4, "0")}${line}0000` : "";
  const type = `application/x-${service}-${advertise ? "advertisement" : "result"}`;
  return new Response(Buffer.concat([Buffer.from(banner), stdout]), { headers: { "content-type": type } });
}

/** All that decides the answer to a fetch that asks only for the server's capabilities or its refs. */
function listingKey(git: Bare, { route, service, protocol, body }: GitRequest): string | undefined {
  if (service !== "git-upload-pack" || protocol !== "version=2") return undefined;
  const file = (name: string) => Deno.readTextFileSync(`${git.path}/${name}`), question = Buffer.from(body).toString();
  if (route === "info/refs") return file("config");
  if (!question.startsWith("command=ls-refs", 4)) return undefined;
  return JSON.stringify([file("config"), file("HEAD"), question, ...git.refs("refs/")]);
}

async function serve(git: Bare, { route, service, protocol, body }: GitRequest, refusal: string): Promise<Uint8Array> {
  const advertise = route === "info/refs" ? ["--advertise-refs"] : [];
  const child = new Deno.Command("git", {
    args: [service.slice("git-".length), "--stateless-rpc", ...advertise, git.path],
    clearEnv: true,
    env: { ...git.env, GIT_PROTOCOL: protocol, STAGE_HTTP: "1", STAGE_REFUSAL: refusal },
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const [{ stdout }] = await Promise.all([child.output(), feed(child, body)]);
  return stdout;
}
