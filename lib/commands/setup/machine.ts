/** The rows about this machine: its tools and the sandbox. */
import { isLoginProblem, probe } from "../../adapters/sandbox/probe.ts";
import type { Settings } from "../../config/options.ts";
import { toolProblems } from "../shift/preflight.ts";
import type { Project } from "../shift/project.ts";
import { claudeToProbe } from "../shift/sandbox_problems.ts";
import { checkVersions } from "../shift/versions.ts";
import { sandboxOf } from "../shift/wiring.ts";
import { advice, missing, ok, type Row } from "./row.ts";

export async function toolRows(settings: Settings): Promise<Row[]> {
  const { found, problems, warnings } = await checkVersions(settings);
  const rows = [...problems, ...toolProblems(settings)].map((problem) => missing("tools", problem));
  return [
    ...rows.length > 0 ? rows : [ok("tools", found.join(", "))],
    ...warnings.map((text) => advice("tools", text)),
  ];
}

/** Probes the sandbox and the model's login. */
export async function sandboxRows(project: Project): Promise<Row[]> {
  const { settings, checkout, state } = project;
  const claude = claudeToProbe(settings);
  const { problems, billing } = await probe(sandboxOf(project), { checkout, state, claude });
  const { login = [], sandbox = [] } = Object.groupBy(
    problems,
    (problem) => isLoginProblem(problem) ? "login" : "sandbox",
  );
  const holds = settings.unconfined
    ? advice("sandbox", "Off (--unconfined): the agent can reach all that you can.\nUse that only inside a container.")
    : ok("sandbox", "no GitHub login inside, and the checkout cannot be written");
  const confinement = sandbox.length > 0 ? sandbox.map((problem) => missing("sandbox", problem)) : [holds];
  return [
    ...confinement,
    ...(billing ? [ok("model", billing)] : login.map((problem) => missing("model", problem))),
  ];
}
