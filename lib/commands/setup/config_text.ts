import { parseConfig } from "../../config/config.ts";
import { isConfigKey, type OptionName, OPTIONS } from "../../config/options.ts";
import { CONFIG_FILE } from "../../config/settings.ts";
import { exactDuration } from "../../base/text/duration.ts";

/** Values as a config file spells them: a duration is text. */
export type Config = Partial<Record<OptionName, unknown>>;

const HEADING = `// polako's settings for this repository. Only the copy on the default branch counts.
// Most flags of polako drain and polako batch can be keys here, in camelCase. A flag wins over its key.`;

/** What most projects come to want, shown as comments while they are unset. */
const EXAMPLES: Config = { setup: "npm ci", verify: "npm test", label: "ready", seed: [".env.test"], maxCost: 25 };

/** A commented config. The same values always give the same text. */
export function configText(config: Config): string {
  const names = [...new Set([...Object.keys(EXAMPLES), ...Object.keys(OPTIONS)])] as OptionName[];
  const entries = (from: Config, mark: string, wanted: (name: OptionName) => boolean): string[] =>
    names.filter(wanted).map((name) =>
      `  // ${OPTIONS[name].help.replace(/; inferred .*/, "")}.\n  ${mark}${configLine(name, from[name])},`
    );
  const set = entries(config, "", (name) => config[name] !== undefined);
  const examples = entries(EXAMPLES, "// ", (name) => name in EXAMPLES && config[name] === undefined);
  return `${HEADING}\n{\n${[...set, ...examples].join("\n\n")}\n}\n`;
}

export function configLine(name: OptionName, value: unknown): string {
  return `"${name}": ${JSON.stringify(value)}`;
}

/** The config keys among some settings. */
export function configOf(settings: Config): Config {
  const entries = Object.entries(settings).filter(([name, value]) => isConfigKey(name) && value !== undefined);
  return Object.fromEntries(entries.map(([name, value]) => [
    name,
    OPTIONS[name as OptionName].kind === "duration" ? exactDuration(value as number) : value,
  ]));
}

export function keysOf(config: Config): OptionName[] {
  return (Object.keys(config) as OptionName[]).filter((name) => config[name] !== undefined);
}

export function readConfig(text: string, file = CONFIG_FILE): Config {
  return configOf(parseConfig(text, file));
}
