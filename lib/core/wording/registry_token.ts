import { holdsRegistryToken } from "../network/credentials.ts";
import { registriesIn } from "../network/registries.ts";
import { holdsGitHubToken } from "../trust/secrets.ts";

/** Says that setup does not get the token in a package manager's config, if that names a registry which may want it. */
export function tokenLeftOut(path: string, { name, text }: { name: string; text: string }): string | undefined {
  if (!holdsRegistryToken(text) || registriesIn(name, text).length === 0) return undefined;
  return `Setup does not get the registry token in ${path}. ` +
    (holdsGitHubToken(text)
      ? "It is a GitHub token, which no workspace ever gets."
      : `If it needs it, add ${JSON.stringify(path)} to sandbox.read in your config. Only setup then sees that file.`);
}
