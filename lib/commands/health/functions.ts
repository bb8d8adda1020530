import { anyOf, sequenceOf } from "../../base/text/pattern.ts";
import { type CodeLine, isData } from "./lines.ts";

export interface FunctionMeasure {
  name: string;
  from: number;
  to: number;
  /** Its own lines of logic: not those of tables, or of functions inside it. */
  lines: number;
  /** How many conditions and loops lie inside each other, and the line where they are deepest. */
  depth: number;
  deepest: number;
}

interface Block {
  indent: number;
  owner?: FunctionMeasure;
  depth: number;
}

const BRANCH = sequenceOf({
  afterBlock: /^(?:\} ?)?/,
  keyword: anyOf({
    condition: /if|else|elif|elsif|elseif|unless|switch|match|select/,
    loop: /for|foreach|while|until|loop|do/,
    errors: /try|catch|except|rescue|finally/,
  }),
  notAsName: /\b(?![.,]| ?=[^=]|: \S)/,
});
/** Words that begin no function, whatever follows them. */
const STATEMENT =
  /^(?:return|await|new|throw|yield|case|when|with|using|lock|synchronized|class|struct|interface|enum|record|type|import|assert)\b/;
const NAME = /([\p{L}_$][\p{L}\p{N}_$]*)/u;
/** `def a`, `fn a`, `func (r *T) a`, `function M.a` */
const BY_KEYWORD = sequenceOf({
  modifiers: /^(?:[\w()]+ ){0,4}/,
  keyword: /(?:function\*?|defp?|defn|fn|func|fun|sub|proc) /,
  receiver: /(?:\([^()]*\) )?(?:\w+[.:])*/,
  NAME,
}, "u");
/** `const a = function`, `a: async (x) => {` */
const BY_ASSIGNMENT = sequenceOf({
  modifiers: /^(?:\w+ ){0,3}/,
  object: /(?:[\w$]+\.)*/,
  NAME,
  type: /(?:: [^=]+)?/,
  value: / ?[=:] ?(?:async )?(?:function\b|func\(|.*=> ?\{$)/,
}, "u");
/** `static int a(…) {` */
const BY_SIGNATURE = sequenceOf({
  modifiersAndType: /^(?:[\w:<>,*&?[\]]+ ){0,6}[*&#]*/,
  scope: /(?:\w+::)*/,
  NAME,
  generics: /(?:<[^()]*>)?/,
  parametersOrLineEnd: / ?\((?:[^()]*\)[^;=()]*\{|)$/,
}, "u");
const DIRECTIVE_OR_LABEL = /^#\w+(?:\s|$)|^\w+:$/;
// After a bare pattern, an arrow begins the arm of a match.
const CALLBACK = /(?:(?:\)|\(\w+) ?=>|\bfunc(?:tion)? ?[\w$]*\([^()]*\)) ?\{$/;
/** Rust's bounds stand between a function's header and its body, as a lone brace does. */
const BEFORE_BODY = /^(?:\{$|where(?:$| '?\w+: ))/;
/** `}: Props) {`, `}) => {`, `}> {`: the end of a pattern or a type in a header. */
const HEADER_END = /^[}\]](?::.*|(?:[)>]| = |, \w+[):])[^(]*| )\{$/;
const ARROW_END = /^\)(?::.*)? => \{$/;
const PARAMETERS_FOLLOW = /\([{[]?$/;
const MAX_PARAMETER_LINES = 100;

/** Finds functions by how their first line looks and by indentation, which hold in any formatted language. */
export function functionsOf(code: readonly CodeLine[]): FunctionMeasure[] {
  const found: FunctionMeasure[] = [];
  const open: Block[] = [];
  code.forEach((line, index) => {
    const { text, indent, number } = line;
    // These belong to the line before them, or ignore indentation.
    if (text[0] === ")" || BEFORE_BODY.test(text) || HEADER_END.test(text)) return;
    if (indent === 0 && DIRECTIVE_OR_LABEL.test(text)) return;
    while (open.length > 0 && open.at(-1)!.indent >= indent) open.pop();
    const { owner, depth = 0 } = open.at(-1) ?? {};
    if (owner) {
      owner.to = number;
      if (!isData(line)) owner.lines++;
    }
    const next = code[index + 1];
    if (!next || (next.indent <= indent && !BEFORE_BODY.test(next.text))) return;
    const isBranch = BRANCH.test(text);
    const name = isBranch ? undefined : nameOf(headerAt(code, index), owner);
    if (name !== undefined) {
      found.push({ name, from: number, to: number, lines: 1, depth: 0, deepest: number });
      open.push({ indent, owner: found.at(-1), depth: 0 });
    } else if (isBranch) {
      if (owner && depth >= owner.depth) [owner.depth, owner.deepest] = [depth + 1, number];
      open.push({ indent, owner, depth: depth + 1 });
    }
  });
  return found;
}

/** A line as it would read with its brace, and without the parameters that have lines of their own. */
function headerAt(code: readonly CodeLine[], index: number): string {
  const { text, indent } = code[index]!;
  if (code[index + 1]?.text === "{") return `${text} {`;
  if (!PARAMETERS_FOLLOW.test(text)) return text;
  const end = code.slice(index + 1, index + MAX_PARAMETER_LINES)
    .find((line) => line.indent <= indent && line.text !== "}: {")?.text ?? "";
  return HEADER_END.test(end) || ARROW_END.test(end) ? text + end : text;
}

/** The name of the function that a line begins: empty for a callback, undefined for no function. */
function nameOf(text: string, owner: FunctionMeasure | undefined): string | undefined {
  if (!STATEMENT.test(text)) {
    // Inside a function, `a(` begins a call whose arguments follow.
    const isCall = owner !== undefined && text.endsWith("(");
    const found = BY_KEYWORD.exec(text) ?? BY_ASSIGNMENT.exec(text) ?? (isCall ? null : BY_SIGNATURE.exec(text));
    if (found) return found[1] === "function" || found[1] === "func" ? "" : found[1];
  }
  return CALLBACK.test(text) ? "" : undefined;
}
