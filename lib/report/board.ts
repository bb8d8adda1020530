import { isInteractive, type Line, live, plain, type Span, styled, table } from "../base/terminal.ts";
import { clock } from "../base/clock.ts";
import { formatDuration } from "../base/text/duration.ts";
import { oneLine } from "../base/text/printable.ts";
import { count, dollars } from "../base/text/words.ts";
import type { Log } from "./log.ts";

export interface Activity {
  /** `#12`, or `base`. */
  who: string;
  doing: string;
  toolCalls?: number;
  /** An estimate: Claude Code reports a cost only when it ends. */
  cost?: number;
  latest?: string;
}

const HEARTBEAT = 5 * 60_000;

/** What is going on right now: live lines on a terminal, and a plain line every five minutes elsewhere. */
export class Board implements Disposable {
  /** Lines above the activities, such as a batch's progress. */
  heading: () => Line[] = () => [];
  /** Each activity, and when it began. */
  readonly #rows = new Map<Activity, number>();
  readonly #timer: ReturnType<typeof setInterval>;

  constructor(log: Log) {
    this.#timer = isInteractive()
      ? setInterval(() => this.#draw(), 500)
      : setInterval(() => this.#beat(log), HEARTBEAT);
    Deno.unrefTimer(this.#timer);
  }

  /** Shows an activity for as long as `work` lasts. The work may update it. */
  async during<T>(activity: Activity, work: (activity: Activity) => Promise<T>): Promise<T> {
    this.#rows.set(activity, clock.now());
    this.#draw();
    try {
      return await work(activity);
    } finally {
      this.#rows.delete(activity);
      this.#draw();
    }
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    live([]);
  }

  #draw(): void {
    if (!isInteractive()) return;
    const rows = [...this.#rows].map(([activity, since]) => cellsOf(activity, since));
    live([...this.heading(), ...table(rows, "")]);
  }

  #beat(log: Log): void {
    for (const [activity, since] of this.#rows) {
      if (activity.who) log.say(cellsOf(activity, since).map((cell) => `${plain(cell)} `).join(""));
    }
  }
}

function cellsOf({ who, doing, toolCalls, cost, latest = "" }: Activity, since: number): Span[] {
  const facts = [
    formatDuration(Math.max(1_000, clock.now() - since)),
    toolCalls !== undefined && count(toolCalls, "tool call"),
    cost !== undefined && `about ${dollars(cost)}`,
  ];
  const subject = who ? [styled("cyan", `▸ ${who}`), doing] : [styled("cyan", `▸ ${doing}`)];
  return [...subject, facts.filter(Boolean).join(" · "), styled("dim", oneLine(latest))];
}
