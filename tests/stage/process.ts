import { inOwnSession } from "./session.ts";

export interface RunOptions {
  /** Added to the stage's environment. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  cwd?: string;
  stdin?: string;
  /** Milliseconds until the command is killed and `done` rejects. */
  timeout?: number;
}

export interface Result {
  code: number;
  stdout: string;
  stderr: string;
}

export interface Handle {
  pid: number;
  /** Both streams so far, in order of arrival. */
  readonly output: string;
  done: Promise<Result>;
  /** Signals the command alone, not its children. */
  kill(signal?: Deno.Signal): void;
  /** Signals the command's process group, as a terminal does. */
  killGroup(signal?: Deno.Signal): void;
  waitFor(pattern: RegExp): Promise<RegExpMatchArray>;
}

/** How long to go on reading pipes that a command's orphans hold open. */
const ORPHAN_GRACE_MS = 1000;

/** Starts a command in a process group of its own, with exactly the given environment. */
export function start(argv: string[], { env = {}, cwd, stdin, timeout = 120_000 }: RunOptions): Handle {
  const child = new Deno.Command(...inOwnSession(argv[0]!, {
    args: argv.slice(1),
    cwd,
    clearEnv: true,
    env: Object.fromEntries(Object.entries(env).filter((pair): pair is [string, string] => pair[1] !== undefined)),
    stdin: stdin === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  })).spawn();
  child.ref();
  if (stdin !== undefined) feed(child, new TextEncoder().encode(stdin));

  const { text, drain, news } = capture(child);

  let [hasExited, isDrained, isLate] = [false, false, false];
  const killGroup = (signal: Deno.Signal = "SIGKILL") => {
    // In its first moment, the command has no group yet.
    if (!send(-child.pid, signal) && !hasExited) send(child.pid, signal);
  };
  const limit = setTimeout(() => {
    isLate = true;
    killGroup();
  }, timeout);
  const failure = (what: string) => new Error(`${argv.join(" ")} ${what}. Its output:\n${text.both}`);

  const done = child.status.then(async ({ code }) => {
    hasExited = true;
    clearTimeout(limit);
    await drain();
    isDrained = true;
    if (isLate) throw failure(`did not end within ${timeout} ms`);
    return { code, stdout: text.stdout, stderr: text.stderr };
  });
  const ended = done.catch(() => {});

  return {
    pid: child.pid,
    get output() {
      return text.both;
    },
    done,
    kill(signal = "SIGTERM") {
      if (!hasExited) send(child.pid, signal);
    },
    killGroup(signal) {
      if (!isDrained) killGroup(signal);
    },
    async waitFor(pattern) {
      while (true) {
        const match = text.both.match(pattern);
        if (match) return match;
        if (isDrained) throw failure(`ended without printing ${pattern}`);
        await Promise.race([news(), ended]);
      }
    },
  };
}

/** Gives a child its whole input. It may exit without reading that. */
export async function feed(child: Deno.ChildProcess, input: Uint8Array): Promise<void> {
  const writer = child.stdin.getWriter();
  await Promise.allSettled([writer.write(input), writer.close()]);
}

/** Collects a child's output as it comes. `news` waits for more, and `drain` for the rest, once the child has gone. */
function capture(child: Deno.ChildProcess) {
  const text = { stdout: "", stderr: "", both: "" };
  let news = Promise.withResolvers<void>();
  const reading = new AbortController();
  const closed = Promise.allSettled((["stdout", "stderr"] as const).map((name) => {
    const write = (chunk: string) => {
      text[name] += chunk;
      text.both += chunk;
      news.resolve();
      news = Promise.withResolvers();
    };
    return child[name].pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }), reading);
  }));
  const drain = async () => {
    const grace = setTimeout(() => reading.abort(), ORPHAN_GRACE_MS);
    await closed;
    clearTimeout(grace);
  };
  return { text, drain, news: () => news.promise };
}

/** False if there is no such process or group. */
function send(pid: number, signal: Deno.Signal): boolean {
  try {
    Deno.kill(pid, signal);
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return false;
    throw error;
  }
}
