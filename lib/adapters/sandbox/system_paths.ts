/** What commands may read of the system itself. */
import { entriesOf, statOf } from "../../base/system/look.ts";
import type { Rule } from "./description.ts";
import { opened } from "./paths.ts";

// deno-fmt-ignore
const PROGRAMS = Deno.build.os === "darwin"
  ? [
    "/usr", "/bin", "/sbin", "/System", "/nix/store", "/opt/homebrew", "/opt/local", "/Library/Apple", "/Library/Developer",
    "/Library/Frameworks", "/Library/Java", "/Library/Perl", "/Library/Ruby", "/Library/Fonts", "/Library/Keychains/System.keychain",
    "/Library/Preferences", "/Applications", "/var/db/dyld", "/var/db/timezone", "/var/db/xcode_select_link", "/var/select",
  ]
  : ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store", "/gnu/store", "/home/linuxbrew/.linuxbrew"];

/** Projects and their data, where they lie among programs. */
// deno-fmt-ignore
const NOT_THE_SYSTEM = [
  "/usr/src", "/usr/local/src", "/usr/local/var", "/usr/local/www", "/opt/homebrew/var", "/home/linuxbrew/.linuxbrew/var",
  "/System/Volumes/Data",
];

/** All that git and the shell read in /etc. Each entry costs every command a mount. */
const BASICS = ["passwd", "group", "ld.so.cache", "alternatives", "localtime"];

/** The rest of /etc that compilers, runtimes and browsers read. Servers keep their passwords there too. */
const SETTINGS = new RegExp(`^(${
  [
    String.raw`hosts|hostname|(resolv|nsswitch|gai|host|ld\.so|papersize|odbcinst)(\.conf|\.ini)?|services|protocols`,
    String
      .raw`timezone|\w+-release|debian_version|machine-id|mime\.types|shells|terminfo|fonts|inputrc|bash\.bashrc|zshrc`,
    String
      .raw`ca-certificates|crypto-policies|java.*|\.java|jvm.*|maven|python.*|perl|php.*|ruby|gemrc|R|mono|dotnet|erlang`,
    String.raw`ghc|ocaml.*|clang|texmf|ImageMagick.*|chromium.*|firefox.*|libreoffice|npmrc|pip\.conf|static|nix`,
  ].join("|")
})$`);

// deno-fmt-ignore
const ELSEWHERE = [
  "/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ssl/ca-bundle.pem", "/etc/ssl/openssl.cnf", "/etc/pki/ca-trust", "/etc/pki/java",
  "/etc/pki/tls/certs", "/etc/pki/tls/cert.pem", "/etc/pki/tls/openssl.cnf", "/var/lib/ca-certificates", "/var/lib/gems",
  "/var/lib/ghc", "/var/lib/texmf", "/var/cache/fontconfig", "/opt/google", "/opt/microsoft", "/opt/rh", "/opt/cuda", "/opt/rocm",
];

/** What any program needs in order to start. */
export function systemRules(): Rule[] {
  return [
    ...readable([...PROGRAMS, ...BASICS.map((name) => `/etc/${name}`)]),
    ...NOT_THE_SYSTEM.filter(statOf).map((path) => ({ access: "hidden", path } as const)),
  ];
}

/** What a build or an agent needs besides. */
export function systemSettingsRules(): Rule[] {
  const settings = entriesOf("/etc").filter(({ name }) => SETTINGS.test(name)).map(({ name }) => `/etc/${name}`);
  return readable([...settings, ...ELSEWHERE]);
}

function readable(paths: readonly string[]): Rule[] {
  return paths.filter(statOf).flatMap((path) => opened("read", path));
}
