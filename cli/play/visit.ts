import type { Seat } from "../../replays/session/header.ts";

/**
 * Who is at the home screen, while it is open. They have given their password there, and play every
 * game that is begun from it.
 */
export const visit: { who?: Omit<Seat, "origin"> } = {};
