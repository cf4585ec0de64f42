/** The part of format 3 that deleting and serving need. */
export const FORMAT_3_UPKEEP = ``;
