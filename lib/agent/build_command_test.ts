import assert from "node:assert/strict";
import { removeFolder } from "../git/remove_folder.ts";
import { runBuildCommand } from "./build_command.ts";

async function built(buildCmd) {
  const temp = Deno.makeTempDirSync();
  const sandbox = {
    tempOf: () => ({ outside: temp, inside: temp }),
    enclose: (_, argv, { env } = {}) => ({
      argv,
      cwd: temp,
      env: { PATH: Deno.env.get("PATH"), TMPDIR: temp, ...env },
      clearEnv: true,
    }),
  };
  const host = { settings: { buildCmd }, sandbox, log: { sink: () => () => {} } };
  try {
    return await runBuildCommand(host, { skill: "polako:implement-issue", argument: "1", brief: "", time: 60_000 }, {});
  } finally {
    await removeFolder(temp);
  }
}

Deno.test("a build command that locks or spoils its temp folder does not end the shift", async () => {
  // Root can read a locked folder, but nobody can follow a link to itself.
  const loop = 'folder=$(dirname "$POLAKO_STATUS_FILE"); mv "$folder" moved; ln -s "$folder" "$folder"';
  for (const command of ['chmod 000 "$TMPDIR"', loop]) assert.equal((await built(command)).ending.kind, "finished");
});
