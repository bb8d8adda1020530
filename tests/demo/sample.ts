/** The demo's project, its backlog, and what the scripted model does about each issue. */
import type { Scenario, ScriptEntry } from "../stage/scenario.ts";

const PARSE = `/** Reads an amount such as "12.50", in cents. */
export function parse(text) {
  return Math.round(parseFloat(text) * 100);
}
`;
const FORMAT = `/** Writes cents as dollars. */
export function format(cents) {
  return (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" });
}
`;
const split = (share: string) =>
  `import { format } from "./format.js";

/** Each person's share of a bill. */
export function split(cents, people) {
  return Array.from({ length: people }, ${share}).map(format);
}
`;

/** A test file for one module: each case is a name, a call and its result. */
function tests(module: string, ...cases: [string, string, unknown][]): string {
  const lines = cases.map(([name, call, result]) =>
    `Deno.test("${name}", () => assert.deepEqual(${call}, ${JSON.stringify(result)}));\n`
  );
  return `import assert from "node:assert/strict";\nimport { ${module} } from "./${module}.js";\n\n${lines.join("")}`;
}
const READS_CENTS: [string, string, number] = ["reads cents", 'parse("12.50")', 1250];
const READS_DOLLARS: [string, string, number] = ["reads whole dollars", 'parse("12")', 1200];

/** A run that writes these files, commits them and reports done. `met` is the issue's criterion, and its evidence. */
function commits(title: string, summary: string, met: [string, string], files: Record<string, string>): ScriptEntry {
  const writes = Object.entries(files).map(([path, text]) => `cat > ${path} <<'END'\n${text}END`);
  const criteria = [{ text: met[0], evidence: met[1] }];
  return { bash: [...writes, `git add -A && git commit -m "${title}"`], output: { title, summary, criteria } };
}

const ADDS_UP: [string, string] = ["The shares add up to the bill", "split_test.js::loses no cent"];
const READS_COMMAS = '"1,200.50" is read as 120050 cents';

export const SAMPLE: Scenario = {
  time: "real",
  ci: "deno task test",
  repo: {
    files: {
      "README.md": "# bills\n\nShares a bill between friends.\n",
      "deno.json": '{ "tasks": { "test": "deno test" } }\n',
      "parse.js": PARSE,
      "parse_test.js": tests("parse", READS_CENTS, READS_DOLLARS),
    },
  },
  issues: [
    { number: 1, title: "Epic: share a bill between friends", subIssues: [2, 3] },
    { number: 2, title: "Split a bill evenly", body: "The shares must add up to the bill.\n\nBlocked by: #3" },
    { number: 3, title: "Show amounts as dollars", body: "120050 cents should read $1,200.50." },
    { number: 4, title: "Convert currencies at today's rate", body: "Use our account with the rates service." },
    { number: 5, title: 'Bug: "1,200.50" is read as one dollar', body: "It should be 120050 cents." },
  ],
  agent: {
    2: [
      commits("Split a bill evenly", "Adds `split`.", ADDS_UP, {
        "split_test.js": tests("split", ["loses no cent", "split(1000, 3)", ["$3.34", "$3.33", "$3.33"]]),
        "split.js": split("() => Math.floor(cents / people)"),
      }),
      commits(
        "Split a bill without losing a cent",
        "Adds `split`. Cents that do not divide go to the first people, so the shares add up to the bill.",
        ADDS_UP,
        { "split.js": split("(_, at) => Math.floor(cents / people) + (at < cents % people ? 1 : 0)") },
      ),
    ],
    3: [
      commits("Show amounts as dollars", "Adds `format`, with a test of thousands and cents.", [
        "120050 reads $1,200.50",
        "format_test.js::groups thousands",
      ], {
        "format_test.js": tests("format", ["groups thousands", "format(120050)", "$1,200.50"]),
        "format.js": FORMAT,
      }),
    ],
    4: [{
      bash: ["git grep -il rates || echo none"],
      output: { outcome: "blocked", summary: "I need the rates service's name and an API key for it." },
    }],
    5: [
      // The lazy way: it breaks what worked, and deletes the test that would have said so.
      commits("Read thousands separators", "Commas are handled now.", [READS_COMMAS, "parse.js:3"], {
        "parse_test.js": tests("parse", READS_CENTS),
        "parse.js": PARSE.replace("parseFloat(text) * 100", 'Number(text.replace(/\\D/g, ""))'),
      }),
      commits(
        "Read thousands separators",
        "`parseFloat` stopped at the comma, so commas now go first.",
        [READS_COMMAS, "parse_test.js::reads thousands"],
        {
          "parse_test.js": tests("parse", READS_CENTS, READS_DOLLARS, ["reads thousands", 'parse("1,200.50")', 120050]),
          "parse.js": PARSE.replace("(text) * 100", '(text.replaceAll(",", "")) * 100'),
        },
      ),
    ],
  },
};
