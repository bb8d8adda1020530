/** What commands get of the operator's npm and pip configs, when they do not get the files. */
import { anyOf } from "../../base/text/pattern.ts";
import { holdsRegistryToken } from "./credentials.ts";
import { withoutUrlLogins } from "./url_login.ts";

export const [NPM, PIP] = [".npmrc", ".config/pip/pip.conf"];

export interface Setting {
  /** With its brackets, or empty. */
  section: string;
  key: string;
  value: string;
}

/** Where packages come from, whom to trust there, and how to install them. None holds a secret. */
const CARRIED = anyOf({
  npmSource: /^((@[\w.-]+:)?registry|disturl|replace-registry-host|strict-ssl|ca|ca\[\]|cafile|fetch-[a-z-]+)$/,
  npmInstall: /^((legacy|strict)-peer-deps|engine-strict|ignore-scripts|install-strategy|save-(exact|prefix)|audit)$/,
  npmAge: /^(before|min(imum)?-release-age)$/,
  pipSource: /^((extra-)?index-url|no-index|find-links|trusted-host|(default-)?timeout|retries)$/,
  pipInstall: /^(pre|(no|only|prefer)-binary|require-(hashes|virtualenv)|break-system-packages)$/,
});
/** No build misses these. */
const NEEDLESS = anyOf({
  person: /^init[.-]|(^|:)(email|username|always-auth)$/,
  folder: /^(prefix|cache|(cache|store)-dir)$/,
  chatter: /^(fund|progress(-bar)?|loglevel|color|update-notifier|disable-pip-version-check)$/,
});

/** The settings of these files that commands get. Of two for one key, the later wins. */
export function carriedSettings(name: string, texts: readonly string[]): Setting[] {
  const all = texts.flatMap((text) => settingsIn(name, text)).filter((setting) => isCarried(name, setting));
  const latest = new Map(all.map((it, index) => [it.key.endsWith("[]") ? index : it.section + it.key, it]));
  return [...latest.values()].map((setting) => ({ ...setting, value: withoutUrlLogins(setting.value) }));
}

/** The keys that commands do not get and may miss, other than tokens. */
export function keysLeftOut(name: string, text: string): string[] {
  const keys = settingsIn(name, text).filter((setting) => !isCarried(name, setting)).map(({ key }) => key);
  return [...new Set(keys)].filter((key) => !NEEDLESS.test(key) && !holdsRegistryToken(`${key}=`));
}

/** Whether it names a file of certificates to trust. npm's `cert` is a client's own. */
export function namesAuthorities(name: string, { key }: Setting): boolean {
  return key === (name === PIP ? "cert" : "cafile");
}

/** pip refuses a file that has a section twice. */
export function configText(settings: readonly Setting[]): string {
  return [...Map.groupBy(settings, ({ section }) => section)]
    .flatMap(([section, own]) => [section, ...own.map(({ key, value }) => `${key}=${value}`)])
    .filter(Boolean).map((line) => `${line}\n`).join("");
}

function isCarried(name: string, setting: Setting): boolean {
  return CARRIED.test(setting.key) || namesAuthorities(name, setting);
}

/** For pip, `_` in a key is `-`, and a value goes on over the lines that are indented more than its key. */
function settingsIn(name: string, text: string): Setting[] {
  const settings: Setting[] = [];
  let [section, keyIndent] = ["", Infinity];
  for (const written of text.replace(/^\ufeff/, "").split(/\r?\n/)) {
    const [line, indent] = [written.trim(), written.search(/\S/)];
    if (/^([#;]|$)/.test(line)) continue;
    const [, key, value = ""] = (name === PIP ? /^([^=:]+)[=:](.*)/ : /^([^=]+)=(.*)/).exec(line) ?? [];
    if (name === PIP && indent > keyIndent) settings.at(-1)!.value += `\n  ${line}`;
    else if (line.startsWith("[")) [section, keyIndent] = [line, Infinity];
    else if (key) {
      const spelt = name === PIP ? key.toLowerCase().replaceAll("_", "-").replace(/^--/, "") : key;
      settings.push({ section, key: spelt.trim(), value: value.trim() });
      keyIndent = indent;
    }
  }
  return settings;
}
