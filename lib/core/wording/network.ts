import { settingFor } from "../network/allowlist.ts";
import { authorityOf, type Endpoint } from "../network/endpoint.ts";

/** A command chooses the names, so it cannot fill a terminal or a comment with them. */
export const MAX_REFUSED_HOSTS = 10;

/** Names the hosts that the sandbox refused, and the config that opens them. */
export function refusedHosts(endpoints: readonly Endpoint[], quoted = (text: string): string => text): string {
  const settings = Object.entries(Object.groupBy(endpoints.map(settingFor), ({ key }) => key));
  const lines = settings.map(([key, entries]) =>
    `"${key}": [${[...new Set(entries!.map(({ value }) => JSON.stringify(value)))].join(", ")}]`
  );
  const names = [...new Set(endpoints.map((endpoint) => authorityOf(endpoint).replace(/:(80|443)$/, "")))];
  return `The sandbox refused ${names.map((name) => quoted(name)).join(", ")}. If the work needs ${
    names.length > 1 ? "them" : "it"
  }, ` +
    `add this to your config: ${quoted(lines.join(", "))}`;
}
