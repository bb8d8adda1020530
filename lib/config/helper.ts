/** The first argument with which the sandbox starts a bundle or a binary again, as a command's proxy or forwarder. */
export const HELPER = "--sandbox-helper";
