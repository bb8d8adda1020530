/** How a repository words its commits and titles, as far as code can follow that. */

const CONVENTIONAL = /^([a-z]+)(?:\([^()\n]+\))?!?: \S/;
const TYPES = ["feat", "fix", "chore", "docs", "refactor", "test", "ci", "build", "perf", "style", "revert"];
const COMMITLINT = /^(?:\.commitlintrc|commitlint\.config\.|\.czrc$|\.cz\.|release-please-config\.json$|cog\.toml$)/;
/** git words these itself, and linters let them pass. */
const BY_GIT = /^(?:Merge|Revert|fixup!|squash!) /;
const TRAILER = /^[\w-]+: \S/;
const TYPE_BY_LABEL: [RegExp, string][] = [[/\bbug\b/i, "fix"], [/\bdoc(?:s|umentation)\b/i, "docs"], [
  /\bchore\b/i,
  "chore",
]];

export interface House {
  isConventional: boolean;
  /** Who signs commits off. */
  committer: { name: string; email: string };
}

/** The message of a commit that polako makes itself, as the repository wants it. */
export function ownMessage(text: string, { isConventional, committer }: House, signoff: boolean): string {
  const typed = isConventional ? withType(text, "chore") : text;
  return signoff ? signedOff(typed, committer) : typed;
}

/** Whether it follows Conventional Commits: by a linter's config at its top, or by most of its latest `subjects`. */
export function isConventional(files: Iterable<string>, subjects: readonly string[]): boolean {
  const written = subjects.filter((subject) => !BY_GIT.test(subject));
  const typed = written.filter((subject) => TYPES.includes(CONVENTIONAL.exec(subject)?.[1] ?? ""));
  return [...files].some((name) => COMMITLINT.test(name)) || typed.length > written.length / 2;
}

/** `Add a flag` becomes `feat: add a flag`. What has a type already stays as it is. */
export function withType(text: string, type: string): string {
  if (CONVENTIONAL.test(text) || BY_GIT.test(text)) return text;
  return `${type}: ${text.replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase())}`;
}

/** The type that an issue's title or labels suggest. */
export function typeOf({ title, labels }: { title: string; labels: readonly string[] }): string {
  return TYPES.find((type) => type === CONVENTIONAL.exec(title)?.[1]) ??
    TYPE_BY_LABEL.find(([pattern]) => labels.some((label) => pattern.test(label)))?.[1] ??
    (/^fix/i.test(title) ? "fix" : "feat");
}

/** A commit's message with the operator's `Signed-off-by` among its trailers, once. */
export function signedOff(message: string, { name, email }: House["committer"]): string {
  const [line, text] = [`Signed-off-by: ${name} <${email}>`, message.trimEnd()];
  if (text.split("\n").includes(line)) return message;
  const [, ...rest] = text.split(/\n\n+/);
  const hasTrailers = rest.at(-1)?.split("\n").every((each) => TRAILER.test(each));
  return `${text}${hasTrailers ? "\n" : "\n\n"}${line}\n`;
}
