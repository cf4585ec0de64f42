import { Argument } from "commander";
import { MODULE } from "../../bench/load-game.ts";
import { InputError } from "../../games/core/errors.ts";
import { writeCast } from "../../replays/formats/cast.ts";
import { writeRecording } from "../../replays/formats/recording.ts";
import { writeScript } from "../../replays/formats/script.ts";
import { writeTransitions } from "../../replays/formats/transitions.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { VerificationError } from "../../replays/session/errors.ts";
import { type Log, shortId } from "../../replays/session/log.ts";
import { differenceText, type Replayable } from "../../replays/session/replayable.ts";
import { notVerified } from "../../replays/session/verify.ts";
import {
  choice,
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { viewedSeat, wholeNumber } from "../flags/parsers.ts";
import { outputFlag, SESSION_ARGUMENT, SESSION_FLAGS, viewedSeatFlag } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { replayablePart } from "../lookup/replayable.ts";
import { loadLog } from "../lookup/sessions.ts";
import { formatOf, writeResult } from "../process/files.ts";
import { printJson, printNote } from "../process/output.ts";

const EXPORT_HINT =
  "export writes one session. For a leaderboard: reprise scores fury --output scores.csv";

const EXTENSIONS = {
  ".jsonl": "recording",
  ".txt": "script",
  ".script": "script",
  ".cast": "cast",
  ".svg": "svg",
  ".html": "html",
  ".htm": "html",
};

const FLAGS = {
  format: choice("--format <format>", "if the file's name does not say", [
    "recording",
    "script",
    "cast",
    "svg",
    "html",
    "transitions",
  ]),
  all: toggle("--all", "the transitions of every stored session").conflicts("seat"),
  player: flag("--player <name>", "with --all, only this player's"),
  ranked: toggle("--ranked", "with --all, only the ranked ones"),
  top: flag("--top <n>", "with --all, only a game's n best", wholeNumber(1)),
  output: outputFlag("write to a .jsonl, .txt, .cast, .svg or .html file"),
  seat: viewedSeatFlag,
  ...SESSION_FLAGS,
  json: toggle("--json", "with --output, print what was written as JSON"),
};
export type ExportFlags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  arguments: [
    new Argument(
      "[session]",
      `${SESSION_ARGUMENT.description}; with --all, only this game's sessions; or a game's module, to save its rules`,
    ),
  ],
  flags: FLAGS,
  hint: EXPORT_HINT,
  run,
});

async function run(flags: ExportFlags, name?: string): Promise<void> {
  if (/^(scores|leaderboard)$/i.test(name ?? "") || /\.csv$/i.test(flags.output ?? "")) {
    throw new InputError(EXPORT_HINT);
  }
  if (flags.all) return (await import("./export-all.ts")).exportAll(flags, name);
  if (name && MODULE.test(name)) {
    return (await import("./export-rules.ts")).exportRules(flags, name);
  }
  if (name === undefined) {
    throw new InputError(`name a session, such as \`last\`, or give --all. ${EXPORT_HINT}`);
  }
  const filter = (["player", "ranked", "top"] as const).find((key) => flags[key] !== undefined);
  if (filter) throw new InputError(`--${filter} chooses among the sessions of --all`);
  const log = await loadLog(flags, name);
  const format = formatOf(flags, EXTENSIONS, "recording");
  if (flags.seat && format !== "cast" && format !== "svg") {
    throw new InputError("--seat chooses the side of a cast or of an SVG image");
  }
  // A recording is a plain copy of the log. It needs no game, so even a session that does not
  // verify can be exported.
  const part = format === "recording" ? undefined : await replayablePart(flags, name, log);
  const mismatch = part?.mismatch;
  if (mismatch && format !== "script") {
    const hint = "Only a recording or a script can be written of it.";
    throw new VerificationError(`${name}: ${notVerified(mismatch)}. ${hint}`);
  }
  const text = part ? await textOf(flags, part, log, format) : writeRecording(log);
  if (mismatch) printNote(escapeControls(`${name}: ${differenceText(mismatch)}`));
  if (!await writeResult(flags, text, true)) return;
  if (flags.json) printJson({ id: log.id, format, output: flags.output, mismatch });
  else printNote(`Wrote session ${shortId(log.id)} to ${flags.output} (${format}).`);
}

async function textOf(
  flags: ExportFlags,
  { game, mismatch }: Replayable,
  log: Log,
  format: string,
): Promise<Iterable<string>> {
  if (format === "script") return writeScript(game, log, mismatch);
  if (format === "transitions") return writeTransitions(game, log);
  if (format === "cast") return writeCast(game, log, viewedSeat(game, flags));
  // A recording from a file may hold the database's secrets too.
  using db = await openDatabase(flags, "read");
  if (format === "svg") {
    return [(await import("./export-svg.ts")).svgOf(db, game, log, viewedSeat(game, flags))];
  }
  const { exportedPage } = await import("../web/pages/exported.tsx");
  return [await exportedPage(db, flags.game, log)];
}
