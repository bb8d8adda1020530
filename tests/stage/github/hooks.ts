// The remote's git hooks.
import { existsSync } from "node:fs";
import { noticePush } from "./branches.ts";
import { mayRefusePushes } from "./rules.ts";
import { type Hub, OPERATOR } from "./state.ts";

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

function install({ git }: Hub, name: string, body: string): void {
  Deno.writeTextFileSync(`${git.path}/hooks/${name}`, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
}

/** Refuses a push that breaks a rule, which the server passes in STAGE_REFUSAL, or that `rejectPush` matches. */
export function guardPushes(hub: Hub): void {
  const { match, message } = hub.repo.rejectPush ?? {};
  const refuse = (words: string) => `{ printf '%s\\n' ${words} >&2; exit 1; }`;
  const refAndPaths = `{ echo "$ref"; git log --format= --name-only "$new" --not --all 2>/dev/null; }`;
  const script = [
    mayRefusePushes(hub) && `[ -z "$STAGE_REFUSAL" ] || ${refuse('"$STAGE_REFUSAL"')}`,
    match && `while read -r old new ref; do
      if ${refAndPaths} | grep -Eq -e ${quote(match)}; then ${refuse(quote(message!))}; fi
    done`,
  ].filter(Boolean);
  if (script.length > 0) install(hub, "pre-receive", script.join("\n"));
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
