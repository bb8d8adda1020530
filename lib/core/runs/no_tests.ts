/** How test runners say that they ran nothing. */
const NONE_RAN = [
  /^[#ℹ] tests 0$/m, // node --test
  /^Ran 0 tests/m, // unittest
  /^\s*0 passing/m, // mocha
  /^No tests? (?:files )?found/m, // jest, vitest
  /\bno tests ran\b/, // pytest
  /^running 0 tests$/m, // cargo
  /\[no tests to run\]$/m, // go
  /^ok \| 0 passed/m, // deno
  /^0 examples, 0 failures$/m, // rspec
];

/** A gate may run several suites, of which one is empty. */
const SOME_RAN = [
  /\b[1-9]\d* (?:passed|passing|tests?\b|examples?\b)/,
  /[#ℹ] (?:tests|pass) [1-9]/, // node --test
  /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))$/m, // go
];

/** Whether a green gate's own output says that it ran no test, as when a filter matches nothing. */
export function ranNoTests(output: string): boolean {
  const isSaid = (pattern: RegExp): boolean => pattern.test(output);
  return NONE_RAN.some(isSaid) && !SOME_RAN.some(isSaid);
}
