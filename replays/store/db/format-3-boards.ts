/** The part of format 3 that boards, ranks and ratings need. */
export const FORMAT_3_BOARDS = ``;
