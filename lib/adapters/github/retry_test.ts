import assert from "node:assert/strict";
import { FIRST_TRY, nextTry } from "./retry.ts";

/** The pauses, in seconds, until it gives up, and what it says then. */
function sitOut(setback, patience) {
  const pauses = [];
  try {
    for (let tries = FIRST_TRY;;) {
      const next = nextTry(tries, setback, patience);
      pauses.push(next.pause / 1_000);
      tries = next.tries;
    }
  } catch ({ message }) {
    return { pauses, message };
  }
}

Deno.test("an outage is tried again at doubling pauses of five minutes at most, until patience runs out", () => {
  const { pauses, message } = sitOut({ kind: "outage", why: "HTTP 502" }, 1_000_000);
  assert.deepEqual(pauses, [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
  assert.match(message, /cannot get an answer from GitHub: HTTP 502/);
});

Deno.test("a rate limit is sat out eight times even without patience, and for longer with it", () => {
  const limited = { kind: "limited", wait: 60_000 };
  assert.equal(sitOut(limited, 0).pauses.length, 8);
  assert.equal(sitOut(limited, 3_600_000).pauses.length, 60);
  assert.match(sitOut(limited, 0).message, /does not lift/);
});
