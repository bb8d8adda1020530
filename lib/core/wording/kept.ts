/** Why a workspace has to stay. */
export const WHY_KEPT = {
  visited: "someone is in it with polako resume",
  unreadable: "git cannot read it",
  dirty: "it has uncommitted changes, a stash or a side branch",
  unpushed: "it has commits that were never pushed",
  unmerged: "it has commits that were never merged",
};

export type WhyKept = keyof typeof WHY_KEPT;
