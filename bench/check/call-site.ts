// Finds where in a game's files a function was called, for a fault or a warning to name.

import { basename, join, relative } from "node:path";
import { gameFrames, type StackFrame, stackFrames } from "../../replays/session/stack.ts";
import { isAuthorsFile, PACKAGE_FOLDER, ROOT } from "../modules/project.ts";

/** Enough frames to get from deep inside a package back to the game. */
const MAX_FRAMES = 100;

export interface CallSite {
  /** The frames in the game's own files, innermost first. A package that is loading has none. */
  stack: StackFrame[];
  /** The frame that made the call, if it is in a package. */
  inPackage?: StackFrame;
}

function isGameFile(file: string): boolean {
  return isAuthorsFile(file) || file.startsWith(join(ROOT, "games/"));
}

/**
 * Returns where the running function `callee` was called. Returns undefined if reprise or Deno made
 * the call for itself.
 */
export function callSiteOf(callee: (...args: never[]) => unknown): CallSite | undefined {
  const { stackTraceLimit } = Error;
  const error = new Error();
  Error.stackTraceLimit = MAX_FRAMES;
  Error.captureStackTrace(error, callee);
  Error.stackTraceLimit = stackTraceLimit;
  const frames = stackFrames(error);
  const [top] = frames;
  const stack = gameFrames(frames).filter(({ file }) => isGameFile(file));
  if (top && PACKAGE_FOLDER.test(top.file)) return { stack, inPackage: top };
  if (top && top === stack[0]) return { stack };
}

/** Describes a call's place, as in `map.ts:12:5, through rot-js/2.2.1/lib/map/digger.js:45:23`. */
export function placeOf({ stack: [own], inPackage }: CallSite): string {
  return [
    own && `${shortPath(own.file)}:${own.position}`,
    inPackage && `${inPackage.file.replace(PACKAGE_FOLDER, "")}:${inPackage.position}`,
  ].filter((place) => place).join(", through ");
}

/**
 * A fault's message goes into a script that may be shared, so it names no folder above this one.
 */
function shortPath(file: string): string {
  const path = relative(".", file);
  return path.startsWith("..") ? basename(file) : path;
}
