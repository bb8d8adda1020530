/**
 * Rules broken on purpose: each patch changes one module of lib/, and the simulation has to name that rule.
 * Its `seed` has caught it before, and is tried first. That only saves time, and the test says when it no longer does.
 */
export const TEETH = {
  "starts an issue while a pull request is open": {
    rule: "1",
    seed: 2,
    file: "core/schedule/schedule.ts",
    from: "flight.length === 0 ? nextInLine",
    to: "true ? nextInLine",
  },
  "works a proposal": {
    rule: "7",
    seed: 6,
    file: "core/backlog/standing.ts",
    from: "hasLabel(issue, PROPOSED)",
    to: "false",
  },
  "briefs the agent with outsiders' comments": {
    rule: "14",
    seed: 2,
    file: "core/wording/brief.ts",
    from: "isTrusted(author, snapshot, policy)",
    to: "true",
  },
  "pushes although the gate failed": {
    rule: "18",
    seed: 59,
    file: "engine/attempt/check.ts",
    from: "if (!gated.ok)",
    to: "if (false)",
  },
  "pushes without reading the issue again": {
    rule: "withdrawn",
    seed: 9,
    file: "engine/loop/issue_watches.ts",
    from: "if (why) channels",
    to: "if (false) channels",
  },
  "rebases a branch that a person has pushed to": {
    rule: "overwrite",
    seed: 14,
    file: "engine/repair/start.ts",
    from: "const mayRebase = (own",
    to: "const mayRebase = true || (own",
  },
  "publishes again what a person removed": {
    rule: "republish",
    seed: 4,
    file: "engine/attempt/removed.ts",
    from: "if (shared &&",
    to: "if (false &&",
  },
  "pushes without a lease": {
    rule: "overwrite",
    seed: 4,
    file: "adapters/git/origin.ts",
    from: "`--force-with-lease=",
    to: '"--force" || `',
  },
  "sends a comment again when the reply is lost": {
    rule: "repeat",
    seed: 5,
    file: "adapters/github/writes.ts",
    from: "comment ? lookup : undefined",
    to: "undefined",
  },
  "forgets the repairs that it has paid for": {
    rule: "budget",
    seed: 330,
    file: "core/backlog/tend.ts",
    from: "policy.retries - spent.length",
    to: "policy.retries",
  },
};
