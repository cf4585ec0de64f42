import { at, InputError } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { writeCast } from "../../replays/formats/cast.ts";
import { writeRecording } from "../../replays/formats/recording.ts";
import { writeScript } from "../../replays/formats/script.ts";
import { writeTransitions } from "../../replays/formats/transitions.ts";
import { type Log, shortId } from "../../replays/session/log.ts";
import { requireMatch, verifying } from "../../replays/session/verify.ts";
import { EXPORT_HINT } from "../process/command-line.ts";
import { formatOf, writeResult } from "../process/files.ts";
import { type Flags, sideOf } from "../flags/parsers.ts";
import { LongTask } from "../process/long-task.ts";
import { gameFinder, loadLog } from "../lookup/sessions.ts";
import { note, printJson } from "../process/output.ts";

const EXTENSIONS = {
  ".jsonl": "recording",
  ".txt": "script",
  ".script": "script",
  ".cast": "cast",
  ".html": "html",
  ".htm": "html",
};

export async function run(flags: Flags, name?: string): Promise<void> {
  if (/^(scores|leaderboard)$/i.test(name ?? "") || /\.csv$/i.test(flags.output ?? "")) {
    throw new InputError(EXPORT_HINT);
  }
  if (flags.all) return (await import("./export-all.ts")).exportAll(flags, name);
  if (name === undefined) {
    throw new InputError(`name a session, such as \`last\`, or give --all. ${EXPORT_HINT}`);
  }
  const filter = (["player", "ranked", "top"] as const).find((key) => flags[key] !== undefined);
  if (filter) throw new InputError(`--${filter} chooses among the sessions of --all`);
  // A recording is the rows as they are, so it needs no game, and can carry a session that fails.
  const log = await loadLog(flags, name);
  const format = formatOf(flags, EXTENSIONS, "recording");
  if (flags.seat && format !== "cast") throw new InputError("--seat chooses the side of a cast");
  const text = await textOf(flags, name, log, format);
  if (!await writeResult(flags, text, true)) return;
  if (flags.json) printJson({ id: log.id, format, output: flags.output });
  else note(`Wrote session ${shortId(log.id)} to ${flags.output} (${format}).`);
}

async function textOf(
  flags: Flags,
  name: string,
  log: Log,
  format: string,
): Promise<Iterable<string>> {
  if (format === "recording") return writeRecording(log);
  const game = await checkedGame(flags, name, log);
  if (format === "script") return writeScript(game, log);
  if (format === "transitions") return writeTransitions(game, log);
  if (format === "cast") return writeCast(game, log, sideOf(game, flags));
  const { exportedPage } = await import("../web/pages/exported.tsx");
  return [await exportedPage(flags.game, log)];
}

/** The session's game, once the session has verified, which for a long one takes a while. */
async function checkedGame(flags: Flags, name: string, log: Log): Promise<Game> {
  const find = await gameFinder(flags);
  const game = at(name, () => find(log));
  using task = new LongTask(1, "sessions verified");
  const mismatch = await task.perform(verifying(game, log));
  at(name, () => requireMatch(mismatch));
  return game;
}
