import { oneOf, readSwitch, withDefaults } from "../core/options.ts";
import { LEVELS } from "./levels.ts";

/** FURY's options; see docs/players/fury.md. */
export interface FuryOptions {
  /**
   * Sets the board size, the numbers of tanks and turns, and the points for a hit. The default is
   * `easy`.
   */
  level: "easy" | "medium" | "hard";
  /**
   * Whether a nuke is hidden in one cell without a tank. Shooting the nuke also shoots the eight
   * cells around it. Off by default.
   */
  nuke: boolean;
}

export function readLevel(level: unknown): FuryOptions["level"] {
  return oneOf("level", level, Object.keys(LEVELS), "easy, medium or hard") as FuryOptions["level"];
}

export function readOptions(given: unknown): FuryOptions {
  const { level, nuke } = withDefaults(given, { level: "easy", nuke: false });
  return { level: readLevel(level), nuke: readSwitch("nuke", nuke) };
}
