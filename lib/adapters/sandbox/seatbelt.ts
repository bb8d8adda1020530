import type { Description, Rule } from "./description.ts";

/** Names, users, logging and certificate checks. The Keychain, launchd jobs and other applications are not among them. */
const SERVICES = [
  "com.apple.bsd.dirhelper",
  "com.apple.FSEvents",
  "com.apple.logd",
  "com.apple.mDNSResponder",
  "com.apple.networkd",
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
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow file-read*)
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (subpath "/dev/fd"))
(allow file-write-data file-ioctl (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))`;

/** The profile for `sandbox-exec -p`. In a profile, the last rule that matches decides. */
export function seatbeltProfile({ rules }: Description): string {
  // Tools stat every parent of their working folder, and follow links that lie in hidden ones.
  return [BASE, ...rules.flatMap(clauses), "(allow file-read-metadata)"].join("\n");
}

function clauses(rule: Rule): string[] {
  const path = `"${rule.path.replace(/["\\]/g, "\\$&")}"`;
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
