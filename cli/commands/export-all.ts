// `export --all`: the steps of many stored sessions as one stream.

import process from "node:process";
import { modulesOf } from "../../bench/load-game.ts";
import { InputError, quote } from "../../games/core/errors.ts";
import { hasSeats } from "../../games/core/game.ts";
import { writeTransitions } from "../../replays/formats/transitions.ts";
import { formatCount } from "../../replays/reports/numbers.ts";
import { VerificationError } from "../../replays/session/errors.ts";
import { throwIfMismatch, verifyInBatches } from "../../replays/session/verify.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { type Selection, selectSessions } from "../../replays/store/sessions/selection.ts";
import { openDatabase } from "../lookup/database.ts";
import { gameFinder, namedGame } from "../lookup/games.ts";
import { formatOf, outputFile, writeResult } from "../process/files.ts";
import { LongTask } from "../process/long-task.ts";
import { printError, printJson, printNote } from "../process/output.ts";
import { visibilityOfStored } from "../web/secrets.ts";
import type { ExportFlags } from "./export.ts";

const FORMAT = "transitions";

/** Exports the sessions of the game `name`, or of every game if none is named. */
export async function exportAll(flags: ExportFlags, name: string | undefined): Promise<void> {
  if (formatOf(flags, { ".jsonl": FORMAT }, FORMAT) !== FORMAT) {
    throw new InputError("--all needs --format transitions; `reprise backup` copies every session");
  }
  // A --game value that is an id, not a module, has no code to load, so it selects the game to
  // export.
  const given = flags.game ?? [];
  const modules = [...given, name ?? ""].flatMap(modulesOf);
  const wanted = [name ?? [], given.filter((word) => !modules.includes(word))].flat();
  using db = await openDatabase(flags, "read");
  const { count, logs } = selectSessions(db, await selectionOf(db, flags, wanted));
  const find = await gameFinder({ ...flags, game: modules });
  let sessions = 0;
  let steps = 0;
  let secret = 0;

  async function* text(): AsyncGenerator<string> {
    using task = new LongTask(count, "sessions");
    task.silent = !outputFile(flags) && process.stdout.isTTY;
    for (const log of logs) {
      try {
        const game = find(log);
        throwIfMismatch(await task.runItem(verifyInBatches(game, log)));
        // A seed gives away the steps that are still to come, and other players' rounds.
        const isSecret = visibilityOfStored(db, game, log).kind !== "open";
        let step = 0;
        for (const line of writeTransitions(game, log, isSecret)) {
          yield line;
          if (++step % 256 === 0) await task.pause(step / log.steps);
        }
        sessions++;
        if (isSecret && step > 0) secret++;
        steps += step;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        printError(`session ${log.id}: ${error.message}`);
        Deno.exitCode = error instanceof VerificationError ? 1 : Deno.exitCode || 2;
      }
      task.done++;
    }
  }

  const written = await writeResult(flags, text());
  if (count === 0) printNote("No stored session matches.");
  if (secret > 0) {
    printNote(
      `The seed is null in ${formatCount(secret, "session")} of an open challenge or of a game ` +
        "that can go on. Their views, draws and notes are written, and may give away secrets too.",
    );
  }
  if (!written) return;
  if (flags.json) printJson({ format: FORMAT, output: flags.output, sessions, steps });
  else {
    const total = `${formatCount(steps, "step")} of ${formatCount(sessions, "session")}`;
    printNote(`Wrote ${total} to ${flags.output}.`);
  }
}

async function selectionOf(db: Database, flags: ExportFlags, wanted: string[]): Promise<Selection> {
  if (wanted.length > 1) {
    throw new InputError(`--all takes one game, not ${wanted.map(quote).join(" and ")}`);
  }
  if (/^(last|[0-9a-f]{8}[0-9a-f-]*|.*\.jsonl)$/i.test(wanted[0] ?? "")) {
    throw new InputError(`--all takes a game, not a session; leave it out to export ${wanted[0]}`);
  }
  const game = wanted.length ? await namedGame(db, wanted[0]) : undefined;
  const { player, ranked, top } = flags;
  if (top !== undefined && (!game || hasSeats(game))) {
    throw new InputError("--top needs a game for one, as in: reprise export flappy --all --top 10");
  }
  return { game: game?.id, seated: game && hasSeats(game), player, ranked, top };
}
