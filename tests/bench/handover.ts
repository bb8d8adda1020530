import { succeed } from "../succeed.ts";
import { type Figure, within } from "./figure.ts";
import { median, timeOf } from "./measure.ts";
import { distantStage, onStage, plainIssues, polako } from "./rig.ts";

const [ISSUES, GATE_SECONDS] = [3, 10];
const GATE = "node --test";

const FILES = {
  "prices.js": "exports.list = [];\n",
  "test/slow.test.js": `require("node:test")("takes its time", (_, done) => setTimeout(done, ${
    GATE_SECONDS * 1_000
  }));\n`,
  "package.json": JSON.stringify({ name: "shop", scripts: { postinstall: `sleep ${GATE_SECONDS / 2}` } }),
  "package-lock.json": JSON.stringify({ name: "shop", lockfileVersion: 3, packages: { "": { name: "shop" } } }),
  ".polako.jsonc": JSON.stringify({ setup: "npm ci --no-audit", verify: GATE }),
};

/** Works for as long as a gate takes, and commits a change with a test that fails without it. */
function agent(issue: number) {
  const test =
    `require("node:test")("lists ${issue}", ({ assert }) => assert.ok(require("../prices.js").list.includes(${issue})));`;
  const change = `echo 'exports.list.push(${issue});' >> prices.js; echo '${test}' > test/price${issue}.test.js`;
  return [{ bash: [`sleep ${GATE_SECONDS}; ${change}; git add -A; git commit -qm 'List ${issue}'`] }];
}

export default async function (): Promise<Figure> {
  const issues = plainIssues(ISSUES);
  const script = Object.fromEntries(issues.map(({ number }) => [number, agent(number!)]));
  await using stage = await distantStage({ repo: { files: FILES }, issues, agent: script, maintainer: "squash" });
  const gate = await timeOf(() => succeed(onStage(stage, ["sh", "-c", GATE])));

  const drain = stage.start([...await polako(), "drain"], { timeout: 600_000 });
  await drain.waitFor(new RegExp(`#${ISSUES} Task`));
  await stage.until(({ runs }) => runs.some(({ key }) => key === String(ISSUES)));
  const { runs, pulls } = await stage.report();
  if (pulls.filter(({ body }) => body.includes("grade=proven")).length !== ISSUES - 1) {
    throw new Error(`Not every pull request is proven:\n${drain.output}`);
  }
  const authors = runs.filter(({ key }) => !key.startsWith("review"));
  const gaps = authors.slice(1).map(({ firstRequestAt }, index) => firstRequestAt - authors[index]!.lastRequestAt);
  const what = "From one agent's last word to the next agent's first request";
  return within(1.25, { what, ours: median(gaps), unit: "ms", baseline: { what: "one gate", value: gate } });
}
