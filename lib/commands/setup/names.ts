/** The branch of setup's pull request. It ends in no number, so no shift takes it for an issue's. */
export const SETUP_BRANCH = "polako-setup";

export const AFK_ENV = ".afk.env";
export const TRIAGE_LABELS = "docs/agents/triage-labels.md";
