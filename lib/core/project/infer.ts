import { readManifest } from "./manifest.ts";

/** The files at the top of a repository, with the text of the manifests. */
export type Files = ReadonlyMap<string, string | undefined>;

export interface Inferred {
  setup?: string;
  verify?: string;
  /** The file that gave it away. */
  from: string;
}

/** The files whose text matters. */
export const MANIFESTS = ["package.json", "deno.json", "deno.jsonc", "Makefile", "pyproject.toml"];

type Rule = (files: Files) => Inferred | undefined;

const first = (files: Files, ...names: string[]): string | undefined => names.find((name) => files.has(name));

const byFile = (names: string[], commands: (files: Files) => Omit<Inferred, "from">): Rule => (files) => {
  const from = first(files, ...names);
  return from ? { ...commands(files), from } : undefined;
};

/** The package manager that a lockfile names: how it runs a script, and how it installs exactly what is locked. */
function lockedManager(files: Files): { tool: string; setup: string } | undefined {
  if (files.has("pnpm-lock.yaml")) return { tool: "pnpm", setup: "pnpm install --frozen-lockfile" };
  if (files.has("yarn.lock")) {
    return { tool: "yarn", setup: `yarn install ${files.has(".yarnrc.yml") ? "--immutable" : "--frozen-lockfile"}` };
  }
  if (first(files, "bun.lock", "bun.lockb")) return { tool: "bun run", setup: "bun install --frozen-lockfile" };
  if (first(files, "package-lock.json", "npm-shrinkwrap.json")) return { tool: "npm", setup: "npm ci" };
  return undefined;
}

const node = byFile(["package.json"], (files) => {
  const manifest = readManifest(files.get("package.json"));
  const script = manifest.scripts?.test;
  const hasPackages = Object.keys(manifest).some((key) => /dependencies$|^workspaces$/i.test(key));
  const unlocked = { tool: "npm", setup: hasPackages ? "npm install --no-package-lock" : undefined };
  const { tool, setup } = lockedManager(files) ?? unlocked;
  // `npm init` writes a test script that only fails.
  const hasTests = typeof script === "string" && script.trim() && !script.includes("no test specified");
  return { setup, verify: hasTests ? `${tool} test` : undefined };
});

const deno = byFile(["deno.json", "deno.jsonc"], (files) => {
  const hasTask = readManifest(files.get("deno.json") ?? files.get("deno.jsonc")).tasks?.test;
  return {
    setup: files.has("deno.lock") ? "deno install --frozen" : undefined,
    verify: hasTask ? "deno task test" : "deno test -A",
  };
});

const python = byFile(
  ["uv.lock", "poetry.lock", "pyproject.toml", "setup.py", "requirements.txt", "pytest.ini"],
  (files) => {
    if (files.has("uv.lock")) return { setup: "uv sync --frozen", verify: "uv run pytest" };
    if (files.has("poetry.lock")) return { setup: "poetry install", verify: "poetry run pytest" };
    const lists = ["requirements.txt", "requirements-dev.txt"].filter((name) => files.has(name)).map((name) =>
      ` -r ${name}`
    );
    const isPackage = files.has("setup.py") ||
      /^[\ufeff \t]*\[(project|build-system)\]/m.test(files.get("pyproject.toml") ?? "");
    return {
      setup: `python3 -m venv .venv && .venv/bin/pip install -q pytest${lists.join("")}${isPackage ? " -e ." : ""}`,
      verify: ".venv/bin/python -m pytest",
    };
  },
);

/** The targets before a rule's colon. A recipe, a comment and an assignment with `:=` are not rules. */
const MAKE_RULE = /^(?!\t)([^:=#\r\n\u2028\u2029]+):(?!:?=)/gm;

const make = byFile(["Makefile"], (files) => {
  const rules = (files.get("Makefile") ?? "").matchAll(MAKE_RULE);
  const targets = [...rules].flatMap(([, names]) => names!.split(/\s+/));
  const target = ["test", "check"].find((name) => targets.includes(name));
  return { verify: target && `make ${target}` };
});

const RULES: Rule[] = [
  node,
  deno,
  byFile(["Cargo.toml"], (files) => ({ verify: `cargo test${files.has("Cargo.lock") ? " --locked" : ""}` })),
  byFile(["go.mod"], () => ({ verify: "go test ./..." })),
  byFile(["pom.xml"], (files) => ({ verify: `${files.has("mvnw") ? "./mvnw" : "mvn"} -B verify` })),
  byFile(
    ["build.gradle", "build.gradle.kts"],
    (files) => ({ verify: `${files.has("gradlew") ? "./gradlew" : "gradle"} --no-daemon check` }),
  ),
  // A Python project's own `make test` knows more than a guess at its environment does.
  (files) => first(files, "uv.lock", "poetry.lock") ? python(files) : undefined,
  make,
  python,
];

/** The first kind of project that has tests decides; a setup that only another kind has comes along. */
export function inferCommands(files: Files): Inferred | undefined {
  const found = RULES.flatMap((rule) => rule(files) ?? []);
  const tested = found.find(({ verify }) => verify);
  if (!tested) return found.find(({ setup }) => setup);
  const earlier = found.slice(0, found.indexOf(tested));
  return { ...tested, setup: tested.setup ?? earlier.find(({ setup }) => setup)?.setup };
}
