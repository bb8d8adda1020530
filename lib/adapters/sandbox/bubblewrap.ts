import type { Description, Rule } from "./description.ts";

// deno-fmt-ignore
const ISOLATION = [
  "--unshare-pid", "--unshare-ipc", "--new-session", "--die-with-parent", "--cap-drop", "ALL",
  "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
];

/** bubblewrap's arguments, up to the command. The environment is not among them, because `ps` shows arguments. */
export function bubblewrapArguments({ rules, cwd }: Description): string[] {
  // Last, because the rules within an empty folder need their mount points made in it.
  const seals = rules.filter((rule) => rule.access === "hidden" || (rule.access === "masked" && rule.folder))
    .flatMap(({ path }) => ["--remount-ro", path]);
  return [...ISOLATION, ...rules.flatMap(mount), ...seals, "--chdir", cwd, "--"];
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
