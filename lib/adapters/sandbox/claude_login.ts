import { join } from "node:path";
import { makePrivateFolder } from "../../base/system/folders.ts";
import { ifReadable, statOf } from "../../base/system/look.ts";
import { claudeConfigFolder } from "./claude_config.ts";
import { realOf } from "./paths.ts";

const SYNC_EVERY = 1_000;
const MAX_BYTES = 1_000_000;

/** The file in which Claude Code keeps the operator's subscription login, if there is one. */
export function subscriptionFile(): string | undefined {
  const path = join(claudeConfigFolder(), ".credentials.json");
  return loginIn(path) && realOf(path);
}

/**
 * Runs get a copy of the subscription login, because the operator's file also holds the tokens of MCP servers, GitHub's
 * among them. A refresh uses up the old token, so it is carried across whichever side makes it.
 * Returns the way to the copy, which is undefined without such a login.
 */
export function loginLender(state: string): () => string | undefined {
  const folder = join(state, "login");
  const lent = join(folder, "lent.json");
  // The login that both sides last had. Whichever differs from it has refreshed.
  const agreed = join(folder, "agreed.json");
  let watching = false;

  function write(path: string, login: string | undefined): void {
    makePrivateFolder(folder);
    // In place: running commands have this very file mounted.
    Deno.writeTextFileSync(path, `{"claudeAiOauth":${login}}`, { mode: 0o600 });
  }

  /** While commands run, a copy that is not whole may be one that is being written, so it is left alone. */
  function sync(brokenCopy: "replace" | "leave"): string | undefined {
    const file = subscriptionFile();
    if (!file) return undefined;
    const [own, copy, last] = [file, lent, agreed].map(loginIn);
    if (own === last && copy !== undefined && copy !== last) {
      replaceLogin(file, copy);
      write(agreed, copy);
    } else if (own !== last || (copy === undefined && brokenCopy === "replace")) {
      write(lent, own);
      write(agreed, own);
    }
    return lent;
  }

  return () => {
    const path = sync("replace");
    if (path && !watching) {
      watching = true;
      const quietly = (): void => void ifReadable(() => sync("leave"));
      Deno.unrefTimer(setInterval(quietly, SYNC_EVERY));
      addEventListener("unload", quietly);
    }
    return path;
  };
}

/** The login as JSON, if the file holds a whole one. */
function loginIn(path: string): string | undefined {
  if ((statOf(path)?.size ?? Infinity) > MAX_BYTES) return undefined;
  const login = ifReadable(() => JSON.parse(Deno.readTextFileSync(path)).claudeAiOauth);
  return typeof login?.accessToken === "string" && login.accessToken !== "" ? JSON.stringify(login) : undefined;
}

function replaceLogin(file: string, login: string): void {
  const all = { ...JSON.parse(Deno.readTextFileSync(file)), claudeAiOauth: JSON.parse(login) };
  const draft = `${file}.${Deno.pid}`;
  Deno.writeTextFileSync(draft, JSON.stringify(all), { mode: 0o600 });
  Deno.renameSync(draft, file);
}
