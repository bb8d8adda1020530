import { dirname } from "node:path";
import type { Description, Network, Rule } from "./description.ts";

/** Users, logging and certificate checks. The Keychain, launchd jobs and other applications are not among them. */
const SERVICES = [
  "com.apple.bsd.dirhelper",
  "com.apple.FSEvents",
  "com.apple.logd",
  "com.apple.system.logger",
  "com.apple.system.notification_center",
  "com.apple.system.opendirectoryd.libinfo",
  "com.apple.system.opendirectoryd.membership",
  "com.apple.SystemConfiguration.configd",
  "com.apple.SystemConfiguration.DNSConfiguration",
  "com.apple.trustd",
  "com.apple.trustd.agent",
];

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm pseudo-tty system-socket)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup ${SERVICES.map((name) => `(global-name "${name}")`).join(" ")})
(allow file-read* (literal "/") (subpath "/dev"))
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (subpath "/dev/fd"))
(allow file-write-data file-ioctl (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))`;

/** The name server is only for an open network, because a query carries data too. */
const OPEN_NETWORK = `(allow mach-lookup (global-name "com.apple.mDNSResponder") (global-name "com.apple.networkd"))
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))`;

const LOOPBACK = `(allow network-bind (local ip "*:*"))
(allow network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))`;

const TERMINAL = `(allow file-write-data file-ioctl (literal "/dev/tty") (regex #"^/dev/ttys[0-9]+$"))`;

/** Stands in for macOS's mktemp, which ignores TMPDIR unless it is given a template. */
export const MKTEMP = `#!/bin/sh
flags= prefix=tmp
while getopts :dqut: flag; do
  case $flag in t) prefix=$OPTARG ;; [dqu]) flags="$flags -$flag" ;; *) exec /usr/bin/mktemp "$@" ;; esac
done
[ $OPTIND -gt $# ] || exec /usr/bin/mktemp "$@"
exec /usr/bin/mktemp $flags "$TMPDIR/$prefix.XXXXXXXXXX"
`;

/** The profile for `sandbox-exec -p`. In a profile, the last rule that matches decides. */
export function seatbeltProfile({ rules, cwd, network, hasTerminal }: Description): string {
  return [
    BASE,
    ...networkClauses(network),
    ...hasTerminal ? [TERMINAL] : [],
    ...rules.flatMap(clauses),
    // Tools stat every parent of their working folder, bun lists each, and links are followed through hidden folders.
    ...parentsOf(cwd).map((folder) => `(allow file-read-data (literal ${quoted(folder)}))`),
    "(allow file-read-metadata)",
  ].join("\n");
}

/** The ports that programs listen on, from the output of macOS's `netstat -an`. */
export function listeningPorts(netstat: string): number[] {
  const matches = netstat.matchAll(/^(?:tcp|udp)\S* +\d+ +\d+ +\S+\.(\d+) +\*\.\*/gm);
  return [...new Set([...matches].map(([, port]) => Number(port)))];
}

/** Seatbelt has no network to give a command, so a test's own server and the machine's share one loopback. */
function networkClauses(network: Network): string[] {
  if (network.kind !== "loopback") return network.kind === "open" ? [OPEN_NETWORK] : [];
  return [LOOPBACK, ...network.closed.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`)];
}

function parentsOf(path: string): string[] {
  return dirname(path) === "/" ? [] : [...parentsOf(dirname(path)), dirname(path)];
}

function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&")}"`;
}

function clauses(rule: Rule): string[] {
  const path = quoted(rule.path);
  switch (rule.access) {
    case "hidden":
    case "scratch":
    case "masked":
      return [`(deny file-read* file-write* (subpath ${path}))`];
    case "read":
      return [`(allow file-read* (subpath ${path}))`];
    case "write":
      return [
        `(allow file-read* file-write* network-bind network-inbound network-outbound (subpath ${path}))`,
        // The folder itself stays, so that it cannot be swapped for a link.
        `(deny file-write-unlink (literal ${path}))`,
      ];
    case "socket":
      return [`(allow file-read* network-outbound (subpath ${path}))`];
    case "link":
      return [];
  }
}
