/** A copy in the order of a key. Items that are equal in it keep their order, in either direction. */
export function sorted<T>(items: T[], key: keyof T, direction: "asc" | "desc"): T[] {
  const sign = direction === "asc" ? 1 : -1;
  return items.toSorted((a, b) => {
    if (a[key] === b[key]) return 0;
    return a[key] < b[key] ? -sign : sign;
  });
}
