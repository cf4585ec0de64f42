// What `delete` and `players remove` share: the notes about scrubbing the file.

import { InputError } from "../../games/core/errors.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { tryToScrub } from "../../replays/store/club/erase.ts";
import { isScrubDue } from "../../replays/store/db/scrub.ts";
import { printNote } from "../process/output.ts";
import { openDatabase } from "./database.ts";

/**
 * Returns the result of `lookUp`, which finds what is to be erased. An earlier run may have deleted
 * it and been stopped before the file was scrubbed, so if it is not found, any such scrub is done.
 */
export async function findToErase<T>(flags: { db?: string }, lookUp: () => Promise<T>): Promise<T> {
  try {
    return await lookUp();
  } catch (error) {
    if (error instanceof InputError && await needsScrub(flags)) {
      using db = await openDatabase(flags, "write");
      const whyBytesRemain = tryToScrub(db, noteSlowScrub);
      if (whyBytesRemain) noteBytesRemain(whyBytesRemain);
      else printNote("An earlier deletion had not finished wiping its bytes. They are gone now.");
    }
    throw error;
  }
}

async function needsScrub(flags: { db?: string }): Promise<boolean> {
  using db = await openDatabase(flags, "read");
  return isScrubDue(db);
}

export function noteSlowScrub(): void {
  printNote(
    "Wiping old copies of rows from the file's unused space. There are many, so this takes a " +
      "while. It needs no more room, and games can go on.",
  );
}

export function noteBytesRemain(reason: string): void {
  printNote(escapeControls(
    `Some of the deleted bytes may remain in the file: ${reason}. ` +
      "Running the command again, with the same id or name, tries once more.",
  ));
}
