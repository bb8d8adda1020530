/** Measures the time and memory of commands. */
import { type Command, succeed } from "../succeed.ts";

// Prints what macOS's `time -l` does, on Linux. The system call is getrusage, for the children that have been reaped.
const PEAK_MEMORY = `
  my $pid = fork // die; exec { $ARGV[0] } @ARGV or die $! unless $pid;
  waitpid $pid, 0; my $status = $?; my $usage = "\\0" x 256;
  syscall(${Deno.build.arch === "aarch64" ? 165 : 98}, -1, $usage) == 0 or die $!;
  print STDERR "\\n", (unpack "q5", $usage)[4] * 1024, " maximum resident set size\\n"; exit($status ? 1 : 0)`;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** How many milliseconds the work takes. */
export async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median milliseconds of each command. They take turns, so that a busy machine slows all of them alike. */
export async function timeInTurns(
  commands: readonly Command[],
  { rounds = 11, warmUps = 1 } = {},
): Promise<number[]> {
  const times = commands.map((): number[] => []);
  for (let round = -warmUps; round < rounds; round++) {
    for (const [index, command] of commands.entries()) {
      const took = await timeOf(() => succeed(command));
      if (round >= 0) times[index]!.push(took);
    }
  }
  return times.map(median);
}

/** The peak resident memory of a command, or of its largest descendant, in MB. */
export async function peakMemory(command: Command): Promise<number> {
  const meter = Deno.build.os === "darwin" ? ["/usr/bin/time", "-l"] : ["/usr/bin/perl", "-e", PEAK_MEMORY, "--"];
  const { stderr } = await succeed({ ...command, argv: [...meter, ...command.argv] });
  return Number(/(\d+) +maximum resident set size/.exec(stderr)![1]) / 1e6;
}
