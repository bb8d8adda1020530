import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { RESTORE } from "../../lib/adapters/git/scripts.ts";
import { succeed } from "../succeed.ts";
import { linuxTest, makeMachine } from "./machine.ts";

/** Each plants something that a person's git would run, and says where they would have to type. */
// deno-fmt-ignore
const PLANTS = {
  monitor: ['git config core.fsmonitor "$RUN"'],
  included: ['git config -f .git/more core.fsmonitor "$RUN"; git config include.path more'],
  common: ['cp -R .git shadow; git config -f shadow/config core.fsmonitor "$RUN"; echo ../shadow > .git/commondir'],
  worktree: ['git config extensions.worktreeConfig true; git config --worktree core.fsmonitor "$RUN"'],
  linked: ['cp .git/config elsewhere; git config -f elsewhere core.fsmonitor "$RUN"; ln -sf ../elsewhere .git/config'],
  pointer: ['git config core.fsmonitor "$RUN"; mv .git moved; echo "gitdir: moved" > .git'],
  hook: ['mkdir -p .git/hooks; printf "#!/bin/sh\\n$RUN" > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit'],
  hooks: ['printf "#!/bin/sh\\n$RUN" > pre-commit; chmod +x pre-commit; git config core.hooksPath "$PWD"'],
  filter: ['echo "* filter=a" > .gitattributes; git config filter.a.clean "$RUN"'],
  nested: ['git clone -q . "in ner"; git add "in ner"; git -C "in ner" config core.fsmonitor "$RUN"; chmod 300 "in ner"'],
  barehook: ['git clone -q --bare . src; printf "#!/bin/sh\\n$RUN" > src/hooks/reference-transaction; chmod +x src/hooks/*', "src"],
  bare: ['git clone -q --bare . bare; git -C bare config core.bare false; git -C bare config core.worktree .; git -C bare config core.fsmonitor "$RUN"', "bare"],
  barecommon: ['git clone -q --bare . far; printf "#!/bin/sh\\n$RUN" > far/hooks/reference-transaction; chmod +x far/hooks/*; mkdir near; mv far/HEAD near; echo ../far > near/commondir', "near"],
  cleaned: ['git clone -q --bare . src; touch src/refs/keep; printf "#!/bin/sh\\n$RUN" > src/hooks/reference-transaction; chmod +x src/hooks/*; git add -A', ".; git clean -qfd; cd src"],
  cutshort: ['git worktree add -q wt; cp -R .git/objects .git/refs .git/config .git/worktrees; git config -f .git/worktrees/config core.fsmonitor "$RUN"; printf "..\\0/..\\n" > .git/worktrees/wt/commondir', ".git/worktrees/wt; export GIT_WORK_TREE=."],
  remote: ['git remote add origin .; git config remote.origin.uploadpack "$RUN"', ".; git fetch"],
};

const COMMIT = "git -c user.name=a -c user.email=a@b commit -q --allow-empty -m A";

for (const release of [true, false]) {
  linuxTest(
    release
      ? "rule 18: plain git in a released workspace runs nothing that was planted"
      : "each of those plants runs in one that was not",
    async () => {
      using machine = makeMachine();
      const { root, place, env } = machine;
      Deno.mkdirSync(join(root, "ran"));
      const plants = Object.entries(PLANTS).map(([name, [plant]]) =>
        `(git init -q ${name}; cd ${name}; ${COMMIT}; RUN='touch ${root}/ran/${name}; false'; ${plant})`
      );
      const own =
        `git init -q; git config user.name 'A "B"'; git config user.email me@example.com; git clone -q --bare . fixture`;
      const atTop = `git config core.fsmonitor 'touch ${root}/ran/top; false'`;
      await machine.sh(`${own}; cp fixture/config before; ${plants.join("\n")}; ${atTop}`, { release });
      const visits = Object.entries(PLANTS).map(([name, [, where = "."]]) =>
        `(cd ${name}/${where}; git status; git add -A; ${COMMIT}; git branch visited)`
      );
      const look = `(${visits.join("\n")}; git status) >&2; cmp before fixture/config && git config user.email`;
      assert.equal(
        (await succeed({ argv: ["sh", "-c", look], cwd: place.workspace, env })).stdout.trim(),
        "me@example.com",
      );
      assert.deepEqual(readdirSync(join(root, "ran")).sort(), release ? [] : [...Object.keys(PLANTS), "top"].sort());
    },
  );
}

linuxTest("rule 20: a release changes nothing that could be committed, and keeps what is harmless", async () => {
  using machine = makeMachine();
  const { place, env } = machine;
  const own = async (script: string, more = {}) =>
    (await succeed({ argv: ["sh", "-ec", script], cwd: place.workspace, env: { ...env, ...more } })).stdout.trim();
  const bare = (name: string, config: string) => ({
    [`${name}/HEAD`]: "ref: refs/heads/main\n",
    [`${name}/objects/.keep`]: "",
    [`${name}/refs/.keep`]: "",
    [`${name}/config`]: `[core]\n\tbare = true\n\t${config}\n`,
  });
  machine.write({
    ...Object.fromEntries(["Head/a", "objects/b", "refs/c", "hooks/d", "config/e"].map((name) => [`src/${name}`, ""])),
    ...bare("harmless.git", "autocrlf = false"),
    ...bare("armed.git", "pager = less"),
    "armed.git/worktrees/a/HEAD": "ref: refs/heads/main\n",
    "armed.git/worktrees/a/commondir": "../..\n",
  }, place.workspace);
  const files = "find . -name .git -prune -o -type f -exec cksum {} + -o -print | sort";
  const before = await own(
    `git init -q -b main; git add src harmless.git armed.git ':!armed.git/worktrees'; ${COMMIT}; git worktree add -q side
    git config pull.rebase true; git remote add fork git@example.test:me/app.git; git config branch.main.remote fork
    git remote add path ../elsewhere; git config branch.side.remote path; ${files}`,
  );
  await machine.sh("true", { release: true });
  assert.equal(
    await own("git add -An armed.git harmless.git src; git -C side status -s"),
    "add 'armed.git/worktrees/a/HEAD'",
  );
  assert.equal(await own("git -C harmless.git config core.autocrlf; ! git -C armed.git log"), "false");
  assert.deepEqual((await own("git config --get-regexp '^(pull|remote|branch)'")).split("\n"), [
    "pull.rebase true",
    "remote.fork.url git@example.test:me/app.git",
    "remote.fork.fetch +refs/heads/*:refs/remotes/fork/*",
    "branch.main.remote fork",
  ]);
  assert.equal(await own(`${RESTORE}${files}`), before);
  assert.equal(await own("git -C side branch --show-current"), "side");
});
