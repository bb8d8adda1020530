import assert from "node:assert/strict";
import { bubblewrapArguments } from "./bubblewrap.ts";
import { settle } from "./description.ts";
import { seatbeltProfile } from "./seatbelt.ts";

const rules = settle([
  { access: "write", path: "/Users/me/state/work" },
  { access: "masked", path: "/Users/me/state/work/planted.sock", folder: false },
  { access: "read", path: "/Users/me/state/work/planted" },
  { access: "read", path: '/Users/me/t"x' },
  { access: "masked", path: '/Users/me/t"x/key', folder: false },
  { access: "masked", path: "/Users/me/.ssh", folder: true },
  { access: "hidden", path: "/Users/me/state" },
  { access: "read", path: "/opt/tool" },
  { access: "scratch", path: "/Users/me" },
]);
const description = { rules, env: { KEY: "made-up-value" }, cwd: "/Users/me/state/work" };

Deno.test("bubblewrap mounts from the outside in, and nothing inside a writable folder", () => {
  const line = bubblewrapArguments(description).join(" ");
  assert.equal(
    line.slice(line.indexOf("--tmpfs")),
    '--tmpfs /Users/me --ro-bind-try /Users/me/t"x /Users/me/t"x --tmpfs /Users/me/state ' +
      '--dev-bind /dev/null /Users/me/t"x/key --bind /Users/me/state/work /Users/me/state/work ' +
      "--remount-ro /Users/me/state --chdir /Users/me/state/work --",
  );
  assert.ok(!line.includes("made-up-value"));
});

Deno.test("the Seatbelt profile denies by default, keeps the Keychain out, and ends with the narrowest rules", () => {
  const profile = seatbeltProfile(description);
  assert.ok(profile.startsWith("(version 1)\n(deny default)\n"));
  assert.doesNotMatch(profile, /SecurityServer|securityd|lsopen|appleevent|job-creation/);
  assert.deepEqual(profile.split("\n").slice(-7), [
    '(deny file-read* file-write* (subpath "/Users/me"))',
    '(allow file-read* (subpath "/Users/me/t\\"x"))',
    '(deny file-read* file-write* (subpath "/Users/me/state"))',
    '(deny file-read* file-write* (subpath "/Users/me/t\\"x/key"))',
    '(allow file-read* file-write* network-bind network-inbound network-outbound (subpath "/Users/me/state/work"))',
    '(deny file-write-unlink (literal "/Users/me/state/work"))',
    "(allow file-read-metadata)",
  ]);
});
