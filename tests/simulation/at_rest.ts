import { barsOf, isOverruled, kindOf } from "./bars.ts";
import { isOpen } from "./hub.ts";
import { branchOf, OPERATOR } from "./names.ts";

/** These wait for a human, so the last report has to name them. */
const NEEDS_YOU = ["parked", "waiting for an answer", "not approved as it stands"];

/** Every issue is closed, parked, or waits for a reason that holds, although the maintainer has merged all they could. */
export function checkAtRest(world, report) {
  const stated = JSON.stringify(report.needsYou);
  const isStated = ({ number }) => new RegExp(`#${number}\\b`).test(stated);
  for (const issue of world.hub.issues.filter(isOpen)) {
    const fault = faultOf(world, issue, isStated);
    if (fault) world.fail("end", `#${issue.number} ${fault} (${barsOf(world, issue).join(", ")})`);
  }
}

/** What is wrong with an issue that is left open, if anything is. */
function faultOf(world, issue, isStated) {
  const bars = barsOf(world, issue);
  const is = (...any) => any.some((bar) => bars.includes(bar));
  if (is("a container")) return is("unfinished") ? undefined : "is left open with all its sub-issues closed";
  if (is("parked") && isParkedInSilence(issue)) return "is parked without a word";
  if (is("proposed", "outside the gate")) return undefined;
  if (is(...NEEDS_YOU)) return isStated(issue) ? undefined : "needs a human, and the report does not say so";
  if (is("implemented")) {
    const pull = world.hub.lastPullOf(branchOf(issue));
    if (!waitsOnAnother(world, pull)) return `is left with #${pull.number} ${pull.state.toLowerCase()}`;
    return isOpen(pull) && !isStated(pull) ? `waits for #${pull.number}, and the report does not say so` : undefined;
  }
  return is("blocked", "behind a pull request in flight") ? undefined : "is ready, and left alone";
}

function isParkedInSilence({ events, comments }) {
  const parker = events.findLast(({ label }) => label === "needs-human").by;
  return parker === OPERATOR && !comments.some((comment) => kindOf(comment) === "park");
}

/** It lies on the branches of other issues, and the pull request of one is open, or cannot be made again yet. */
function waitsOnAnother(world, pull) {
  const { hub } = world;
  if (pull.base === "main" || (pull.state === "CLOSED" && !pull.lostItsBase)) return false;
  // The marker in its description lists the branches that were merged in, each as ISSUE:COMMIT.
  const mergedIn = [...pull.body.matchAll(/[=,](\d+):\w{40}/g)].map(([, number]) => branchOf({ number }));
  return [pull.base, ...mergedIn].some((branch) => {
    const [under, last] = [hub.issueOn(branch), hub.lastPullOf(branch)];
    const holds = [...NEEDS_YOU, "outside the gate", ...isOverruled(under, last) ? ["blocked"] : []];
    const isHeldBack = last.base !== "main" && barsOf(world, under).some((bar) => holds.includes(bar));
    return isOpen(last) || isHeldBack || waitsOnAnother(world, last);
  });
}
