import { permissionFlags } from "../../lib/config/verbs.ts";
import { openStage } from "../stage/stage.ts";
import { succeed } from "../succeed.ts";
import { atMost, type Figure } from "./figure.ts";
import { timeInTurns } from "./measure.ts";
import { bundled, onStage } from "./rig.ts";

const [FILES, FUNCTIONS] = [4_000, 25];

/** Ten lines of code that no other function repeats. */
function sampleFunction(id: string): string {
  return `/** Settles the orders of ledger ${id}. */
export function settle${id}(orders: Order[], limit: number): number {
  let total = openingBalance("${id}");
  for (const order of orders.filter(isOpen${id})) {
    if (order.amount > limit && !isExempt${id}(order)) {
      report${id}(order, "over the limit of this ledger");
    }
    total += priceOf${id}(order) * order.quantity;
  }
  return round${id}(total);
}
`;
}

export default async function (): Promise<Figure> {
  const files = Object.fromEntries(Array.from({ length: FILES }, (_, file) => [
    `src/part${file % 200}/ledger${file}.ts`,
    Array.from({ length: FUNCTIONS }, (_, index) => sampleFunction(`${file}x${index}`)).join("\n"),
  ]));
  await using stage = await openStage({ repo: { files } });
  const health = onStage(stage, [...await bundled("verbs/health.ts", permissionFlags("health")), "--json"]);
  const { lines } = JSON.parse((await succeed(health)).stdout).totals;
  if (lines !== 1_000_000) throw new Error(`health measured ${lines} lines instead of a million.`);
  const download = onStage(stage, ["sh", "-ec", "gh api repos/acme/app/tarball | tar -xzOf - | wc -l"]);
  const [ours, bare] = await timeInTurns([health, download], { rounds: 3, warmUps: 0 }) as [number, number];
  const baseline = { what: "downloading them and counting with wc", value: bare };
  return atMost(10_000, { what: "`health` measures a million lines", ours, unit: "ms", baseline });
}
