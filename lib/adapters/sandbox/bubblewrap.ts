import type { Description, Rule } from "./description.ts";

// deno-fmt-ignore
const ISOLATION = [
  "--unshare-pid", "--unshare-ipc", "--die-with-parent", "--cap-drop", "ALL",
  "--dev", "/dev", "--proc", "/proc", "--ro-bind-try", "/sys", "/sys",
];

/** bubblewrap's arguments, up to the command. The environment is not among them, because `ps` shows arguments. */
export function bubblewrapArguments({ rules, cwd, network, hasTerminal }: Description): string[] {
  // Last, because the rules within an empty folder need their mount points made in it.
  const seals = rules.filter((rule) => rule.access === "hidden" || (rule.access === "masked" && rule.folder))
    .flatMap(({ path }) => ["--remount-ro", path]);
  return [
    ...ISOLATION,
    ...network.kind === "open" ? [] : ["--unshare-net"],
    ...hasTerminal ? [] : ["--new-session"],
    ...rules.flatMap(mount),
    ...seals,
    ...["--remount-ro", "/", "--chdir", cwd, "--"],
  ];
}

/**
 * Where AppArmor restricts user namespaces, as on Ubuntu, the profile that lets bubblewrap have them is tied to the
 * system's own copy. `isRestricted` says whether it does here.
 */
export function chooseBubblewrap(
  onPath: string | undefined,
  system: string | undefined,
  isRestricted: boolean,
): string | undefined {
  return isRestricted ? system ?? onPath : onPath ?? system;
}

function mount(rule: Rule): string[] {
  switch (rule.access) {
    case "hidden":
    case "scratch":
      return ["--tmpfs", rule.path];
    case "masked":
      return rule.folder ? ["--tmpfs", rule.path] : ["--dev-bind", "/dev/null", rule.path];
    case "read":
    case "socket":
      return ["--ro-bind-try", rule.from ?? rule.path, rule.path];
    case "write":
      return ["--bind", rule.from ?? rule.path, rule.path];
    case "link":
      return ["--symlink", rule.target, rule.path];
  }
}
