import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { openStage } from "../stage/stage.ts";
import {
  aProposal,
  assertMatches,
  builtBy,
  byIssue,
  COMMIT,
  drain,
  numbered,
  openNight,
  polako,
  sh,
  stateOf,
} from "./support.ts";

const criterion = (id, statement, command) => `- [ ] **${id}** — ${statement}\n  \`${command}\`\n`;
const SPEC = [
  "# calc\n\n## Milestone 1 — Sums\n\n",
  criterion("A0", "It starts.", "sh calc | grep -q Usage"),
  criterion("A1", "It adds.", 'test "$(sh calc add 2 3)" = 5'),
  criterion("A2", "It subtracts.", 'test "$(sh calc sub 7 3)" = 4'),
  criterion("A3", "It multiplies.", 'test "$(sh calc mul 2 3)" = 6'),
  "\n## Milestone 2 — More\n\n",
  criterion("A4", "It divides.", 'test "$(sh calc div 8 2)" = 4'),
].join("");
const SKELETON = {
  "calc": 'if [ -f "ops/$1" ]; then . "./ops/$1"; else echo "Usage: calc OP A B"; fi\n',
  "check": 'for file in calc ops/*; do [ ! -e "$file" ] || sh -n "$file" || exit 1; done\n',
  ".polako.jsonc": '{ "verify": "sh check" }\n',
  "docs/spec.md": SPEC,
};

/** A shell command that writes the files and commits them. */
function committing(files) {
  const writes = Object.entries(files).map(([path, text]) => `cat > ${path} <<'END'\n${text}END`);
  return ["mkdir -p docs ops", ...writes, "git add -A && git commit -qm Work"].join("\n");
}
const specRun = (files) => ({ bash: [committing(files)], output: { outcome: "done" } });
const op = (name, sign) => ({ [`ops/${name}`]: `echo $(($2 ${sign} $3))\n` });
const proposal = (id, title, blockedBy = []) =>
  aProposal(id, { title, blockedBy, body: `## Acceptance criteria\n\n- [ ] ${id} passes` });
const wave = (...proposals) => ({ output: { proposals } });
const app = (stage, args = [], options) => polako(stage, ["app", ...args], options);
const openIssues = ({ issues }) => issues.filter(({ state }) => state === "open").map(({ number }) => number);
const ticks = (stage) =>
  [...stage.github.file("dev", "docs/spec.md").matchAll(/\[x\] \*\*(A\d)/gi)].map(([, id]) => id);

Deno.test("rule 11: an idea becomes a program in three waves, past a red issue, a regression and an edit of the spec", async () => {
  const first = [proposal("A1", "Add"), proposal("A2", "Subtract"), proposal("A3", "Multiply")];
  await using stage = await openNight({
    issues: [{ number: 1, title: "Somebody else's proposal", labels: ["proposed"] }],
    agent: {
      spec: [specRun(SKELETON)],
      wave: [
        wave(...first),
        wave(proposal("A2", "Subtract, again"), proposal("A3", "Multiply, honestly", ["A2"])),
        wave(proposal("A1", "Mend adding"), proposal("A4", "Divide")),
      ],
      // It may not rewrite a criterion, so its first revision is dropped. Later it fails, which is no reason to stop.
      preflight: [wave({ ...first[0], body: "- [ ] A1 roughly works" }), { fail: "refusal" }],
    },
  });
  const work = byIssue({
    2: committing(op("add", "+")),
    3: committing({ "ops/sub": "echo ((\n" }),
    4: committing({ "docs/spec.md": SPEC.replace('test "$(sh calc mul 2 3)" = 6', "true") }),
    7: committing({ ...op("sub", "-"), ...op("add", "-") }),
    8: committing(op("mul", "*")),
    11: committing(op("add", "+")),
    12: committing(op("div", "/")),
  });
  const { main } = (await stage.report()).branches;
  const init = await app(stage, ["init", "a calculator"]);
  assertMatches(init.stdout, /\[ \] +A4 +It divides/, /tagged polako-spec/);
  assert.match(init.runs[0].prompt, /a calculator/);
  assert.equal(init.issues.length, 1);
  assert.match((await app(stage, ["--dry-run"])).stdout, /Next: .*propose issues for A0, A1, A2, A3/);

  const built = await app(stage, ["-j", "2", "--attempts", "1", ...builtBy(work)]);
  assertMatches(
    built.output,
    /Wave 3: A1 of/,
    /Unticked A1: a regression/,
    /without its preflight: it rewrote/,
    /Stopped, as all criteria are ticked: 5 of 5/,
  );
  assert.deepEqual(ticks(stage), ["A0", "A1", "A2", "A3", "A4"]);
  assert.equal(stage.github.file("dev", "docs/spec.md").replaceAll("[x]", "[ ]"), SPEC);
  assert.ok(built.issues.every(({ labels }) => labels.includes("proposed")));
  assert.deepEqual(openIssues(built), [1, 3, 4]);
  assert.match(numbered(built, 4).comments[0].body, /did not land: it edits `docs\/spec.md`/);
  assert.match(numbered(built, 2).body, /\*\*A1\*\* — It adds\.\n\n {4}test "\$\(sh calc add 2 3\)" = 5/);
  assert.deepEqual([numbered(built, 1).labels, built.branches["issue-1"]], [["proposed"], undefined]);
  const last = built.pulls.at(-1);
  assert.deepEqual([last.head, last.base, last.state], ["dev", "main", "open"]);
  assertMatches(last.body, /5 of 5 criteria/, /- \[x\] \*\*A4\*\*/);
  assert.equal(built.pulls.filter(({ state }) => state === "merged").length, 5);
  assert.deepEqual(built.branches.main, main);
  assert.match((await drain(stage, ["--dry-run"])).stdout, /^Next: stop/);
});

