export type Resource = "disk" | "memory";

/** The bytes that are free, where the machine says. */
export type Headroom = Partial<Record<Resource, number>>;

const GB = 2 ** 30;
/** Enough for the machine's other programs, and for what a command can use between two looks. */
const RESERVES: Record<Resource, number> = { disk: 5 * GB, memory: GB };

/** What a command is using up: it has left less than the reserve, and less than a quarter of what it found. */
export function exhausted(atStart: Headroom, now: Headroom): Resource | undefined {
  return (["disk", "memory"] as const).find((name) =>
    (now[name] ?? Infinity) < Math.min(RESERVES[name], (atStart[name] ?? 0) / 4)
  );
}

/** Reads the output of `df -Pk`, followed by Linux's /proc/meminfo. */
export function headroomIn(report: string): Headroom {
  const bytes = (pattern: RegExp): number | undefined => {
    const [, kilobytes] = pattern.exec(report) ?? [];
    return kilobytes === undefined ? undefined : Number(kilobytes) * 1024;
  };
  return { disk: bytes(/ (\d+) +\d+% +\//), memory: bytes(/^MemAvailable: +(\d+)/m) };
}
