import { clock } from "../../base/clock.ts";
import type { Credential } from "../../engine/ports/git.ts";
import { gh } from "./gh.ts";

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
