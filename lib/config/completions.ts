import { usage } from "../base/stop.ts";
import { shellLine } from "../base/text/shell.ts";
import { didYouMean } from "../base/text/suggest.ts";
import { flagOf, OPTIONS } from "./options.ts";
import { optionsOf, type VerbName, VERBS } from "./verbs.ts";

/** What may be typed in some place: one of these words, a path, or free text. */
type Offer = readonly string[] | "file" | "folder" | "text";

interface Flag {
  long: string;
  short?: string;
  help: string;
  repeats: boolean;
  /** Absent for a switch. */
  value?: Offer;
}

interface Command {
  name: string;
  summary: string;
  flags: Flag[];
  operand: Offer;
}

const SHELLS = new Map([["bash", bash], ["zsh", zsh], ["fish", fish]]);
const PLACEHOLDERS: Record<string, Offer> = { DIR: "folder", FILE: "file", DOC: "file", PROGRAM: "file" };
const OPERANDS: Partial<Record<VerbName, Offer>> = { plan: "file", app: ["init"] };

/** The script that makes a shell complete polako's verbs, flags and values. */
export function completions(shell: string | undefined): string {
  const script = SHELLS.get(shell?.toLowerCase() ?? "");
  if (script) return script(commands());
  const typed = shell === undefined ? "." : `, not ${JSON.stringify(shell)}.${didYouMean(shell, SHELLS.keys())}`;
  throw usage(
    `polako completions needs bash, zsh or fish${typed}\n` +
      `  in ~/.bashrc:                   eval "$(polako completions bash)"\n` +
      `  in ~/.zshrc, after compinit:    eval "$(polako completions zsh)"\n` +
      `  in ~/.config/fish/config.fish:  polako completions fish | source`,
  );
}

function commands(): Command[] {
  const verbs = (Object.keys(VERBS) as VerbName[]).map((name): Command => (
    { name, summary: VERBS[name].summary, flags: flagsOf(name), operand: OPERANDS[name] ?? "text" }
  ));
  return [
    ...verbs,
    { name: "work", summary: "Another name for drain", flags: flagsOf("drain"), operand: "text" },
    { name: "completions", summary: "Print completions for a shell", flags: [], operand: [...SHELLS.keys()] },
  ];
}

function flagsOf(verb: VerbName): Flag[] {
  return optionsOf(verb).filter((name) => OPTIONS[name].only !== "config").map((name) => {
    const { kind, short, help, choices, value = "" } = OPTIONS[name];
    const offer = choices ?? PLACEHOLDERS[value.split("|")[0]!] ?? "text";
    const repeats = kind === "list" || kind === "issues";
    return { long: flagOf(name), short, help, repeats, value: kind === "switch" ? undefined : offer };
  });
}

function spellings({ long, short }: Flag): string[] {
  return [`--${long}`, ...(short ? [`-${short}`] : [])];
}

/** For bash 3.2 too, which macOS ships. */
function bash(commands: Command[]): string {
  const offer = (what: Offer): string => typeof what === "string" ? `paths=${what}` : `words="${what.join(" ")}"`;
  const values = commands.flatMap(({ flags }) => flags)
    .flatMap((flag) => flag.value ? [`    ${spellings(flag).join("|")}) ${offer(flag.value)} ;;`] : []);
  const verbs = commands.map(({ name, flags, operand }) =>
    `      ${name}) flags="${flags.map(({ long }) => `--${long}`).join(" ")}" ${offer(operand)} ;;`
  );
  return `_polako() {
  local word=\${COMP_WORDS[COMP_CWORD]} before=\${COMP_WORDS[COMP_CWORD-1]} words= paths= flags=
  # bash splits --flag=value into three words.
  if [[ $word == = ]]; then word=; elif [[ $before == = ]]; then before=\${COMP_WORDS[COMP_CWORD-2]}; fi
  case $before in
${[...new Set(values)].join("\n")}
    *) case \${COMP_WORDS[1]} in
${verbs.join("\n")}
    esac ;;
  esac
  if ((COMP_CWORD == 1)); then flags="--help --version" words="${commands.map(({ name }) => name).join(" ")}" paths=; fi
  if [[ $word == -* || ( $flags && $paths == text ) ]]; then words=$flags paths=; fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
  [[ $paths == file ]] || compopt +o default 2>/dev/null
  [[ $paths != folder ]] || compopt -o dirnames 2>/dev/null
  return 0
}
complete -o default -F _polako polako`;
}

function zsh(commands: Command[]): string {
  const action = (what: Offer): string =>
    typeof what === "string" ? { file: "_files", folder: "_files -/", text: " " }[what] : `(${what.join(" ")})`;
  const specs = (flag: Flag): string[] =>
    spellings(flag).map((spelling) => {
      const about = `[${flag.help.replace(/[\\[\]:]/g, "\\$&")}]`;
      const rest = flag.value
        ? `${spelling.startsWith("--") ? "=" : "+"}${about}:${flag.long}:${action(flag.value)}`
        : about;
      return (flag.repeats ? "*" : `(${spellings(flag).join(" ")})`) + spelling + rest;
    });
  const lines = (words: string[]): string => words.map((word) => ` \\\n      ${shellLine([word])}`).join("");
  const verbs = commands.map(({ name, flags, operand }) => {
    const operands = operand === "text" ? [] : [`1:operand:${action(operand)}`];
    return `    ${name}) _arguments${lines([...flags.flatMap(specs), ...operands])} ;;`;
  });
  return `#compdef polako
_polako() {
  if ((CURRENT == 2)); then
    local -a verbs=(${lines(commands.map(({ name, summary }) => `${name}:${summary}`))})
    if [[ $PREFIX == -* ]]; then compadd -- --help --version; else _describe verb verbs; fi
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
${verbs.join("\n")}
  esac
}
# Either zsh is loading this file from $fpath to complete a word, or a startup file is evaluating it.
if [[ $funcstack[1] == _polako ]]; then _polako "$@"; else compdef _polako polako; fi`;
}

function fish(commands: Command[]): string {
  const quote = (text: string): string => `'${text.replace(/[\\']/g, "\\$&")}'`;
  const wordBeingTyped = "commandline -ct | string replace -r -- '^--[^=]*=' ''";
  const paths = { file: " -F", folder: ` -a ${quote(`(__fish_complete_directories (${wordBeingTyped}))`)}`, text: "" };
  const offer = (what: Offer): string => typeof what === "string" ? paths[what] : ` -a ${quote(what.join(" "))}`;
  const lines = commands.flatMap(({ name, summary, flags, operand }) => [
    `-n '__polako_verb' -a ${name} -d ${quote(summary)}`,
    ...(operand === "text" ? [] : [`-n '__polako_verb ${name}'${offer(operand)}`]),
    ...flags.map(({ long, short, help, value }) => {
      const takes = value ? `${value === "file" ? " -r" : " -x"}${offer(value)}` : "";
      return `-n '__polako_verb ${name}' -l ${long}${short ? ` -s ${short}` : ""}${takes} -d ${quote(help)}`;
    }),
  ]);
  const all = ["-f", "-n '__polako_verb' -l help", "-n '__polako_verb' -l version", ...lines];
  return `function __polako_verb -a verb
  set -l words (commandline -opc)
  test "$words[2]" = "$verb"
end
${all.map((line) => `complete -c polako ${line}`).join("\n")}`;
}
