// Describes a module that does not load, or a game that has crashed, for its author.

import { InputError, messageOf } from "../../games/core/errors.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { crashedSession, errorPlace } from "../../replays/session/crash.ts";
import { gameStack, type StackFrame, stackLines, thrownText } from "../../replays/session/stack.ts";
import { ModuleError } from "../modules/errors.ts";
import { isAuthorsFile } from "../modules/project.ts";

/** Control characters in both fields have been escaped. */
export interface Problem {
  message: string;
  /** The stack in the author's files, with the line of source at the top of it. */
  place: string[];
}

const MAX_FRAMES = 6;
const MAX_MESSAGE_LENGTH = 400;

export function describeProblem(error: unknown): Problem {
  const frames = framesOf(error).slice(0, MAX_FRAMES);
  const place = stackLines(frames, Deno.cwd()).map((line) => line.replace(/^at/, "in")).toSpliced(
    1,
    0,
    ...sourceAt(frames[0]),
  );
  const message = messageFor(error).replace(/\s*\n\s*/g, " ").slice(0, MAX_MESSAGE_LENGTH);
  return { message: escapeControls(message), place: place.map(escapeControls) };
}

function messageFor(error: unknown): string {
  if (error instanceof ModuleError) return `The game cannot be loaded: ${error.reason}`;
  const crash = crashedSession(error)?.log.error;
  if (crash) return `The game crashed ${errorPlace(crash)}: ${crash.message}`;
  return error instanceof InputError ? messageOf(error) : `The game crashed: ${thrownText(error)}`;
}

function framesOf(error: unknown): StackFrame[] {
  if (error instanceof ModuleError && error.position) {
    const { file, line, column } = error.position;
    return [{ name: "", file, position: `${line}:${column}` }];
  }
  if (error instanceof InputError) return framesOf(error.cause);
  return gameStack(error).filter(({ file }) => isAuthorsFile(file));
}

/** Returns the frame's line of source after its number, or nothing if the file has gone. */
function sourceAt(frame: StackFrame | undefined): string[] {
  if (!frame) return [];
  const line = parseInt(frame.position);
  try {
    return [`  ${line} | ${Deno.readTextFileSync(frame.file).split("\n")[line - 1].trim()}`];
  } catch {
    return [];
  }
}
