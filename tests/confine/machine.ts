import assert from "node:assert/strict";
import { dirname, join, resolve } from "node:path";
import { denoCache, PROJECT } from "../stage/environment.ts";

export const LINUX = Deno.build.os === "linux";
export const linuxTest = (name: string, fn: () => Promise<void>) => Deno.test({ name, fn, ignore: !LINUX });

// Assembled here, so that no secret scanner takes this file for a leak.
export const GH_TOKEN = `ghp_${"MadeUp9".repeat(6).slice(0, 36)}`;

/** Scripts that stand in for bubblewrap: one confines nothing, and one fails as under AppArmor. */
export const LEAKY_BWRAP = 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"';
export const BROKEN_BWRAP = "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1";

/** A command that connects to a Unix socket, and names it if it cannot. */
export const connectTo = (socket: string) =>
  `perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new($ARGV[0]) or die "cannot connect to $ARGV[0]: $!"' ${socket}`;

/** A server on this machine's loopback, which notes the path of each request. */
export function listener(answer = (request: Request) => `heard ${new URL(request.url).pathname}`) {
  const heard: string[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    heard.push(new URL(request.url).pathname);
    return new Response(answer(request));
  });
  return { port: server.addr.port, heard, [Symbol.asyncDispose]: () => server.shutdown() };
}

/** A home folder with a checkout and a workspace in it, and an environment that holds nothing of this machine's. */
export function makeMachine() {
  const root = Deno.realPathSync(Deno.makeTempDirSync({ dir: "/tmp", prefix: "confine-" }));
  const home = join(root, "home");
  const state = join(home, ".local/state/polako/app");
  const checkout = { root: join(home, "code/app"), gitDir: join(home, "code/app/.git") };
  const place = { workspace: join(state, "work/issue-1"), aside: join(state, "aside/issue-1") };
  const env: Record<string, string> = {
    HOME: home,
    PATH: `${join(PROJECT, ".tools/bin")}:/usr/local/bin:/usr/bin:/bin`,
    DENO_DIR: denoCache(),
    DENO_NO_UPDATE_CHECK: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
  };
  for (const folder of [place.workspace, join(checkout.gitDir, "objects")]) Deno.mkdirSync(folder, { recursive: true });
  const start = (job: object) =>
    new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", "--no-check", "--no-config", join(import.meta.dirname!, "driver.ts")]
        .concat(JSON.stringify({ checkout, state, place, ...job })),
      env,
      clearEnv: true,
      stdout: "piped",
    }).spawn();
  const drive = async (job: object) => JSON.parse(new TextDecoder().decode((await start(job).output()).stdout));
  return {
    root,
    home,
    state,
    checkout,
    place,
    env,
    start,
    drive,
    /** Paths are relative to the home folder. */
    write(files: Record<string, string>, under = home) {
      for (const [name, text] of Object.entries(files)) {
        const path = resolve(under, name);
        Deno.mkdirSync(dirname(path), { recursive: true });
        Deno.writeTextFileSync(path, text, { mode: text.startsWith("#!") ? 0o755 : 0o600 });
      }
    },
    read: (name: string) => Deno.readTextFileSync(resolve(home, name)),
    /** The output of a script that has to succeed in the sandbox. */
    async sh(script: string, job: object = {}): Promise<string> {
      const result = await drive({ script, ...job });
      assert.equal(result.code, 0, JSON.stringify(result));
      return result.stdout.trim();
    },
    [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }),
  };
}
