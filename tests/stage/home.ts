// The files that a command on the stage finds: the settings in its HOME, and the programs first on its PATH.
import { join, resolve } from "node:path";
import { permissionFlags, VERBS } from "../../lib/config/verbs.ts";
import { POLAKO } from "../../scripts/programs.ts";
import { type Layout, PROJECT } from "./environment.ts";
import { OPERATOR } from "./github/state.ts";
import type { Scenario } from "./scenario.ts";

export function writeHome({ home, socket }: Layout): void {
  const gh = `version: "1"\nhttp_unix_socket: ${socket}\ntelemetry: disabled\n`;
  Deno.writeTextFileSync(join(home, ".config/gh/config.yml"), gh);
  Deno.writeTextFileSync(
    join(home, ".gitconfig"),
    `[user]\n\tname = ${OPERATOR}\n\temail = ${OPERATOR}@example.com\n[init]\n\tdefaultBranch = main\n[core]\n\tfsync = none\n` +
      // gh ignores git's "store" and "erase", so they need not start it.
      `[credential]\n\thelper = "!f() { test $1 != get || gh auth git-credential get; }; f"\n`,
  );
}

export function writeLaunchers({ bin }: Layout, { time }: Scenario): void {
  const script = (name: string, body: string) =>
    Deno.writeTextFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  const preload = time === "fast" ? ["--preload", join(PROJECT, "tests/stage/fast_time.ts")] : [];
  const launcher = (name: string, flags: string[], entry: string) => {
    const args = [...flags, "--no-check", "--config", join(PROJECT, "deno.json"), ...preload, join(PROJECT, entry)];
    // Double quotes, so that the shell expands the ${HOME} in a permission flag.
    script(name, `exec deno run ${args.map((arg) => `"${arg}"`).join(" ")} "$@"`);
  };
  // The whole suite bundles fast_program.ts once.
  const bundle = time === "fast" && Deno.env.get("STAGE_PROGRAM");
  if (bundle) script("polako", `exec deno run -A --no-config ${POLAKO.tuning.join(" ")} "${bundle}" "$@"`);
  else launcher("polako", ["-A"], "main.ts");
  for (const verb of Object.keys(VERBS) as (keyof typeof VERBS)[]) {
    launcher(`polako-${verb}`, ["--no-prompt", ...permissionFlags(verb)], `verbs/${verb}.ts`);
  }
  // ssh ignores the proxy, so the real one could leave the machine.
  script("ssh", `echo "Permission denied (publickey)." >&2; exit 255`);
  // The real ones would keep this machine awake.
  for (const name of ["caffeinate", "systemd-inhibit"]) script(name, `touch "$HOME/kept-awake"`);
  const gh = Deno.env.get("STAGE_GH");
  if (gh) Deno.symlinkSync(resolve(gh), join(bin, "gh"));
}
