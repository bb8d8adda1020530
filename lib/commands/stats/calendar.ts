export const DAY = 86_400_000;

/** `2026-03-01 22:15`, in the local time zone. */
export function localTime(time: number | string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

/** `2026-03-01`, in the local time zone. */
export function localDay(time: number | string): string {
  return localTime(time).slice(0, 10);
}

export function iso(time: number): string {
  return new Date(time).toISOString();
}
