/** The tests that a file declares, found by the shapes that test frameworks share. */
import { anyOf, sequenceOf } from "../../../base/text/pattern.ts";
import { codeLines } from "./source_lines.ts";

export interface TestCase {
  name: string;
  /** Its code, with the decorators or attributes above it. */
  lines: string[];
  /** It lies inside another test, so a runner may not count it. */
  isNested: boolean;
}

/** The first group that matched is the name. */
const DECLARATION = anyOf({
  byTitle: sequenceOf({
    start: /^(?:await |void )?/,
    call: /Deno\.test|t\.(?:test|step)|[xf]?(?:it|test|specify|scenario)|subtest|@test|TEST_CASE/,
    modifiers: /(?:\.\w+)*[( ] */,
    title: /"((?:[^"\\]|\\.)+)"|'((?:[^'\\]|\\.)+)'|`([^`]+)`/,
  }),
  byPrefix: /^(?:(?:async|public|static|void) )*(?:def|func|function|sub) (?:\([^)]*\) )?((?:[tT]est|Fuzz|Example)\w*)/,
  googleTest: /^TEST(?:_[FP])?\(\w+, *(\w+)\)/,
});

/** Marks the next function as a test, whatever its name. */
const ANNOTATION = /^(?:#\[(?:\w+::)?(?:test|rstest|Test)\b|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test\w*)\b)/;
const FUNCTION_NAME = /\b(?:fn|fun|func|function|void|Task|def) +(?:`([^`]+)`|(\w+))/;
const DECORATOR = /^(?:@|#\[|\[[A-Z])/;
const MAX_LINE = 400;

/** A test ends where the indentation comes back to that of its first line. */
export function testCases(source: string): TestCase[] {
  const cases: TestCase[] = [];
  let open: { lines: string[]; indent: number } | undefined;
  let decorators: string[] = [];
  let outerIndent = Infinity;
  for (const { text, indent } of codeLines(source)) {
    const start = text.slice(0, MAX_LINE);
    const isAnnotated = [...decorators, start].some((line) => ANNOTATION.test(line));
    const name = (isAnnotated && FUNCTION_NAME.exec(start) || DECLARATION.exec(start))?.slice(1).find(Boolean);
    const isNested = indent > outerIndent;
    if (!isNested) outerIndent = name ? indent : Infinity;
    if (name) {
      open = { lines: [...decorators, text], indent };
      cases.push({ name: name.replace(/\\(.)/g, "$1"), lines: open.lines, isNested });
    } else if (open && (indent > open.indent || (indent === open.indent && /^[{)]/.test(text)))) open.lines.push(text);
    else open = undefined;
    decorators = !open && DECORATOR.test(text) ? [...decorators.slice(-20), text] : [];
  }
  return cases;
}
