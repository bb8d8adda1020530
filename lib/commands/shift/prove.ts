import { gateBase, refuseRedBase } from "../../engine/attempt/base.ts";
import { styled } from "../../base/terminal.ts";
import { commitTree } from "../../adapters/git/restamp.ts";
import type { Base } from "../../adapters/git/workspace.ts";
import { slug } from "../../core/address.ts";
import { fatal } from "../../base/stop.ts";
import { shortSha } from "../../base/text/words.ts";
import type { Shift } from "./shift.ts";

/** Before any money is spent: a commit could be signed, and a push would be let in. */
export async function provePush({ checkout, origin, identity, settings, repo }: Shift, base: Base): Promise<void> {
  if (checkout.isOn("commit.gpgsign")) {
    await commitTree(checkout, `${base.commit}^{tree}`, [], "Signing check", identity);
  }
  const pushed = await origin.push([{ branch: `${settings.branchPrefix}0`, commit: base.commit }], { dryRun: true });
  if (pushed.kind !== "refused") return;
  throw fatal(
    `A push to ${slug(repo)} would be refused: ${pushed.why}\n` +
      "Give gh's token write access to its contents, or run gh auth refresh -s repo.",
  );
}

/** Before any money is spent: setup and the gate pass on the base, unless the operator knows that they do not. */
export async function proveBase(shift: Shift, base: Base): Promise<void> {
  if (shift.settings.redBase || (!shift.commands.setup && !shift.commands.verify)) return;
  refuseRedBase(base, await gateBase(shift, base));
  shift.log.say(["The base is ", styled("green", "green"), ` (${base.name} at ${shortSha(base.commit)}).`]);
}
