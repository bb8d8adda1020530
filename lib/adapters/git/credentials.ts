import { type Address, slug } from "../../core/address.ts";
import type { Credential } from "../../engine/ports/git.ts";
import type { GitConfig } from "./git.ts";

/** Sends git to GitHub over HTTPS as gh's user, however the remote is spelled or rewritten. */
export function httpsConfig(
  address: Required<Address>,
  spellings: readonly string[],
  credential?: Credential,
): GitConfig {
  const site = `https://${address.host}/`;
  const url = `${site}${slug(address)}.git`;
  const login = credential && btoa(`${credential.username}:${credential.password}`);
  return [
    // The longest match wins, so these beat a rewrite to SSH in the operator's own config.
    ...spellings.flatMap((from) => [[`url.${url}.insteadOf`, from], [`url.${url}.pushInsteadOf`, from]] as const),
    [`url.${site}.insteadOf`, `git@${address.host}:`],
    [`url.${site}.insteadOf`, `ssh://git@${address.host}/`],
    // An empty value clears the list: other helpers may prompt, and GitHub refuses two Authorization headers.
    [`credential.${site}.helper`, ""],
    [`credential.${site}.helper`, "!gh auth git-credential"],
    [`http.${site}.extraHeader`, ""],
    [`http.${url}.extraHeader`, login ? `Authorization: Basic ${login}` : ""],
    // Git LFS asks the helper: it would send the header beside the one that the server gives it for each file.
    [`http.${url}/info/lfs.extraHeader`, ""],
  ];
}
