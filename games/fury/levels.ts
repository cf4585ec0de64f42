/**
 * Each level's board size (cells per side), number of tanks, number of turns and points per hit.
 */
export const LEVELS = {
  easy: { size: 5, tanks: 2, turns: 15, points: 10 },
  medium: { size: 7, tanks: 3, turns: 20, points: 12 },
  hard: { size: 10, tanks: 5, turns: 30, points: 13 },
} as const;
