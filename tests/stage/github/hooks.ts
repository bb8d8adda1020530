// The remote's git hooks.
import { existsSync } from "node:fs";
import { noticePush } from "./branches.ts";
import { type Hub, OPERATOR } from "./state.ts";

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

function install({ git }: Hub, name: string, body: string): void {
  Deno.writeTextFileSync(`${git.path}/hooks/${name}`, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
}

export function rejectPushes(hub: Hub, { match, message }: { match: string; message: string }): void {
  const refAndPaths = `{ echo "$ref"; git log --format= --name-only "$new" --not --all 2>/dev/null; }`;
  const script = `while read -r old new ref; do
  if ${refAndPaths} | grep -Eq -e ${quote(match)}; then
    printf '%s\\n' ${quote(message)} >&2
    exit 1
  fi
done`;
  install(hub, "pre-receive", script);
}

/** A push straight to the remote's folder passes no server. Returns a function that notices those made so far. */
export function watchFolder(hub: Hub): () => void {
  const marker = `${hub.git.path}/pushed`;
  install(hub, "post-update", `[ -n "$STAGE_HTTP" ] || : > ${quote(marker)}`);
  return () => {
    if (!existsSync(marker)) return;
    Deno.removeSync(marker);
    noticePush(hub, OPERATOR);
  };
}
