import type { Target } from "../../adapters/github/read_snapshot.ts";
import type { Invocation } from "../../config/args.ts";
import { loadSettings } from "../../config/settings.ts";
import { issueNumber } from "../../config/value.ts";
import { scopeOf } from "../../core/backlog/scope.ts";

/** The others have to know every open issue: `tidy` takes one that it does not know for closed. */
const BY_LABEL = ["drain", "batch", "status", "setup"];

/** How a verb narrows a large backlog. */
export function narrowing(invocation: Invocation): Target["scopeUnder"] {
  if (!BY_LABEL.includes(invocation.verb)) return undefined;
  const named = invocation.operands.flatMap((word) => word.split(",")).flatMap((word) => issueNumber(word) ?? []);
  return async (config) => scopeOf((await loadSettings(invocation, config)).settings, named);
}
