/** Something that two branches each made, which git may merge without a word. */
export interface Clash {
  kind: "path" | "number";
  /** The path, or the folder and the number. */
  what: string;
  issues: number[];
}

const NUMBERED_FOLDER = /(^|\/)(migrat\w*|adrs?|decisions?|rfcs?|versions)\//i;
/** What a name opens with: `0004_`, `adr-12-`, `V1.2__` or `2027-01-31_`. */
const NUMBER = /^(?:adr[-_]?|rfc[-_]?|v)?(\d+(?:[-_.]\d+)*)(?=[-_.]|$)/i;

/** `added` holds the paths that each branch creates, against its own base. */
export function clashesIn(added: ReadonlyMap<number, readonly string[]>): Clash[] {
  const files = [...added].flatMap(([issue, paths]) => paths.map((path) => ({ issue, path })));
  const shared = (kind: Clash["kind"], groups: Map<string | undefined, typeof files>): Clash[] =>
    [...groups].flatMap(([what, claims]) => {
      const issues = [...new Set(claims.map(({ issue }) => issue))];
      // One path that two branches create is not reported again for its number.
      const isNews = kind === "path" || claims.some(({ path }) => path !== claims[0]!.path);
      return what && issues.length > 1 && isNews ? [{ kind, what, issues }] : [];
    });
  return [
    ...shared("path", Map.groupBy(files, ({ path }) => path)),
    ...shared("number", Map.groupBy(files, ({ path }) => claimOf(path))),
  ];
}

/** `4 in db/migrations` for `db/migrations/0004_users.sql`, and for `db/migrations/04-users/up.sql`. */
function claimOf(path: string): string | undefined {
  const folder = NUMBERED_FOLDER.exec(path);
  if (!folder) return undefined;
  const parts = path.split("/");
  const firstInside = path.slice(0, folder.index + folder[0].length).split("/").length - 1;
  const at = parts.findIndex((part, index) => index >= firstInside && NUMBER.test(part));
  if (at < 0) return undefined;
  const number = NUMBER.exec(parts[at]!)![1]!.replace(/^0+(?=\d)/, "");
  return `${number} in ${parts.slice(0, at).join("/")}`;
}

/**
 * A set that is red, and green without any one of its members. `all` is red and the empty set is green.
 * It takes about log2(n) tries for each member, by finding the shortest red prefix again and again.
 */
export async function smallestRed<T>(all: readonly T[], isRed: (some: T[]) => Promise<boolean>): Promise<T[]> {
  const culprits: T[] = [];
  let rest = all;
  while (rest.length > 0 && (culprits.length === 0 || !await isRed(culprits))) {
    let [green, red] = [0, rest.length];
    while (red - green > 1) {
      const middle = (green + red) >> 1;
      if (await isRed([...rest.slice(0, middle), ...culprits])) red = middle;
      else green = middle;
    }
    culprits.unshift(rest[red - 1]!);
    rest = rest.slice(0, red - 1);
  }
  return culprits;
}
