/** Writes the files of a release to dist/release/. It publishes nothing. */
import { createHash } from "node:crypto";
import { readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { packTar } from "modern-tar";
import marketplace from "../.claude-plugin/marketplace.json" with { type: "json" };
import { exitWith } from "../lib/commands/entry.ts";
import { fatal, usage } from "../lib/base/stop.ts";
import { sameName } from "../lib/base/text/words.ts";
import { VERSION } from "../lib/config/version.ts";
import { build } from "./build.ts";
import { crossCompile } from "./compile.ts";
import { DIST, ROOT, temporaryFolder } from "./task.ts";

/** The bundles and the licence, as a .tar.gz to unpack into a prefix such as ~/.local. */
export async function archive(bundles: readonly string[]): Promise<Uint8Array> {
  const entry = (name: string, path: string, mode: number) => {
    const body = Deno.readFileSync(path);
    return { header: { name, mode, size: body.length }, body };
  };
  const programs = bundles.map((path) => entry(`bin/${basename(path)}`, path, 0o755));
  return gzipSync(await packTar([...programs, entry("share/doc/polako/LICENSE", join(ROOT, "LICENSE"), 0o644)]));
}

/** The files of a folder, as `sha256sum --check` reads them. */
export function checksums(folder: string): string {
  const digest = (name: string) => createHash("sha256").update(Deno.readFileSync(join(folder, name))).digest("hex");
  return readdirSync(folder).sort().map((name) => `${digest(name)}  ${name}\n`).join("");
}

function checkIdentity([repository, tag, ...rest]: string[]): void {
  if (!repository || !tag || rest.length > 0) throw usage("Usage: scripts/dev release OWNER/NAME TAG");
  if (tag !== `v${VERSION}`) {
    throw fatal(
      `The tag is ${tag}, and the version is ${VERSION}.\nRun scripts/dev bump, commit, and tag that commit.`,
    );
  }
  const { repo } = marketplace.plugins[0]!.source;
  if (!sameName(repo, repository)) {
    throw fatal(`The marketplace installs from ${repo}.\nSet ${repository} in .claude-plugin/marketplace.json.`);
  }
}

if (import.meta.main) {
  await exitWith(async () => {
    checkIdentity(Deno.args);
    const folder = join(DIST, "release");
    rmSync(folder, { recursive: true, force: true });
    await crossCompile(folder);
    using scratch = temporaryFolder();
    Deno.writeFileSync(join(folder, "polako-bundles.tar.gz"), await archive(await build(scratch.path)));
    Deno.writeTextFileSync(join(folder, "SHA256SUMS"), checksums(folder));
  });
}
