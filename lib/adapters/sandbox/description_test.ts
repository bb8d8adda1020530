import assert from "node:assert/strict";
import { scratchFolder } from "../../../tests/scratch.ts";
import { run } from "../../base/system/process.ts";
import { bubblewrapArguments, chooseBubblewrap } from "./bubblewrap.ts";
import { settle } from "./description.ts";
import { listeningPorts, MKTEMP, seatbeltProfile } from "./seatbelt.ts";

const rules = settle([
  { access: "write", path: "/Users/me/state/work" },
  { access: "masked", path: "/Users/me/state/work/planted.sock", folder: false },
  { access: "read", path: "/Users/me/state/work/planted" },
  { access: "read", path: '/Users/me/t"x' },
  { access: "masked", path: '/Users/me/t"x/key', folder: false },
  { access: "masked", path: "/Users/me/.ssh", folder: true },
  { access: "hidden", path: "/Users/me/state" },
  { access: "hidden", path: "/srv/app" },
  { access: "read", path: "/usr" },
  { access: "read", path: "/usr/bin" },
  { access: "scratch", path: "/Users/me" },
]);
const description = { rules, cwd: "/Users/me/state/work", network: { kind: "none" } };

Deno.test("bubblewrap mounts into an empty root from the outside in, and nothing inside a writable folder", () => {
  const line = bubblewrapArguments(description).join(" ");
  assert.equal(
    line.slice(line.indexOf("--unshare-net")),
    '--unshare-net --new-session --ro-bind-try /usr /usr --tmpfs /Users/me --ro-bind-try /Users/me/t"x /Users/me/t"x ' +
      '--tmpfs /Users/me/state --dev-bind /dev/null /Users/me/t"x/key --bind /Users/me/state/work /Users/me/state/work ' +
      "--remount-ro /Users/me/state --remount-ro / --chdir /Users/me/state/work --",
  );
});

Deno.test("where AppArmor knows bubblewrap by its path, the system's own beats one on PATH", () => {
  assert.deepEqual([true, false].map((it) => chooseBubblewrap("/conda/bwrap", "/usr/bin/bwrap", it)), [
    "/usr/bin/bwrap",
    "/conda/bwrap",
  ]);
  assert.equal(chooseBubblewrap("/conda/bwrap", undefined, true), "/conda/bwrap");
});

Deno.test("the Seatbelt profile denies by default, keeps the Keychain out, and ends with the narrowest rules", () => {
  const profile = seatbeltProfile(description);
  assert.ok(profile.startsWith("(version 1)\n(deny default)\n"));
  assert.doesNotMatch(
    profile,
    /SecurityServer|securityd|lsopen|appleevent|job-creation|\(allow file-read\*\)| ip |mDNS/,
  );
  assert.deepEqual(profile.split("\n").slice(-11), [
    '(allow file-read* (subpath "/usr"))',
    '(deny file-read* file-write* (subpath "/Users/me"))',
    '(allow file-read* (subpath "/Users/me/t\\"x"))',
    '(deny file-read* file-write* (subpath "/Users/me/state"))',
    '(deny file-read* file-write* (subpath "/Users/me/t\\"x/key"))',
    '(allow file-read* file-write* network-bind network-inbound network-outbound (subpath "/Users/me/state/work"))',
    '(deny file-write-unlink (literal "/Users/me/state/work"))',
    ...["/Users", "/Users/me", "/Users/me/state"].map((parent) => `(allow file-read-data (literal "${parent}"))`),
    "(allow file-read-metadata)",
  ]);
});

Deno.test("Seatbelt lets a command out to loopback alone, less the ports of other programs, and to no name server", () => {
  const closed = listeningPorts(`Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp6       0      0  ::1.5432               *.*                    LISTEN
tcp4       0      0  192.168.1.2.50000      203.0.113.7.443        ESTABLISHED
udp46      0      0  *.53                   *.*`);
  const outbound = (network) =>
    seatbeltProfile({ ...description, network }).split("\n").filter((line) => /remote ip|mDNS/.test(line));
  assert.deepEqual(outbound({ kind: "loopback", closed }), [
    '(allow network-outbound (remote ip "localhost:*"))',
    '(deny network-outbound (remote ip "localhost:5432"))',
    '(deny network-outbound (remote ip "localhost:53"))',
  ]);
  assert.match(outbound({ kind: "open" }).join(), /mDNSResponder.*remote ip "\*:\*"/);
});

Deno.test("the stand-in for macOS's mktemp puts what has no template under TMPDIR", async () => {
  await using scratch = scratchFolder();
  const made = async (...args) => {
    const argv = ["sh", "-c", MKTEMP, "mktemp", ...args];
    return (await run({ argv, cwd: scratch.path, env: { TMPDIR: scratch.path }, limit: 30_000 })).stdout.trim();
  };
  const folder = await made("-d", "-t", "my prefix");
  assert.ok(folder.startsWith(`${scratch.path}/my prefix.`) && Deno.statSync(folder).isDirectory);
  assert.ok((await made()).startsWith(`${scratch.path}/tmp.`));
  assert.match(await made("-q", "here.XXXXXX"), /^here\.\w{6}$/);
});
