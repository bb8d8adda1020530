/** Writes the files that are made from the option table and the verb table. */
import { spelling } from "../lib/config/help.ts";
import { isConfigKey, type OptionName, OPTIONS } from "../lib/config/options.ts";
import { configSchema } from "../lib/config/schema.ts";
import { CONFIG_FILE } from "../lib/config/settings.ts";
import { permissionFlags, type VerbName, VERBS } from "../lib/config/verbs.ts";

const VERB_NAMES = Object.keys(VERBS) as VerbName[];
const NAMES = Object.keys(OPTIONS) as OptionName[];

/** Each file's path in the project, and its text. */
export function generated(): Record<string, string> {
  return { "polako.schema.json": `${JSON.stringify(configSchema(), null, 2)}\n`, "docs/reference.md": reference() };
}

const EXIT_CODES = [
  ["0", "Done, even if issues were parked"],
  ["1", "It [refused or stopped](troubleshooting.md#refusals), or `prove` doubts the branch"],
  ["2", "A mistake in the command line, a variable or a config"],
  ["130", "Interrupted"],
];

const COMPLETIONS = [
  ["bash", code('eval "$(polako completions bash)"'), code("~/.bashrc")],
  ["zsh", code('eval "$(polako completions zsh)"'), `${code("~/.zshrc")}, after ${code("compinit")}`],
  ["fish", code("polako completions fish | source"), code("~/.config/fish/config.fish")],
];

function reference(): string {
  const flagOnly = NAMES.filter((name) => OPTIONS[name].only === "flag");
  const configOnly = NAMES.filter((name) => OPTIONS[name].only === "config");
  const anywhere = NAMES.filter((name) => !flagOnly.includes(name) && !configOnly.includes(name));
  return `<!-- Made by scripts/dev generate from lib/config/options.ts and lib/config/verbs.ts. Edit those. -->

# Reference

This page lists every setting once. \`polako VERB --help\` shows those that a verb takes, with examples. Progress goes to standard error, and results go to standard output.

## Where a setting comes from

The first of these that sets it wins:

1. A flag. \`--label x\`, \`--label=x\` and \`-label x\` are the same; \`--remote=false\` turns a switch off.
2. Its variable, unless that is empty. The variable of \`--max-cost\` is \`POLAKO_MAX_COST\`, and so on.
3. The repository's \`${CONFIG_FILE}\`, as origin's default branch has it (for \`app\`, the spec's tag).
4. Your own \`~/.config/polako/config.jsonc\`.
5. The default.

\`stats\` reads no repository's config. \`polako-plan\` and \`polako-health\` read flags alone.

A config is JSON with comments and trailing commas, of at most 65,536 characters and 1,000 opening brackets. An unknown key is an error. A key with a dot may be nested. [polako.schema.json](../polako.schema.json) describes it to editors.

\`\`\`jsonc
{ "verify": "npm test", "setup": "npm ci", "label": "ready", "sandbox": { "env": ["CI"] } }
\`\`\`

A duration has a unit: \`90s\`, \`15m\`, \`1h30m\`, \`7d\`. A list is separated by commas or given by repeating the flag; in a config it is an array. Lists from different places are not merged: the first one wins.

## Settings

${table(["Flag", "Config key", "Default", "Meaning"], anywhere.map(settingRow))}

### On the command line only

No variable or config can set these, so none can make polako act or drop a guard.

${table(["Flag", "Meaning"], flagOnly.map((name) => [code(spelling(name)), meaning(name)]))}

### In a config only

${table(["Config key", "Meaning"], configOnly.map((name) => [code(name), meaning(name)]))}

## Verbs

\`polako work\` is another name for \`polako drain\`. \`polako\` itself has the permissions of \`polako-drain\`.

${table(["Verb", "Job", `Permissions of ${code("polako-VERB")}`], VERB_NAMES.map(verbRow))}

## Exit codes

${table(["Code", "Meaning"], EXIT_CODES)}

## Shell completions

${table(["Shell", "Add this", "To"], COMPLETIONS)}
`;
}

function settingRow(name: OptionName): string[] {
  const key = isConfigKey(name) ? code(name) : "";
  return [code(spelling(name)), key, defaults(name), meaning(name)];
}

function verbRow(verb: VerbName): string[] {
  const { operands, summary } = VERBS[verb];
  return [code([verb, operands].filter(Boolean).join(" ")), summary, code(permissionFlags(verb).join(" "))];
}

function defaults(name: OptionName): string {
  const own = VERB_NAMES.flatMap((verb) => {
    const value = VERBS[verb].defaults?.[name];
    return value ? [`${code(value)} for ${verb}`] : [];
  });
  return [...(OPTIONS[name].default ? [code(OPTIONS[name].default)] : []), ...own].join("; ");
}

function meaning(name: OptionName): string {
  const { help, choices, aliases } = OPTIONS[name];
  const among = choices ? `: ${choices.map(code).join(", ")}` : "";
  const also = aliases ? `. Also ${aliases.map((alias) => code(`--${alias}`)).join(", ")}` : "";
  return help.replace(/[*_<]/g, "\\$&") + among + also;
}

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [head, head.map(() => "---"), ...rows].map(line).join("\n");
}

function code(text: string): string {
  return `\`${text}\``;
}

if (import.meta.main) {
  for (const [path, text] of Object.entries(generated())) {
    Deno.writeTextFileSync(new URL(`../${path}`, import.meta.url), text);
    console.log(`Wrote ${path}`);
  }
}
