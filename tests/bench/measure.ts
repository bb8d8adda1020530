import { build } from "../../scripts/build.ts";
import { PROGRAMS } from "../../scripts/programs.ts";

/** One line of the benchmark. Each benchmark file default-exports `async function (): Promise<Figure[]>`. */
export interface Figure {
  what: string;
  ours: number;
  baseline?: number;
  unit: "ms" | "MB" | "requests" | "points" | "processes";
  /** What the baseline is. */
  against?: string;
  /** A figure that is only for information has none. */
  target?: string;
  met?: boolean;
}

/** A command to measure. With `env`, that is its whole environment. It must exit with 0. */
export interface Measured {
  argv: readonly string[];
  cwd?: string;
  env?: Record<string, string>;
}

// The child's own high-water mark, from the kernel when it is reaped. Linux counts it in KiB and macOS in bytes.
const PEAK_MEMORY = `
  my $pid = fork // die; exec { $ARGV[0] } @ARGV or die $! unless $pid;
  waitpid $pid, 0; my $status = $?; my $usage = "\\0" x 256;
  syscall(${Deno.build.arch === "aarch64" ? 165 : 98}, -1, $usage) == 0 or die $!;
  print STDERR "\\n", (unpack "q5", $usage)[4] * 1024, " maximum resident set size\\n"; exit($status ? 1 : 0)`;

export function amount(value: number, unit: Figure["unit"]): string {
  if (unit === "ms" && value >= 2_000) return `${(value / 1_000).toFixed(1)} s`;
  return `${value < 10 && !Number.isInteger(value) ? value.toFixed(1) : Math.round(value)} ${unit}`;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** The median milliseconds of each job. They take turns, so that a busy machine slows all of them alike. */
export async function timeInTurns(
  jobs: readonly (Measured | (() => Promise<unknown>))[],
  { rounds = 11, warmUps = 1 } = {},
): Promise<number[]> {
  const times = jobs.map((): number[] => []);
  for (let round = -warmUps; round < rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      const start = performance.now();
      await (typeof job === "function" ? job() : succeed(job));
      if (round >= 0) times[index]!.push(performance.now() - start);
    }
  }
  return times.map(median);
}

/** The peak resident memory of a command, or of its largest descendant, in MB. */
export async function peakMemory(command: Measured): Promise<number> {
  const meter = Deno.build.os === "darwin" ? ["/usr/bin/time", "-l"] : ["/usr/bin/perl", "-e", PEAK_MEMORY, "--"];
  const { stderr } = await succeed({ ...command, argv: [...meter, ...command.argv] });
  return Number(/(\d+) +maximum resident set size/.exec(stderr)![1]) / 1e6;
}

/** The command that runs an entry, such as `verbs/stats.ts`, as `scripts/dev build` bundles it. */
export async function bundled(entry: string, permissions: readonly string[] = ["-A"]): Promise<string[]> {
  const folder = Deno.makeTempDirSync({ prefix: "polako-bench-" });
  addEventListener("unload", () => Deno.removeSync(folder, { recursive: true }));
  const program = PROGRAMS.find((each) => each.entry === entry)!;
  const [file] = await build(folder, [program]);
  return [Deno.execPath(), "run", "--no-config", "--no-prompt", "--ext=js", ...program.tuning, ...permissions, file!];
}

/** Runs a command to its end. A failure throws, so that it is never measured as a quick success. */
export async function succeed({ argv, cwd, env }: Measured): Promise<{ stdout: string; stderr: string }> {
  const output = await new Deno.Command(argv[0]!, { args: argv.slice(1), cwd, env, clearEnv: !!env, stdin: "null" })
    .output();
  const [stdout, stderr] = [new TextDecoder().decode(output.stdout), new TextDecoder().decode(output.stderr)];
  if (!output.success) throw new Error(`${argv.join(" ")} exited with ${output.code}:\n${stderr}`);
  return { stdout, stderr };
}
