/** Ten times the most that GitHub takes in a body. At this size, time that grew with the square would not end. */
export const HOSTILE_LENGTH = 655_360;

/** A piece over and over, to that length. */
export const hostile = (piece: string) => piece.repeat(Math.ceil(HOSTILE_LENGTH / piece.length));
