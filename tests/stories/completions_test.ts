import assert from "node:assert/strict";
import { join } from "node:path";
import { completions } from "../../lib/config/completions.ts";
import { TOOL_PATH } from "../stage/environment.ts";
import { start } from "../stage/process.ts";
import { removeTree } from "../stage/stage.ts";

/** What is typed, and what the line is after one Tab. */
const CASES = [
  ["polako dr", "polako drain"],
  ["polako --ver", "polako --version"],
  ["polako stats --wi", "polako stats --window"],
  ["polako stats --by mo", "polako stats --by model"],
  ["polako stats --by=sh", "polako stats --by=shift"],
  ["polako work --once --effort xh", "polako work --once --effort xhigh"],
  ["polako drain --label plan --red", "polako drain --label plan --red-base"],
  ["polako stats --ung", "polako stats --ung"],
  ["polako drain --label no", "polako drain --label no"],
  ["polako plan no", "polako plan notes.md"],
  ["polako stats --html no", "polako stats --html notes.md"],
  ["polako tidy --dir n", "polako tidy --dir nest/"],
  ["polako app i", "polako app init"],
  ["polako completions z", "polako completions zsh"],
] as const;

// zsh's pty module plays the terminal. Each shell binds Ctrl-T to save the line that it is editing, and clear it.
const TYPIST = `
  zmodload zsh/zpty zsh/zselect
  zpty -b shell "$1"
  await() { until [[ -e $1 ]] { while zpty -r shell screen; do :; done; zselect -t 2 } }
  await ready
  for line in "\${@:2}"; do
    zpty -wn shell "$line"$'\\t\\x14'
    await saved; cat line; rm saved
  done
  zpty -d shell`;

const SHELLS = {
  // Bash 3.2, which macOS ships, cannot read the line from a function, so a macro turns the line into a command.
  bash: [
    "bash --noprofile --rcfile rc -i",
    "rc",
    `eval "$(cat script)"
    bind '"\\C-t": "\\C-aecho \\C-e > line; : > saved\\n"'; PROMPT_COMMAND=': > ready'`,
  ],
  zsh: [
    "zsh -d -i",
    ".zshrc",
    `autoload compinit; compinit -u -D; eval "$(cat script)"
    save() { print -r -- $BUFFER > line; BUFFER=; : > saved }; zle -N save; bindkey -e; bindkey '^T' save
    zle-line-init() { : > ready }; zle -N zle-line-init`,
  ],
} as const;

async function inFolder(shell: string, files: Record<string, string>, argv: string[]): Promise<string[]> {
  const home = Deno.makeTempDirSync();
  try {
    Deno.mkdirSync(join(home, "nest"));
    for (const [name, text] of Object.entries({ "notes.md": "", script: completions(shell), ...files })) {
      Deno.writeTextFileSync(join(home, name), text);
    }
    const env = { HOME: home, PATH: `${TOOL_PATH}:${Deno.env.get("PATH")}`, TERM: "xterm", LANG: "C.UTF-8" };
    const { code, stdout, stderr } = await start(argv, { cwd: home, env }).done;
    assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
    return stdout.trimEnd().split("\n").map((line) => line.trimEnd());
  } finally {
    await removeTree(home);
  }
}

for (const [shell, [command, startup, text]] of Object.entries(SHELLS)) {
  Deno.test(`Tab completes verbs, flags, values and paths in ${shell}`, async () => {
    // Without compopt, bash 3.2 offers files wherever nothing else fits.
    const cases = CASES.filter(([typed]) =>
      shell !== "bash" || Deno.build.os !== "darwin" || !/(label no|dir n)$/.test(typed)
    );
    const typed = cases.map(([line]) => line);
    const lines = await inFolder(shell, { [startup]: text }, ["zsh", "-f", "-c", TYPIST, "zsh", command, ...typed]);
    assert.deepEqual(lines.map((line) => line.replace(/[=/]$/, "")), cases.map(([, line]) => line.replace(/\/$/, "")));
  });
}

Deno.test("fish completes verbs, flags, values and paths", async () => {
  // Only the best offer counts: fish 4 follows it with loose matches.
  const script = `source script; for line in $argv; echo ">" (complete -C $line | string split -f1 \\t)[1]; end`;
  const offers = await inFolder("fish", {}, ["fish", "-c", script, "--", ...CASES.map(([line]) => line)]);
  const expected = CASES.map(([typed, line]) => typed === line ? ">" : `> ${line.split(" ").at(-1)}`);
  assert.deepEqual(offers, expected);
});

Deno.test("any other shell is a usage error that shows how to load the three", () => {
  assert.throws(() => completions(undefined), { exitCode: 2, message: /needs bash, zsh or fish\.\n.*bashrc/ });
  assert.throws(() => completions("zhs"), { exitCode: 2, message: /not "zhs"/ });
  assert.throws(() => completions("constructor"), { exitCode: 2 });
});
