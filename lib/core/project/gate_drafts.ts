/** Drafts setup and the gate from the project's own CI, which is the best witness of how it is tested. */
import { anyOf } from "../../base/text/pattern.ts";
import { type Files, inferCommands, type Inferred } from "./infer.ts";
import { ACTIVATE, KINDS, LOCAL_GEMS } from "./kinds.ts";
import { type Command, readWorkflow } from "./workflow.ts";

type Purpose = "machine" | "install" | "build" | "lint" | "test";

/** In order: the first that matches says what a command is for. What none matches is taken to build. */
const PURPOSES: [Purpose, RegExp][] = [
  // These equip the runner, talk to a service, or can neither pass nor fail a change.
  [
    "machine",
    anyOf({
      tool:
        /^(sudo|apt(-get)?|brew|nvm|corepack|rustup|docker\S*|curl|wget|echo|printf|ls|cat|env|pwd|set|sleep|gh|gem|pipx|which)\b/,
      query:
        /^git (?!diff)|^(go|cargo) (install|get|env|version)\b|\s(-g|--global|--version)(\s|$)|^(?!\S*(test|tox|spec))\S+ -v$/,
      upgrade: /\s(--upgrade|-U) pip( setuptools| wheel)*$|^uv python /,
      outside:
        /\b(publish|deploy|upload\w*|codecov|coveralls|semantic-release|audit|playwright install)\b|\|\| *(true|:)|&$/,
      // An agent runs the gate in its workspace too, where nothing may be deleted.
      removal: /^rm\b|^\w+ (remove|uninstall)\b|\s-m venv\b|^(npm|pnpm|yarn) (ls|list|config|cache)\b/,
    }, "i"),
  ],
  [
    "build",
    /^(mkdir|cp|mv|ln|chmod|touch|tar|unzip) |-D ?(skipTests|maven\.test\.skip)(?!=false)|\s(-x test|--no-run)(\s|$)/,
  ],
  [
    "install",
    anyOf({
      packages:
        /^(npm|pnpm|bun|yarn|deno|poetry|pdm|pipenv|bundle|composer) (-\S+ (\S+ )?)?(ci|i|(clean-)?install|update)(\s|$)/,
      yarn: /^yarn( --\S+)*$/,
      others:
        /\bpip3? install\b|^uv (sync|venv)\b|^go mod download|^cargo fetch|^mix deps\.get|^dotnet restore|^bundle config/,
      make: /^make (setup|deps|init|bootstrap|install[-_]\w+)$/,
    }, "i"),
  ],
  // These take several tasks at once, and Maven's and Gradle's later ones take in the tests.
  [
    "test",
    /\b(mvnw?( .*)? (test|package|verify|install)|gradlew?( .*)? (test|check|build)|(make|rake|turbo|nx)( .*)? test)(\s|$)/,
  ],
  [
    "lint",
    /lint|clippy|\b(fmt|format|prettier|ruff|flake8|black|mypy|pyright|rubocop|phpstan|vet|typecheck|types|typing|style|git diff)\b/i,
  ],
  [
    "test",
    /(?<!la)test|^npm t$|\b(r?spec|jest|mocha|ava|tap|tox|nox|phpunit|pest|verify|coverage|rake$|(make|gradlew?|run) (check|ci)$)\b/i,
  ],
  ["lint", /\bcheck\b/],
];

/** Of several workflows that test one language, the one with such a name has its main suite. */
const MAIN_SUITE = /(^|[/_-])(tests?|ci|main|build)\b[^/]*$/i;
const NOT_A_CHECK = /release|deploy|publish|bench|fuzz|docs?\b|e2e|nightly|miri|codeql/i;

interface Step extends Command {
  purpose: Purpose;
}

interface Job {
  path: string;
  steps: Step[];
}

/** What is worth trying, best first: all that CI checks, then its tests alone, then what the manifests suggest. */
export function gateDrafts(workflows: ReadonlyMap<string, string>, files: Files): Inferred[] {
  const inferred = inferCommands(files);
  const rank = ([path]: [string, string]): number => Number(!MAIN_SUITE.test(path));
  const jobs = [...workflows].sort((a, b) => rank(a) - rank(b)).flatMap(([path, text]) => {
    const { checksCommits, isCalled, jobs } = readWorkflow(text);
    const wanted = jobs.filter(({ name }) => (checksCommits || isCalled) && !NOT_A_CHECK.test(`${path} ${name}`));
    return wanted.sort((a, b) => Number(a.needsMore) - Number(b.needsMore))
      .map(({ commands }): Job => ({ path, steps: stepsOf(commands) }));
  });
  // Other jobs that test the same part are for other versions, systems or features.
  const testing = [...Map.groupBy(jobs.filter((job) => has(job, "test")), partTested).values()].map(([job]) => job!);
  const linting = jobs.filter((job) => has(job, "lint") && !has(job, "test"));
  const fromCi = testing.length === 0 ? [] : [
    draftOf([...linting, ...testing], ["build", "lint", "test"], inferred),
    draftOf(testing, ["build", "test"], inferred),
  ];
  const drafts = [...fromCi, ...inferred ? [inferred] : []];
  return [...Map.groupBy(drafts, ({ setup, verify }) => `${setup}\n${verify}`).values()].map(([draft]) => draft!);
}