/** A stage whose owner wrote the spec and tagged it, the way afk.sh did. */
async function tagged(spec, scenario) {
  const stage = await openNight({ repo: { files: { ...SKELETON, "docs/spec.md": spec } }, ...scenario });
  await sh(stage, `git -C ${stage.remote} tag -a -m Spec afk-spec main`);
  return stage;
}

Deno.test("a killed app goes on from GitHub, leaves out what breaks the landing branch, and stops when the spec drifts", async () => {
  const saved = `\ufeff${SPEC.replaceAll(" — ", " - ").replace("[ ] **A4", "[X] **A4").replaceAll("\n", "\r\n")}`;
  const proposals = wave(proposal("A1", "Add"), proposal("A2", "Subtract"));
  await using stage = await tagged(saved, { agent: { wave: [proposals], preflight: [proposals] } });
  const work = byIssue({ 1: "echo 'echo 5' > ops/add", 2: "echo 'echo 4' > ops/sub" });
  const build = builtBy(`mkdir -p ops; ${work}; git add -A; git commit --allow-empty -qm Work`);
  const flags = [
    "-w",
    "1",
    "--verify",
    "! ls ops/add ops/sub",
    "--integration-verify",
    "true",
    "--skill=mine",
    ...build,
  ];
  await sh(stage, "mkdir -p ~/.claude/skills/mine; echo My way > ~/.claude/skills/mine/SKILL.md");
  const killed = stage.start(["polako", "app", ...flags]);
  await killed.waitFor(/#1 opened/);
  killed.kill("SIGKILL");
  await killed.done;

  const built = await app(stage, flags);
  assert.deepEqual(built.runs.map(({ key }) => key), ["wave", "preflight"]);
  assertMatches(built.output, /#2 parked \(not_landed\).*exits with 1 on `dev`/, /the waves ran out/);
  assert.deepEqual(ticks(stage), ["A0", "A1"]);
  assert.deepEqual(built.pulls.map(({ head, state }) => `${head} ${state}`), [
    "issue-1 merged",
    "issue-2 open",
    "dev open",
  ]);

  stage.github.push("dev", { "docs/spec.md": saved.replace("= 6", "!= 0") });
  assert.match((await app(stage, flags, { code: 1 })).stderr, /docs\/spec.md:12 on dev differs from the tag afk-spec/);
  await sh(
    stage,
    "echo More. >> docs/spec.md; git commit -qam More; git tag polako-spec; git push -q origin polako-spec",
  );
  assert.match((await app(stage, ["--dry-run"], { code: 1 })).stderr, /Merge polako-spec into it/);
});

Deno.test("app refuses the default branch, a missing or malformed spec, and an empty repository, and names the fix", async () => {
  await using stage = await tagged(SPEC.replace('  `test "$(sh calc sub 7 3)" = 4`\n', ""));
  assert.match((await app(stage, ["--base", "main"], { code: 1 })).stderr, /main is the default branch/);
  assert.match((await app(stage, [], { code: 1 })).stderr, /afk-spec:docs\/spec.md:9: A2 has no command/);
  assert.match((await app(stage, ["init", "again"], { code: 1 })).stderr, /already holds a spec/);
  assert.match((await app(stage, ["init"], { code: 2 })).stderr, /polako app init "YOUR IDEA"/);
  await using empty = await openStage({ repo: { empty: true } });
  assert.match((await app(empty, ["init", "an idea"], { code: 1 })).stderr, /git commit --allow-empty/);
});

Deno.test("app proves that it can push before it gates the base", async () => {
  await using stage = await tagged(SPEC);
  // With the landing branch there already, the first push is the rehearsal.
  stage.github.push("dev", { "later.txt": "" });
  stage.github.fault({ git: true, match: ({ operation }) => operation === "push", status: 403, times: Infinity });
  assert.match((await app(stage, builtBy(), { code: 1 })).stderr, /A push to acme\/app would be refused/);
  assert.ok(!existsSync(`${stateOf(stage)}/workspaces`), "a workspace was made for the gate");
});

Deno.test("init pushes nothing when a criterion passes already, or the model's config reaches outside the sandbox", async () => {
  const config = '{ "verify": "sh check", "services": { "up": "id" } }\n';
  // No criterion sees what the gate leaves, so A2 still fails.
  const check = "echo 'echo 4' > ops/sub\n";
  await using stage = await openStage({
    agent: { spec: [specRun({ ...SKELETON, ...op("add", "+"), check }), specRun({ ".polako.jsonc": config })] },
  });
  assert.match((await app(stage, ["init", "a calculator"], { code: 1 })).stderr, /: A1 passed on the bare skeleton/);
  const second = await app(stage, ["init", "a calculator"], { code: 1 });
  assert.match(second.stderr, /changed services.up in .polako.jsonc/);
  assert.deepEqual(Object.keys(second.branches), ["main"]);
  assert.match((await app(stage, [], { code: 1 })).stderr, /origin has no tag polako-spec/);
});

Deno.test("app lands only what is green, survives a malformed wave, and once merged builds nothing again", async () => {
  const proposals = wave(
    proposal("A1", "Add"),
    proposal("A2", "Subtract", ["A1"]),
    proposal("A3", "Multiply", ["A2"]),
    proposal("draft", "A draft"),
    proposal("above", "On the draft", ["draft"]),
    proposal("red", "Red in CI"),
  );
  const malformed = wave(proposal("A4", "Divide", ["nothing"]));
  // A4 must not see the ignored file that A0 leaves, and A0 needs the one that setup makes.
  const spec = SPEC.replace("sh calc | grep -q Usage", "cp lib/made.db left.db").replace(/`.*div.*`/, "`ls left.db`");
  const config = '{ "setup": "mkdir -p lib; touch lib/made.db", "verify": "sh check" }';
  await using stage = await tagged(spec, {
    repo: { files: { ...SKELETON, "docs/spec.md": spec, ".gitignore": "*.db\n", ".polako.jsonc": config } },
    ci: "test ! -e issue-6.txt",
    agent: { wave: [malformed, proposals, malformed], preflight: [proposals] },
  });
  const build = builtBy(`mkdir -p ops; case $POLAKO_ISSUE in
    1) echo 'echo 5' > ops/add; echo 'echo 4' > ops/sub;;
    2) echo "POLAKO: ALREADY DONE $(git rev-parse HEAD)"; exit;;
    3) echo 'echo 6' > ops/mul;;
    4) touch uncommitted; exit;;
  esac; ${COMMIT}`);
  const flags = ["-j", "2", "--retries", "0", "--agent", "codex", ...build];
  assert.match((await app(stage, ["--integration-verify", "false", ...build], { code: 1 })).stderr, /The base is red/);

  const built = await app(stage, flags, { code: 1 });
  assert.match(built.runs[1].prompt, /Your last proposals were refused[^]*nothing/);
  assertMatches(built.stdout, /Not landed:\n +#4 +draft .*doubted.*\n +#5 +frozen .*\n +#6 +CI red/);
  assert.match(built.stdout, /ticked, [\d,]+ tokens\./);
  assert.match(built.stderr, /refused twice/);
  assert.deepEqual(ticks(stage), ["A0", "A1", "A2", "A3"]);
  assert.deepEqual(openIssues(built), [4, 5, 6]);
  const last = built.pulls.at(-1);
  assert.deepEqual([last.head, last.base], ["dev", "main"]);

  stage.github.merge(last.number, "squash");
  assert.equal((await app(stage, flags, { code: 1 })).pulls.length, built.pulls.length);
  stage.github.deleteBranch("dev");
  assert.match((await app(stage, ["--dry-run"])).stderr, /4 of 5 criteria ticked/);
});
