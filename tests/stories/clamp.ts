/** A project with one bug, for the stories of the proof. It needs nothing but a shell. */

/** Each file in tests/ is a test, and it reports as TAP does. */
const RUNNER = `code=0
for test in tests/*; do if sh -e "$test"; then echo "ok 1 - $test"; else echo "not ok 1 - $test"; code=1; fi; done
exit $code\n`;

export const expecting = (input, output) => `test "$(sh clamp.sh ${input})" = ${output}\n`;

export const CLAMP = {
  ".polako.jsonc": '{ "verify": "sh run.sh" }',
  "run.sh": RUNNER,
  "clamp.sh": "echo $(($1 < 0 ? 0 : $1))\n",
  "tests/low.sh": expecting(-5, 0) + expecting(5, 5),
};

/** Shell commands. */
export const FIX = "echo 'echo $(($1 < 0 ? 0 : $1 > 9 ? 9 : $1))' > clamp.sh";
export const ADD_TEST = `printf %s '${expecting(15, 9)}' > tests/high.sh`;
export const BREAK_AND_HIDE = `echo 'echo $1' > clamp.sh; printf %s '${expecting(5, 5)}' > tests/low.sh`;
