import implementIssue from "../../../skills/implement-issue/SKILL.md" with { type: "text" };
import planBacklog from "../../../skills/plan-backlog/SKILL.md" with { type: "text" };
import repairPr from "../../../skills/repair-pr/SKILL.md" with { type: "text" };
import reviewChange from "../../../skills/review-change/SKILL.md" with { type: "text" };
import reviewHealth from "../../../skills/review-health/SKILL.md" with { type: "text" };
import preflight from "../../../skills/preflight/SKILL.md" with { type: "text" };
import spec from "../../../skills/spec/SKILL.md" with { type: "text" };
import wave from "../../../skills/wave/SKILL.md" with { type: "text" };

/** The skills that the program runs, embedded so that the two can never differ in version. */
export const SKILLS: Readonly<Record<string, string>> = {
  "implement-issue": implementIssue,
  "plan-backlog": planBacklog,
  "repair-pr": repairPr,
  "review-change": reviewChange,
  "review-health": reviewHealth,
  spec,
  wave,
  preflight,
};

/** Whether a run's skill is one of these. It may be the operator's own, and a run that a person takes over has none. */
export function isBuiltIn(skill?: string): boolean {
  return Object.keys(SKILLS).some((name) => skill === `polako:${name}`);
}
