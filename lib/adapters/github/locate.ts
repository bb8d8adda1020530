import { type Address, addressOfUrl } from "../../core/address.ts";
import { gh } from "./gh.ts";

/** Stands in for a web browser: it prints the URL, in single quotes. gh needs git to read a checkout anyway. */
const URL_PRINTER = "git rev-parse --sq-quote";

/**
 * The repository that gh finds for a folder, if it finds one. `gh api` fills in a checkout's owner and name but asks
 * its default host, which may have another repository of that name. `gh browse` tells the host too, with no request.
 */
export async function locate(dir: string | undefined): Promise<Required<Address> | undefined> {
  const { stdout } = await gh(["browse"], { cwd: dir, env: { GH_BROWSER: URL_PRINTER } });
  return addressOfUrl(stdout.replaceAll("'", "").trim());
}
