/** One line of the checklist. Only a `required` row that is `missing` fails it. */
export interface Row {
  name: string;
  state: "ok" | "missing" | "unknown";
  required: boolean;
  detail: string;
  /** More lines: the end of a failed command's output, or what an import left behind. */
  notes?: string[];
  fix?: string;
}

export function ok(name: string, detail: string): Row {
  return { name, state: "ok", required: false, detail };
}

/** From a problem as preflight words it: what happened, a newline, and the fix. */
export function missing(name: string, problem: string): Row {
  const [detail = "", ...fix] = problem.split("\n");
  return { name, state: "missing", required: true, detail, fix: fix.join("\n") || undefined };
}

/** polako works without it. */
export function advice(name: string, problem: string): Row {
  return { ...missing(name, problem), required: false };
}

export function unknown(name: string, problem: string): Row {
  return { ...advice(name, problem), state: "unknown" };
}

export function fails({ state, required }: Row): boolean {
  return required && state === "missing";
}
