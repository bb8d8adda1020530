import { type Line, styled } from "../../base/terminal.ts";
import { interrupted } from "../../base/system/interrupt.ts";
import type { Invocation } from "../../config/args.ts";
import { type Failure, renderFailures, renderRepoTodos, type RepoTodo, todosOf } from "../../report/several.ts";
import { exitCodeOf, failureOf, inEach } from "../several/each.ts";
import { renderNext, renderSections } from "./render.ts";
import type { Report } from "./report.ts";
import type { Source, View } from "./view.ts";

/** The reports of several checkouts as one, which opens with what needs you in any of them. */
export async function allOf(
  invocations: readonly Invocation[],
  open: (invocation: Invocation) => Promise<Source<Report>>,
): Promise<Source<object>> {
  const { results, failed } = await inEach(invocations, async (each) => [await open(each), each] as const);
  const sources = new Map(Map.groupBy(results, ([{ view }]) => view().data.repo).values().map(([first]) => first!));
  const changes = new Map<Source<Report>, Promise<unknown>>();
  const follow = (source: Source<Report>): Promise<unknown> =>
    source.change().catch((error) => {
      if (interrupted.aborted) return;
      failed.push(failureOf(sources.get(source)!, error));
      sources.delete(source);
    }).finally(() => changes.delete(source));
  return {
    view: () => jointView([...sources.keys()].map(({ view }) => view()), failed),
    get isOver(): boolean {
      return sources.size === 0;
    },
    async change() {
      for (const source of sources.keys()) if (!changes.has(source)) changes.set(source, follow(source));
      await Promise.race(changes.values());
      interrupted.throwIfAborted();
    },
  };
}

function jointView(views: readonly View<Report>[], failed: Failure[]): View<object> {
  const repositories = views.map(({ data }) => data);
  const needsYou = [...repositories.flatMap(refusalsOf), ...todosOf(repositories).filter(isOwn(repositories))];
  const isCalm = needsYou.length + failed.length === 0;
  const lines = (rows: number): Line[] =>
    [
      ...isCalm ? ["", styled("green", "Nothing needs you.")] : renderRepoTodos(needsYou),
      ...renderFailures(failed),
      ...views.flatMap(({ data, now }) => ["", ...renderSections(data, now, rows), ...renderNext(data.next)]),
    ].slice(1);
  return { data: { needsYou, repositories, failed }, now: views[0]?.now ?? 0, lines, exitCode: exitCodeOf(failed) };
}

function refusalsOf({ repo, next }: Report): RepoTodo[] {
  return next.refusals.map((text) => ({ repo, text: `drain would not start: ${text.split("\n")[0]}` }));
}

/** A blocker in the queue of a listed repository is that repository's business. */
function isOwn(reports: readonly Report[]): (todo: RepoTodo) => boolean {
  const queued = reports.flatMap(({ repo, issues }) =>
    issues.filter(({ standing }) => standing !== "outside").map(({ number }) => `${repo}#${number}`.toLowerCase())
  );
  const names = new Set(queued);
  return ({ text }) => !names.has(/^see to (\S+),/.exec(text.toLowerCase())?.[1] ?? "");
}
