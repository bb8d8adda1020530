import { anyOf, sequenceOf } from "../../base/text/pattern.ts";
import { underscored } from "../../base/text/words.ts";
import { urlLoginsIn } from "../network/url_login.ts";

const MIN_LENGTH = 12;
export const PRIVATE_KEY = "a private key";
const GITHUB_TOKEN = /gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{60,255}/g;
/** The header alone is what code that parses keys holds. */
const KEY_BLOCK = sequenceOf({
  header: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/,
  firstLine: /[^]{0,200}?[A-Za-z0-9+/]{60}/,
  rest: anyOf({ toFooter: /[A-Za-z0-9+/=\s\\]*-----END [A-Z ]{0,30}-----/, cutShort: /[A-Za-z0-9+/=\r\n\\]*/ }),
}, "g");

/** Only shapes that ordinary text does not have. */
const SHAPES: readonly (readonly [kind: string, shape: RegExp])[] = [
  ["a GitHub token", GITHUB_TOKEN],
  ["an Anthropic key", /sk-ant-[a-z]{3,8}\d\d-[\w-]{40,300}/g],
  ["an OpenAI key", /\bsk-[\w-]{20,120}T3BlbkFJ[\w-]{20,120}/g],
  ["an AWS access key", /\b(?:AKIA|ASIA)[A-Z2-7]{16}\b/g],
  ["a GitLab token", /\bglpat-[\w-]{20,100}/g],
  ["an npm token", /\bnpm_[A-Za-z0-9]{36}\b/g],
  ["a PyPI token", /\bpypi-AgE[\w-]{50,1000}/g],
  ["a Slack token", /\bxox[abeprs]-\d{8,15}-[A-Za-z0-9-]{20,200}/g],
  ["a Stripe key", /\b[rs]k_live_[A-Za-z0-9]{24,200}/g],
  ["a Google OAuth secret", /\bGOCSPX-[\w-]{28}/g],
  [PRIVATE_KEY, KEY_BLOCK],
];

const PLACEHOLDER = /example|placeholder|change_?-?me|your[_-]|x{8}|0{12}|\*{4}/i;
/** Short words count only in a case that people type them in, so that a random key seldom spells one. */
const MADE_UP = anyOf({
  lower: /[Ff]ake|[Tt]est|[Mm]ock|[Dd]ummy|[Bb]ogus|[Ss]ample|[Ii]nvalid|[Rr]edacted|[Nn]ot[_-]?(?:[Aa][_-]?)?[Rr]eal/,
  upper: /FAKE|TEST|MOCK|DUMMY|BOGUS|SAMPLE|INVALID|REDACTED|NOT[_-]?(?:A[_-]?)?REAL/,
}, "g");
const SECRET_NAME = anyOf({
  wholeWord: /(?:^|_)(?:KEY|APIKEY|PAT|PASS|AUTH|AUTHORIZATION)(?:_|$)/,
  anywhere: /TOKEN|SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL/,
});
/** The name of the secret itself. `AUTH_PROVIDER` and `CACHE_KEY_PREFIX` only speak of one. */
const SECRET_ENDING = sequenceOf({ SECRET_NAME, suffix: /S?_?(?:\d+|BASE|VALUE|LIVE|PROD|PRODUCTION|STAGING)?$/ });
const HARMLESS_NAME = anyOf({
  aboutSecret: /_(?:FILE|PATH|DIR|SOCK|URL|URI|ENDPOINT|HOST|DOMAIN|NAME|ID|TYPE|AT|HELPER)$/,
  public: /PUBLIC|PUBLISHABLE/,
  gitSetting: /^GIT_CONFIG_KEY_/,
});

/** A value that stands where a secret would. */
const POINTER = anyOf({
  path: /^[~.]{1,2}\/|^\/(?:[a-z]+|Users)\//,
  variable: /^\$[{(A-Z]/,
  blankToFill: /^<.*>$/,
  headerOfKey: /^-----BEGIN[^\\\n]*$/,
});

/** A word or a small number. A generated secret mixes letters and digits. */
const WORD = anyOf({
  camelCase: /^[A-Z]?[a-z]{2,14}(?:[A-Z][a-z]{2,14}){0,4}\d{0,4}$/,
  capitals: /^[A-Z]{1,14}$/,
  number: /^\d{1,5}$/,
  version: /^[a-z]\d?$/,
});
const FOR_DEVELOPMENT = /(?<![a-z])(?:dev|development|test|testing|local|dummy|fake|insecure|not)(?![a-z])/i;

/** Both capture a name and its value. */
const JSON_PAIR = /"([\w.-]{1,100})"\s*:\s*"((?:[^"\\\n]|\\.)*)"/g;
const SETTING_LINE = /^[ \t\ufeff]*(?:export +)?([\w./:@-]{1,200}?)[ \t]*(?:=|: )(.*)$/gm;

/** The values of secret-looking variables, the passwords in URLs, and `more`. */
export function secretsOf(env: Record<string, string>, more: readonly string[] = []): string[] {
  return longEnough([...Object.entries(env).flatMap(([name, value]) => secretsIn(name, value)), ...more]);
}