const has = ({ steps }: Job, wanted: Purpose): boolean => steps.some(({ purpose }) => purpose === wanted);

/** A step with a condition counts only as a job's one way to test. */
function stepsOf(commands: readonly Command[]): Step[] {
  const purposeOf = (text: string): Purpose =>
    PURPOSES.find(([, pattern]) => pattern.test(text.replace(/^(\w+=\S* +)+/, "")))?.[0] ?? "build";
  const steps = commands.map((command): Step => {
    // Without a runner's pipefail, tests whose output is piped could never fail.
    const piped = /^([^"'|(`]+) \| /.exec(command.text)?.[1];
    // A job of a matrix may run only its share of them.
    const text = (piped && purposeOf(piped) === "test" ? piped : command.text).replace(/ --shard[= ]\S+/, "");
    return { ...command, text, purpose: purposeOf(text) };
  });
  const tests = steps.filter(({ purpose }) => purpose === "test");
  const test = tests.find(({ isConditional }) => !isConditional) ?? tests[0];
  return steps.filter((step) => step === test || !step.isConditional);
}

/** A language and a folder. */
function partTested({ steps }: Job): string {
  const { text, context } = steps.find(({ purpose }) => purpose === "test")!;
  return `${KINDS.findIndex(({ tools }) => tools.test(text))} ${context.filter((line) => line.startsWith("cd "))}`;
}

function draftOf(jobs: readonly Job[], checks: readonly Purpose[], inferred: Inferred | undefined): Inferred {
  const ofCi = jobs.flatMap(({ steps }) => steps);
  const hasBundle = ofCi.some(({ text }) => /^bundle install\b/.test(text));
  const steps = ofCi.map((step) => ({ ...step, text: forWorkspace(step.text, hasBundle) }));
  const script = (...purposes: readonly Purpose[]): string =>
    scriptOf(steps.filter(({ purpose }) => purposes.includes(purpose)));
  // An action may have done the installing. And CI installs into the runner's own Python, which a workspace may not.
  const install = script("install");
  const usesPip = /(?<!uv )\bpip3? install/.test(install);
  const setup = usesPip ? `python3 -m venv .venv && ${ACTIVATE}${install}` : install || inferred?.setup;
  return {
    setup,
    verify: (setup?.includes("-m venv .venv") ? ACTIVATE : "") + script(...checks),
    from: [...new Set(jobs.map(({ path }) => path))].join(", "),
  };
}

/** The machine's gems are not the workspace's to add to, and an installed copy of a package would not follow the agent's edits. */
function forWorkspace(command: string, hasBundle: boolean): string {
  if (/^bundle install\b/.test(command)) return `${LOCAL_GEMS} && ${command}`;
  if (hasBundle && /^(rake|rspec|rubocop|ruby)\b/.test(command)) return `bundle exec ${command}`;
  return /\bpip3? install\b/.test(command)
    ? command.replace(/^uv (pip install.*) --system\b/, "$1").replace(
      /(?<! -e| --editable) (?=["']?\.(?:[[ "']|$))/,
      " -e ",
    )
    : command;
}

/** Each command once. Those in a row that have the same folder and variables share a subshell. */
function scriptOf(steps: readonly Step[]): string {
  const unique = [...new Map(steps.map((step) => [`${step.context}\n${step.text}`, step])).values()];
  const groups: { context: string[]; texts: string[] }[] = [];
  for (const { text, context } of unique) {
    if (`${groups.at(-1)?.context}` !== `${context}`) groups.push({ context, texts: [] });
    groups.at(-1)!.texts.push(/;|\|\|/.test(text) ? `(${text})` : text);
  }
  return groups.map(({ context, texts }) =>
    context.length > 0 ? `(${[...context, ...texts].join(" && ")})` : texts.join(" && ")
  )
    .join(" && ");
}
