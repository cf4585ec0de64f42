import { oneOf, readSwitch, withDefaults } from "../core/options.ts";
import { LEVELS } from "./levels.ts";

/** FURY's settings; see docs/fury.md. */
export interface FuryOptions {
  /** Sets the board, the tanks, the turns and the points for a hit. The default is `easy`. */
  level: "easy" | "medium" | "hard";
  /** Hides a nuke in one tank-free cell: shooting it shoots its neighbours too. Off by default. */
  nuke: boolean;
}

export function readLevel(level: unknown): FuryOptions["level"] {
  return oneOf("level", level, Object.keys(LEVELS), "easy, medium or hard") as FuryOptions["level"];
}

export function readOptions(given: unknown): FuryOptions {
  const { level, nuke } = withDefaults(given, { level: "easy", nuke: false });
  return { level: readLevel(level), nuke: readSwitch("nuke", nuke) };
}
