/** The part of format 3 that lists of sessions need. */
export const FORMAT_3_LISTS = ``;
