import { Client } from "../../adapters/github/client.ts";
import { locate } from "../../adapters/github/locate.ts";
import { Observer } from "../../adapters/github/observer.ts";
import { readSnapshot, type Target } from "../../adapters/github/read_snapshot.ts";
import { LONG_PATIENCE } from "../../adapters/github/retry.ts";
import { Watcher } from "../../adapters/github/watcher.ts";
import { clock } from "../../base/clock.ts";
import { usage } from "../../base/stop.ts";
import { expandHome } from "../../base/system/folders.ts";
import { isInteractive, type Line, live, print, printJson, styled, warn } from "../../base/terminal.ts";
import type { Invocation } from "../../config/args.ts";
import type { Settings } from "../../config/options.ts";
import { loadSettings } from "../../config/settings.ts";
import { issueNumber } from "../../config/value.ts";
import { type Address, parseAddress } from "../../core/address.ts";
import type { Snapshot } from "../../core/backlog/snapshot.ts";
import { narrowing } from "../shift/narrowing.ts";
import { explain, renderExplanation } from "./explain.ts";
import { look, type Observation } from "./look.ts";
import { MAX_ROWS, renderReport } from "./render.ts";
import { reportOf } from "./report.ts";

/** What is shown: as data, and as lines with at most so many rows a section. */
interface View {
  data: unknown;
  lines(rows: number): Line[];
}

export async function startStatus(invocation: Invocation): Promise<void> {
  const number = issueAsked(invocation.operands);
  const { settings } = await loadSettings(invocation);
  const scopeUnder = narrowing(invocation);
  const first = await firstSnapshot(settings, scopeUnder);
  const observer = new Observer(new Client(first.repo.host, { onWait: warn }), first.repo, {
    scopeUnder,
    scope: first.scope,
  });
  let seen = await look(observer, first, invocation, number);
  const output = ({ data, lines }: View): void => settings.json ? printJson(data) : print(...lines(MAX_ROWS));
  if (!settings.watch) return output(viewOf(seen, number));

  observer.client.options.patience = LONG_PATIENCE;
  const watcher = new Watcher(observer.client, first.repo);
  const isLive = !settings.json && isInteractive() && Deno.stdout.isTerminal();
  for (let shown = "";;) {
    const view = viewOf(seen, number);
    const text = JSON.stringify(view.data);
    if (isLive) live(fitted(view));
    else if (text !== shown) output({ ...view, lines: (rows) => [...view.lines(rows), ""] });
    shown = text;
    await watcher.wait(seen.settings.poll, seen.action.kind === "wait" ? seen.action.pulls : []);
    seen = await look(observer, await observer.read(), invocation, number);
  }
}

/** Finding a checkout's host takes a gh process of its own, so it is done only if gh's default host has failed. */
async function firstSnapshot({ repo, dir }: Settings, scopeUnder: Target["scopeUnder"]): Promise<Snapshot> {
  const folder = expandHome(dir);
  const read = (address?: Address): Promise<Snapshot> =>
    readSnapshot(new Client(address?.host, { onWait: warn }), { address, dir: folder, scopeUnder });
  if (repo) return await read(parseAddress(repo));
  return await read().catch(async (error) => {
    const address = await locate(folder);
    if (!address || address.host === "github.com") throw error;
    return read(address);
  });
}

function issueAsked(operands: readonly string[]): number | undefined {
  const number = operands.length === 1 ? issueNumber(operands[0]!) : undefined;
  if (operands.length === 0 || number) return number;
  throw usage(`polako status explains one issue by its number, such as 12, and got "${operands.join(" ")}".`);
}

function viewOf(seen: Observation, number: number | undefined): View {
  const { now } = seen.snapshot;
  if (number) {
    const data = explain(seen, number);
    return { data, lines: () => renderExplanation(data, now) };
  }
  const data = reportOf(seen);
  return { data, lines: (rows) => renderReport(data, now, rows) };
}

/** Shortens the sections until the end, which says what needs you, is on the screen. */
function fitted(view: View): Line[] {
  const heading = styled("dim", `Watching; read at ${new Date(clock.now()).toTimeString().slice(0, 8)}. Ctrl-C ends.`);
  const room = Deno.consoleSize().rows - 2;
  for (let rows = MAX_ROWS; rows > 0; rows--) {
    const lines = view.lines(rows);
    const fitting = [lines, lines.filter((line) => line !== "")].find(({ length }) => length <= room);
    if (fitting) return [heading, ...fitting];
  }
  return [heading, ...view.lines(0)];
}
