import { InputError } from "../../../games/core/errors.ts";
import { formatCount } from "../../../replays/reports/numbers.ts";
import { escapeControls } from "../../../replays/screen/escape.ts";
import { fullName, matchesPlayer, type Player } from "../../../replays/session/names.ts";
import { playerEntries } from "../../../replays/session/seats.ts";
import { countSessionsToErase, erasePlayer } from "../../../replays/store/club/erase.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { latestSessions } from "../../../replays/store/sessions/sessions.ts";
import {
  type CommandDefinition,
  defineCommand,
  type FlagValues,
  toggle,
} from "../../flags/declare.ts";
import { db, json } from "../../flags/shared.ts";
import { requireAccount } from "../../lookup/club.ts";
import { openDatabase } from "../../lookup/database.ts";
import { findToErase, noteBytesRemain, noteSlowScrub } from "../../lookup/erasing.ts";
import { print, printJson, printNote } from "../../process/output.ts";
import { confirm } from "../../terminal/confirm.ts";
import { PLAYER } from "./arguments.ts";

const FLAGS = { yes: toggle("-y, --yes", "do not ask first"), db, json };
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [PLAYER],
  flags: FLAGS,
  run: remove,
});

async function remove(flags: Flags, who: string): Promise<void> {
  const player = await findToErase(flags, () => confirmRemoval(flags, who));
  using db = await openDatabase(flags, "write");
  // The player may have been renamed while the prompt was waiting for an answer.
  const { name, city } = requireAccount(db, fullName(player));
  const { sessions, kept, whyBytesRemain } = erasePlayer(db, { name, city }, noteSlowScrub);
  if (flags.json) printJson({ name, city, sessions });
  else print(escapeControls(`Removed ${name}, ${city} and ${formatCount(sessions, "session")}.`));
  if (kept) {
    printNote(`Their opponents keep ${formatCount(kept, "game")}, unrated and without the name.`);
  }
  if (whyBytesRemain) noteBytesRemain(whyBytesRemain);
  noteGuestSessions(db, { name, city });
}

async function confirmRemoval(flags: Flags, who: string): Promise<Player> {
  using db = await openDatabase(flags, "read");
  const player = requireAccount(db, who);
  if (flags.yes) return player;
  const sessions = formatCount(countSessionsToErase(db, player), "session");
  const answer = await confirm(`Erase ${fullName(player)} and their ${sessions} for good?`);
  if (answer) return player;
  throw new InputError(`nobody was removed${answer === undefined ? "; --yes does not ask" : ""}`);
}

/**
 * Tells the user about guest sessions under the removed player's name. They belong to no account,
 * so they are kept, but the same person may have played them.
 */
function noteGuestSessions(db: Database, player: Player): void {
  for (const name of [player.name, fullName(player)]) {
    const { length } = latestSessions(db, { player: name }).filter((session) =>
      playerEntries(session).some(({ player, city }) =>
        city === null && matchesPlayer({ name: player, city }, name)
      )
    );
    if (length === 0) continue;
    const sessions = formatCount(length, "session");
    printNote(escapeControls(
      `Kept ${sessions} of a guest called ${name}; see \`reprise list --player\`.`,
    ));
  }
}
