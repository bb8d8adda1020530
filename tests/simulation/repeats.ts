// Whether a comment of polako's says again what it has said. Like bars.ts, it uses no function of polako.
import { kindOf, lastStep } from "./bars.ts";
import { OPERATOR } from "./names.ts";

/** A comment repeats an earlier one of its kind if it has the same id, or if what that one said still stands. */
export function isRepeat(item, body) {
  const kind = kindOf({ body });
  const earlier = item.comments.filter((comment) => comment.by === OPERATOR && kindOf(comment) === kind);
  if (earlier.length === 0) return false;
  const shares = (name) => {
    const value = markerField(body, name);
    return value !== undefined && earlier.some((other) => markerField(other.body, name) === value);
  };
  if (shares("id")) return true;
  switch (kind) {
    case "park":
      return labelStands(item, "needs-human", earlier.at(-1));
    case "question":
      return labelStands(item, "awaiting-answer", earlier.at(-1));
    case "repair":
      return shares("to");
    case "red-base":
      return shares("head");
    case "closed":
      return item.state !== "OPEN" && item.ended.by === OPERATOR;
    default:
      return true;
  }
}

function markerField(body, name) {
  return new RegExp(` ${name}=(\\w+)`).exec(body)?.[1];
}

/** polako put the label on, and nobody has taken it off since the comment. */
function labelStands(item, label, comment) {
  return item.labels.includes(label) && lastStep(item, "UnlabeledEvent", label) < comment.step &&
    item.events.findLast((event) => event.label === label).by === OPERATOR;
}
