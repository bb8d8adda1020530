import { clock } from "../base/clock.ts";
import { isInteractive, type Line, live, plain, type Span, styled, table } from "../base/terminal.ts";
import { formatDuration } from "../base/text/duration.ts";
import { oneLine } from "../base/text/printable.ts";
import { count, dollars } from "../base/text/words.ts";
import type { Activity, Event } from "../engine/events.ts";
import type { Log } from "./log.ts";
import { whoIs } from "./narrator.ts";

interface Row {
  activity: Activity;
  since: number;
  /** For an agent. The cost is an estimate: Claude Code reports one only when it ends. */
  toolCalls: number;
  cost?: number;
  latest?: string;
}

const HEARTBEAT = 60_000;

/** A shift has one for each of its repositories, and they share the terminal. */
const boards = new Set<Board>();

/** What is going on right now: live lines on a terminal, and a plain line every minute elsewhere. */
export class Board implements Disposable {
  /** Lines above the activities, such as a batch's progress. */
  heading: () => Line[] = () => [];
  readonly #rows = new Map<Activity, Row>();
  readonly #timer: ReturnType<typeof setInterval>;

  /** `repo` is shown before each line, where a shift has several. */
  constructor(log: Log, readonly repo?: string) {
    boards.add(this);
    this.#timer = isInteractive()
      ? setInterval(() => this.#draw(), 500)
      : setInterval(() => this.#beat(log), HEARTBEAT);
    Deno.unrefTimer(this.#timer);
  }

  hear(event: Event): void {
    if (!("activity" in event)) return;
    const { activity } = event;
    if (event.kind === "tool_called") {
      const row = this.#rows.get(activity)!;
      return void Object.assign(row, { toolCalls: row.toolCalls + 1, cost: event.cost, latest: event.text });
    }
    if (event.kind === "activity_ended") this.#rows.delete(activity);
    else this.#rows.set(activity, { activity, since: clock.now(), toolCalls: 0 });
    this.#draw();
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    boards.delete(this);
    this.#draw();
  }

  #draw(): void {
    if (!isInteractive()) return;
    const rows = [...boards].flatMap((board) =>
      [...board.#rows.values()].map((row) => [...board.repo ? [board.repo] : [], ...cellsOf(row)])
    );
    live([...[...boards].flatMap((board) => board.heading()), ...table(rows, "")]);
  }

  #beat(log: Log): void {
    for (const row of this.#rows.values()) {
      if (row.activity.kind !== "waiting") log.say(cellsOf(row).map((cell) => `${plain(cell)} `).join(""));
    }
  }
}

function cellsOf({ activity, since, toolCalls, cost, latest = "" }: Row): Span[] {
  const time = formatDuration(Math.max(1_000, clock.now() - since));
  if (activity.kind === "waiting") return [styled("cyan", "▸ waiting"), time, styled("dim", oneLine(activity.reason))];
  const who = styled("cyan", `▸ ${whoIs(activity.id)}`);
  if (activity.kind === "command") return [who, activity.name, time, styled("dim", oneLine(activity.command))];
  const { attempt = 1 } = activity;
  const facts = [time, count(toolCalls, "tool call"), `about ${dollars(cost ?? activity.cost)}`];
  const doing = activity.isReview ? "review" : attempt > 1 ? `agent, attempt ${attempt}` : "agent";
  return [who, doing, facts.join(" · "), styled("dim", oneLine(latest))];
}
