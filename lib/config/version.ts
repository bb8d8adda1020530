/** The one version of the program and its skills. */
export const VERSION = "0.1.0";
