import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseConfig } from "../../lib/config/config.ts";
import { openStage } from "../stage/stage.ts";
import { alone, assertMatches, builtBy, drain, polako, sh, writesOf } from "./support.ts";

const CHECKOUT = "git for-each-ref; git status --porcelain --ignored; git config --list --local";
const proposed = (stage) => parseConfig(stage.github.file("polako-setup", ".polako.jsonc"), "proposal");
const setup = (stage, args, options) => alone(stage, "setup", args, options);

Deno.test("a newcomer gets to a first pull request with setup --apply and drain", async () => {
  await using stage = await openStage({
    repo: { files: { Makefile: "test:\n\ttest -f README.md\n", "README.md": "hello\n", "é/ü.txt": "a" } },
    issues: [{ number: 1, title: "Say hello" }],
  });
  // The gate is proven on origin's commit, whatever the checkout holds.
  const tip = stage.github.push("main", { "later.txt": "a" });
  await sh(stage, "rm README.md");
  const before = await sh(stage, CHECKOUT);

  const looked = await setup(stage);
  assertMatches(
    looked.stdout,
    /✓ tools +git [\d.]+, gh [\d.]+, Claude Code [\d.]+\n/,
    /✓ login +maintainer can push\n +✓ token .*\n +✓ sandbox .*\n +✓ model +API key/,
    new RegExp(`✓ gate +make test passes on main at ${tip.slice(0, 7)} in .* \\(inferred from Makefile\\)`),
    /! labels +Not there yet: needs-human, .*\n +→ Run this again with --apply/,
    /! protection +main is not protected/,
    /! config +main has no \.polako\.jsonc/,
  );
  assert.deepEqual([writesOf(looked), Object.keys(looked.branches), looked.runs], [[], ["main"], []]);
  assert.equal(await sh(stage, CHECKOUT), before);

  await sh(stage, "git restore README.md");
  const applied = await setup(stage, ["--apply"]);
  assertMatches(applied.stdout, /✓ config +#2 proposes \.polako\.jsonc/, / polako drain\n$/);
  assert.deepEqual(applied.labels.sort(), ["awaiting-answer", "in-progress", "in-review", "needs-human", "proposed"]);
  assert.deepEqual(proposed(stage), { verify: "make test" });
  assert.deepEqual(applied.branches["polako-setup"].files, [".polako.jsonc", ...applied.branches.main.files]);
  assert.equal(applied.branches.main.sha, tip);
  assert.equal(await sh(stage, "git status --porcelain; git branch"), "* main");

  const { pulls } = await drain(stage, ["--no-wait"]);
  assert.deepEqual(pulls.map(({ head, state }) => [head, state]), [["polako-setup", "open"], ["issue-1", "open"]]);
  assert.match((await polako(stage, ["status"])).stdout, /Review and merge #2, which sets polako up/);
});

Deno.test("setup drafts the gate from CI, and proposes the first draft that it sees pass", async () => {
  const steps = ["sudo apt-get install jq", "sh build.sh", "no-such-linter .", "sh test.sh"];
  const ci = `on: push\njobs:\n  all:\n    steps:\n${steps.map((step) => `      - run: ${step}\n`).join("")}`;
  const files = { ".github/workflows/ci.yml": ci, "build.sh": "touch built", "test.sh": "test -f built" };
  await using stage = await openStage({ repo: { files } });
  const { stdout } = await setup(stage, ["--apply", ...builtBy("true")]);
  assertMatches(
    stdout,
    /✓ gate .*drafted from \.github.*\n +not .*no-such-linter.* exits with 127/,
    /drain --verify 'sh/,
  );
  assert.equal(proposed(stage).verify, "sh build.sh && sh test.sh");
});

Deno.test("running setup again amends its one pull request, and never a person's work", async () => {
  await using stage = await openStage({ repo: { visibility: "public", protection: { reviews: 1 } } });
  const again = (args, options) => setup(stage, [...builtBy("true"), ...args], options);
  assertMatches((await again([], { code: 1 })).stdout, /✗ labels .*labelled ready/, /! gate +None/, /✓ protection/);

  const red = await again(["--apply", "--verify", "echo 2 tests fail; exit 3"], { code: 1 });
  assert.match(red.stdout, /✗ gate .* exits with 3 on main .*\n +│ 2 tests fail\n +→ /);
  assert.equal(proposed(stage).verify, undefined);
  const green = await again(["--apply", "--verify", "true"]);
  assert.match(green.stdout, /polako drain --label ready --verify true /);
  const same = await again(["--apply"]);
  assert.deepEqual(proposed(stage), { verify: "true", label: "ready", buildCmd: "true" });
  assert.deepEqual([same.pulls.length, same.branches, writesOf(same)], [1, green.branches, writesOf(green)]);

  const edited = '{ "verify": "test -d .git", "services.up": "touch ran", "label": "ready" } // mine\n';
  stage.github.push("polako-setup", { ".polako.jsonc": edited });
  assertMatches((await again(["--apply"])).stdout, /test -d \.git passes .*\(branch polako-setup\)/, /leaves it as/);
  assert.equal(stage.github.file("polako-setup", ".polako.jsonc"), edited);
  assert.ok(!existsSync(join(stage.checkout, "ran")), "an unmerged config started something unconfined");

  stage.github.close(1);
  await again(["--apply"]);
  assert.deepEqual(proposed(stage), { label: "ready", buildCmd: "true" });
  stage.github.merge(2, "squash", { bypass: true });
  const last = await again(["--apply", "--verify", "true"]);
  assert.match(last.stdout, /! config .* lacks:\n +"verify": "true",\n/);
  assert.deepEqual(last.pulls.map(({ state }) => state), ["closed", "merged"]);
});

Deno.test("setup imports afk.sh's files without running them, and names what it leaves", async () => {
  await using stage = await openStage({
    repo: {
      visibility: "public",
      files: {
        "docs/agents/triage-labels.md":
          "| Role | Label |\n|---|---|\n| `ready-for-agent` | `go` |\n| `wontfix` | `no` |",
        ".github/ISSUE_TEMPLATE/bug.yml": "name: Bug\nlabels:\n  - bug\n  - Go\n",
        ".github/ISSUE_TEMPLATE/idea.md": "---\nlabels: idea\n---\nlabels: go\n",
      },
    },
  });
  const lines = [
    'export VERIFY_CMD="${VERIFY_CMD:-test -f made}" # the gate',
    "SETUP_CMD='touch made'",
    `MODEL=$(touch ${stage.checkout}/ran)`,
    `touch ${stage.checkout}/ran`,
    "TIMEOUT=1800",
    "MEMORY_RE=x",
    "INTEGRATION_VERIFY_CMD='DB_PASSWORD=k3mZq81vXw0pLt make all'",
  ];
  Deno.writeTextFileSync(join(stage.checkout, ".afk.env"), `\ufeff${lines.join("\r\n")}`);
  const { stdout, labels } = await setup(stage, ["--apply"], { code: 1 });
  assertMatches(
    stdout,
    /✓ gate +test -f made passes .*\(\.afk\.env\)\n +after touch made/,
    /✗ templates .*\n +\.github\/ISSUE_TEMPLATE\/bug\.yml\n +→/,
    /wontfix: polako has no such role/,
    /MODEL: only a shell knows its value\n +line 4: it is a command\n +MEMORY_RE: .*\n.*"integrationVerify": it holds/,
  );
  assert.doesNotMatch(stdout, /k3mZq81/);
  assert.ok(labels.includes("go") && !existsSync(join(stage.checkout, "ran")));
  assert.deepEqual(proposed(stage), { verify: "test -f made", setup: "touch made", label: "go", maxIssueTime: 3.6e6 });
});

Deno.test("setup names what is missing on the machine and in the login, each with its fix", async () => {
  await using stage = await openStage({ repo: { scopes: ["repo"] } });
  const failing = async (args, env = {}, cwd = stage.checkout) =>
    (await setup(stage, args, { code: 1, env, cwd })).stdout;
  assertMatches(
    await failing(["--claude", "/no/claude"], { GH_TOKEN: "expired" }),
    /✗ tools +Claude Code is not installed.*\n +→ Run npm install/,
    /✗ login +GitHub refused gh's token\.\n +→ Run gh auth login/,
    /2 things stand in the way/,
  );
  assert.match(await failing(["--claude", "git"], {}, stage.home), /✗ repository .* is not a git checkout/);
  assertMatches(
    await failing(["--apply", "--actions", "--base", "dev"], { GH_TOKEN: "stranger", ANTHROPIC_API_KEY: "" }),
    /✗ login +stranger cannot push/,
    /✗ token +It lacks the scope workflow.*\n +→ Run gh auth refresh/,
    /✗ model +Claude Code is not logged in/,
    /✗ gate +origin has no branch dev/,
  );
  const secret = await setup(stage, ["--apply", "--verify", `${stage.home}/bin/check`], { code: 2 });
  assert.match(secret.stderr, /--verify holds a path on this machine/);
  assert.deepEqual(writesOf(secret), []);
});
