import { isAbsolute } from "node:path";

export interface Identity {
  name: string;
  email: string;
}

/** Who commits: the operator as git knows them in this checkout, or else as GitHub does. */
export function identityOf(config: ReadonlyMap<string, string>, env: Record<string, string>, login: string): Identity {
  return {
    name: env.GIT_AUTHOR_NAME || config.get("user.name") || login,
    email: env.GIT_AUTHOR_EMAIL || config.get("user.email") || `${login}@users.noreply.github.com`,
  };
}

/** A workspace's `.git/config`: no remote, no credential and no signing key. */
export function workspaceConfig(operator: ReadonlyMap<string, string>, identity: Identity): string {
  const format = operator.get("extensions.objectformat");
  const hooks = operator.get("core.hookspath");
  const sections: Record<string, Record<string, string | undefined>> = {
    core: {
      repositoryformatversion: format ? "1" : "0",
      logallrefupdates: "true",
      filemode: operator.get("core.filemode"),
      ignorecase: operator.get("core.ignorecase"),
      precomposeunicode: operator.get("core.precomposeunicode"),
      // A relative path names hooks that the project itself carries.
      hookspath: hooks && !isAbsolute(hooks) && !hooks.startsWith("~") ? hooks : undefined,
    },
    extensions: { objectformat: format },
    user: { ...identity },
    commit: { gpgsign: "false" },
    gc: { auto: "0" },
    'filter "lfs"': operator.has("filter.lfs.clean")
      ? {
        clean: "git-lfs clean -- %f",
        smudge: "git-lfs smudge -- %f",
        process: "git-lfs filter-process",
        required: "true",
      }
      : {},
  };
  const line = ([key, value]: [string, string | undefined]): string =>
    value === undefined ? "" : `\t${key} = ${JSON.stringify(value)}\n`;
  return Object.entries(sections).map(([name, values]) => `[${name}]\n${Object.entries(values).map(line).join("")}`)
    .join("");
}

/** A line of `info/exclude` that matches this one path. */
export function excludeLine(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, "\\$&").replaceAll("\n", "?")}\n`;
}

/** A line of `info/attributes` under which git takes this one file byte for byte. */
export function verbatimLine(path: string): string {
  return `${JSON.stringify(excludeLine(path).slice(0, -1))} -text -filter -ident !working-tree-encoding\n`;
}
