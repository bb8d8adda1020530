import { Stop } from "../stop.ts";

const controller = new AbortController();

/** Aborts on Ctrl-C, SIGTERM or SIGHUP. Every wait and child process obeys it unless given another signal. */
export const interrupted: AbortSignal = controller.signal;

/** For the clean-up that has to run after an interrupt. */
export const regardless: AbortSignal = new AbortController().signal;

/** The first signal asks everything to wind down; a second Ctrl-C exits at once. */
export function listenForInterrupts(): void {
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) {
    Deno.addSignalListener(signal, () => {
      if (interrupted.aborted && signal === "SIGINT") Deno.exit(130);
      controller.abort(new Stop(130, "Interrupted."));
    });
  }
}
