import { clock } from "../../base/clock.ts";
import { type Address, slug } from "../../core/address.ts";
import { gh } from "../github/gh.ts";
import type { GitConfig } from "./git.ts";

export interface Credential {
  username: string;
  password: string;
}

/** Short enough for a token that is rotated during a shift. */
const FRESH_FOR = 10 * 60_000;

const asked = new Map<string, { at: number; answer: Promise<Credential | undefined> }>();

/** What gh's credential helper says for a host. Asking once spares each fetch and push two gh processes and a 401. */
export function credentialFor(host: string): Promise<Credential | undefined> {
  const cached = asked.get(host);
  if (cached && clock.now() - cached.at < FRESH_FOR) return cached.answer;
  const stdin = `protocol=https\nhost=${host}\n\n`;
  const answer = gh(["auth", "git-credential", "get"], { stdin }).then(({ stdout }) => {
    const [username, password] = ["username", "password"].map((key) =>
      new RegExp(`^${key}=(.+)$`, "m").exec(stdout)?.[1]
    );
    return username && password ? { username, password } : undefined;
  });
  asked.set(host, { at: clock.now(), answer });
  return answer;
}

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