/** The same from a file of `NAME=value` or `name: value` lines, or from JSON. */
export function secretsInFile(text: string): string[] {
  return longEnough([
    ...secretsAmong(text, []).map(({ value }) => value),
    ...[...text.matchAll(JSON_PAIR)].flatMap(([, name, value]) => secretsIn(name!, value!)),
    ...[...text.matchAll(SETTING_LINE)].flatMap(([, name, value]) => secretsIn(name!, unquoted(value!.trim()))),
  ]);
}

function unquoted(value: string): string {
  return /^(["'`])(.*?)\1/.exec(value)?.[2] ?? value.split(/\s#/)[0]!.trim();
}

function secretsIn(name: string, value: string): string[] {
  const words = underscored(name).replace(/\W/g, "_").toUpperCase();
  const isSecret = SECRET_NAME.test(words) && !HARMLESS_NAME.test(words) && !POINTER.test(value) &&
    (SECRET_ENDING.test(words) || !isWords(value));
  return [...(isSecret ? [value] : []), ...secretsInUrls(words, value)]
    .filter((found) => !PLACEHOLDER.test(found) && !isForDevelopment(found));
}

/** Each password, as written and as sent. Without one the user may be a token, but that of a DSN is public. */
function secretsInUrls(name: string, value: string): string[] {
  const logins = urlLoginsIn(name.endsWith("_PROXY") ? `://${value}` : value);
  const isToken = (user: string): boolean =>
    !name.endsWith("DSN") && !POINTER.test(user) && !isWords(user.replace(/@|%40/, "."));
  return logins.map(({ user, password }) => password || (isToken(user) ? user : ""))
    .flatMap((secret) => [secret, secret.replace(/%[0-7][\da-f]/gi, decodeURIComponent)]);
}

/** `dummy-key-123456` is, but the key of a provider's test mode has a random part, and is a secret. */
function isForDevelopment(value: string): boolean {
  if (isWords(value) && FOR_DEVELOPMENT.test(value)) return true;
  const rest = value.replace(MADE_UP, " ");
  return rest !== value && isWords(rest.replace(/\d+/g, "0"));
}

function isWords(value: string): boolean {
  return value.length <= 200 && value.split(/[\s_.,:/-]+/).every((part) => part === "" || WORD.test(part));
}

function longEnough(values: readonly string[]): string[] {
  return [...new Set(values.map((value) => value.trim()).filter((value) => value.length >= MIN_LENGTH))];
}

export interface Found {
  /** Such as "a GitHub token". */
  kind: string;
  /** The secret, or one line of it that is its own. */
  value: string;
}

/** Every secret in the text: what has a known shape, then the `values`. */
export function secretsAmong(text: string, values: readonly string[]): Found[] {
  const shaped = SHAPES.flatMap(([kind, shape]) =>
    (text.match(shape) ?? []).filter(isReal).map((value) => ({
      kind,
      value: kind === PRIVATE_KEY ? ownLine(value) : value,
    }))
  );
  const known = values.filter((value) => value !== "" && text.includes(value));
  return [...shaped, ...known.map((value) => ({ kind: "a secret of this machine", value }))];
}

/** The first lines of a key only name its format, and are the same in others. The middle one is its own. */
function ownLine(key: string): string {
  const lines = key.match(/[A-Za-z0-9+/]{60,}/g)!;
  return lines[lines.length >> 1]!;
}

/** The kind of the first secret in the text. Never its value. */
export function findSecret(text: string, values: readonly string[]): string | undefined {
  return secretsAmong(text, values)[0]?.kind;
}

export function withoutSecrets(text: string, values: readonly string[]): string {
  const longestFirst = values.filter(Boolean).sort((a, b) => b.length - a.length);
  // Keys go first: a value may be one line of a key, whose other lines would then have lost their header.
  const keyless = text.replace(KEY_BLOCK, "(secret)");
  const known = longestFirst.reduce((rest, value) => rest.replaceAll(value, "(secret)"), keyless);
  return SHAPES.reduce((rest, [, shape]) => rest.replace(shape, (found) => isReal(found) ? "(secret)" : found), known);
}

export function holdsGitHubToken(text: string): boolean {
  return text.search(GITHUB_TOKEN) >= 0;
}

/** The tokens that GitHub's own documentation prints. */
const DOCUMENTED = /_16C7e42F292c6912E7710c838347Ae178B4a$|^ghr_1B4a2e77838347a7E420ce178F2E7c6912E169246c/;

/** How people type a token for a test. */
const TYPED = /(.)\1{7}|12345678|abcdefgh/i;

function isReal(found: string): boolean {
  // A private key is long enough to spell a word once by chance.
  if (found.startsWith("-----")) return (found.match(MADE_UP) ?? []).length < 3;
  return found.search(MADE_UP) < 0 && ![PLACEHOLDER, DOCUMENTED, TYPED].some((sign) => sign.test(found));
}
