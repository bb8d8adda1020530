import assert from "node:assert/strict";
import { isModelKey, isRegistryToken, keysOfCommand, tokenVariablesIn } from "./credentials.ts";
import { defaultRegistries, registriesIn, registriesInVariables, REGISTRY_LINES } from "./registries.ts";

const shown = (hosts) =>
  hosts.map(({ host, port, named }) => `${host}${port ? `:${port}` : ""}${named ? "!" : ""}`).join(" ");

/** Each file, and the hosts that it opens. A `!` marks one that may be on a private network. */
// deno-fmt-ignore
const FILES = [
  [".npmrc", "registry = https://npm.test/\n@co:registry=http://localhost:4873\n; registry=https://old.test\nproxy=http://proxy.test", "npm.test! localhost:4873!"],
  ["web/.yarnrc.yml", 'npmRegistryServer: "https://yarn.test"', "yarn.test!"],
  [".yarnrc", '"@co:registry" "https://me:secret@yarn.test/a"', "yarn.test!"],
  ["package-lock.json", '"resolved": "https://npm.test/a.tgz",\n"url": "https://sponsor.test"\n"resolved": "git+https://git.test/a"\n"resolved": "https://github.com/a/b"', "npm.test"],
  ["yarn.lock", '  resolved "https://registry.test:8443/a.tgz#1"', "registry.test:8443"],
  ["requirements-dev.txt", "--extra-index-url https://py.test/simple\nsix # https://blog.test", "py.test!"],
  ["pyproject.toml", 'Homepage = "https://home.test"\n[[tool.uv.index]]\nurl = "https://py.test/simple"', "py.test!"],
  [".config/pip/pip.conf", "[global]\nindex-url = https://py.test\nextra-index-url =\n  https://more.test\nproxy = http://proxy.test", "py.test! more.test!"],
  [".cargo/config.toml", 'index = "sparse+https://crates.test/"', "crates.test!"],
  ["Cargo.lock", 'source = "registry+https://github.com/rust-lang/crates.io-index"', ""],
  ["Gemfile", "source 'https://gems.test'\ngem 'a', git: 'https://git.test/a'", "gems.test!"],
  ["pom.xml", '<project xmlns="http://maven.test">\n<url>https://home.test</url>\n<!-- <repository><url>https://old.test</url></repository> -->\n<repository>\n<url>https://jars.test/a</url>\n</repository>\n<scm><url>https://scm.test</url></scm>', "jars.test!"],
  ["build.gradle.kts", 'maven { url = uri("https://jars.test") }\nurl.set("https://home.test")', "jars.test!"],
  ["gradle/wrapper/gradle-wrapper.properties", "distributionUrl=https\\://gradle.test/a.zip", "gradle.test!"],
  ["README.md", "registry=https://any.test", ""],
];

Deno.test("a project's files open the registries that they name, and no other URL in them", () => {
  for (const [path, text, hosts] of FILES) {
    const grepped = text.split("\n").filter((line) => new RegExp(REGISTRY_LINES).test(line)).join("\n");
    for (const variant of [text, grepped, `\ufeff${text.replaceAll("\n", "\r\n\r\n")}`]) {
      assert.equal(shown(registriesIn(path, variant)), hosts, path);
    }
  }
  assert.equal(
    shown(registriesInVariables({ GOPROXY: "https://a.test,https://b.test|direct", HOME: "https://c.test" })),
    "a.test! b.test!",
  );
});

Deno.test("an ecosystem's own registries open for a project that has its files, or whose commands use its tools", () => {
  assert.equal(shown(defaultRegistries(["README.md", "Makefile"], "make test")), "");
  assert.equal(shown(defaultRegistries(["tools/x/Cargo.toml"], "")), "index.crates.io static.crates.io");
  assert.equal(shown(defaultRegistries([], ".venv/bin/pip install six")), "pypi.org files.pythonhosted.org");
});

Deno.test("keys and tokens are known by their names, and by the config that reads them", () => {
  const names = [
    "OPENAI_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "OPENAI_BASE_URL",
    "CLAUDE_CODE_MAX_OUTPUT_TOKENS",
    "STRIPE_API_KEY",
    "NPM_TOKEN",
    "CARGO_REGISTRIES_CO_TOKEN",
    "NPM_CONFIG_REGISTRY",
  ];
  assert.deepEqual(names.filter(isModelKey), names.slice(0, 2));
  assert.deepEqual(names.filter(isRegistryToken), names.slice(5, 7));
  assert.ok(["GOOGLE_API_KEY", "AZURE_OPENAI_API_KEY", "LITELLM_API_KEY", "MY_AGENT_TOKEN"].every(isModelKey));
  assert.deepEqual(keysOfCommand('tool --key "${MY_KEY}" < $POLAKO_PROMPT_FILE'), ["MY_KEY"]);
  const npmrc = "@co:registry=https://me:secret@npm.test/\r\n//npm.test/:_authToken=${CO}\r\nprefix=${HOME}/npm\r\n";
  assert.deepEqual(tokenVariablesIn(npmrc), ["CO"]);
});
