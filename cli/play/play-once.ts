import process from "node:process";
import type { Frame } from "../../games/core/frame.ts";
import { InputError } from "../../games/core/errors.ts";
import type { Script } from "../../replays/formats/script.ts";
import { type Driver, Forfeit } from "../../replays/play/driver.ts";
import { playOn } from "../../replays/play/loop.ts";
import { ScriptError } from "../../replays/play/script.ts";
import { visibleSeat } from "../../replays/play/seated.ts";
import { seatsDiffer } from "../../replays/screen/picture.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import { GameError, StorageError } from "../../replays/session/errors.ts";
import { isDecided } from "../../replays/session/log.ts";
import { openDatabase } from "../lookup/database.ts";
import { commandLine } from "../process/command-line.ts";
import { interrupted } from "../process/interrupt.ts";
import { printError, printNote } from "../process/output.ts";
import { isDumb } from "../terminal/capabilities.ts";
import { frameFor } from "../terminal/frames.ts";
import { hasTerminal, requireRedrawing, Screen } from "../terminal/screen.ts";
import { watchDeadline } from "./deadline.ts";
import { openDrivers, playOnScreen } from "./drivers.ts";
import { useColoursOf } from "./extras.ts";
import type { PlayFlags } from "./flags.ts";
import type { EndedGame, NextGame } from "./loop.ts";
import { dropIfUnplayed, playAndRecord } from "./record.ts";
import { scriptsOf, STDIN } from "./setup.ts";

/**
 * Plays a session, on screen or headless, records it and prints the result. Returns the end
 * screen's content, or undefined unless a person finished the game at a terminal that can show one.
 */
export async function playOnce(next: NextGame): Promise<EndedGame | undefined> {
  const { session, flags, lineup, remark, latest, ghost } = next;
  using lockedDb = next.lock?.db;
  using lock = next.lock;
  const players = lineup.perSeat ?? [lineup];
  const people = players.filter(({ script, bot }) => !script && !bot).length;
  const onScreen = !flags.headless && hasTerminal() && flags.script !== "-";
  await useColoursOf(session);
  if (onScreen && isDumb()) {
    const hidesSeats = people > 1 && seatsDiffer(session);
    if (people === 0 || hidesSeats || session.ask.kind === "tick") requireRedrawing();
  }
  // On screen, warnings are printed at the end, so that the last frame does not scroll them away.
  const warnings: string[] = [];
  const warn = (text: string): void => onScreen ? void warnings.push(text) : printNote(text);
  [...lineup.warnings ?? [], ...next.warnings ?? []].forEach(warn);

  using openedDb = lock || !flags.record ? undefined : await openDatabase(flags, "write");
  const db = lockedDb ?? openedDb;
  const print = onScreen ? undefined : (text: string): void => printNote(...text.split("\n"));
  await using drivers = await openDrivers(next, { warn, print });
  const scripts = scriptsOf(lineup);

  let failure: unknown;
  const side = (): number | undefined => lineup.perSeat && visibleSeat(drivers.bySeat);
  await playAndRecord(db, session, async (atPrompt) => {
    if (onScreen) {
      using screen = new Screen();
      using _deadline = lockedDb && watchDeadline(lockedDb, session.id, screen);
      await playOnScreen(screen, next, drivers, atPrompt);
    } else {
      const bySeat = drivers.bySeat as Driver[];
      const options = { maxSteps: flags.maxSteps, signal: interrupted };
      await playOn(session, lineup.perSeat ? bySeat : bySeat[0], options);
    }
    // The last frame is drawn before the last save, so that a crash in drawing it is stored.
    if (!flags.json) session.frame(side());
  }, lock).catch((error) => failure = error);

  const isInteractive = onScreen && people > 0 && scripts.length === 0 && !flags.bot && !flags.json;
  const lines: string[] = [];
  let isNewBest = false;
  const lastFrame = (): Frame => frameFor(process.stdout, next, side(), { isNewBest });
  if (isInteractive && openedDb && !failure && dropIfUnplayed(openedDb, session.log)) {
    printNote("Left before the first move, so there is nothing to keep.");
  } else if (failure instanceof GameError && !(failure.cause instanceof InputError)) {
    // A game that refuses a setting has no bug to report.
    (await import("./crash.ts")).explainCrash(session.log, flags);
  } else if (!(failure instanceof ScriptError)) {
    // Imported only here, so that the game starts sooner.
    const { reportResult, reportStored } = await import("./report.ts");
    if (db && isInteractive && !failure) {
      const reports = await import("../../replays/reports/new-best.ts");
      isNewBest = reports.isNewBest(db, session.game, session.log);
    }
    const unsaved = failure instanceof StorageError;
    if (!failure || unsaved || (failure instanceof Forfeit && lineup.perSeat)) {
      const recorded = db !== undefined;
      lines.push(...reportResult(session, flags, { frame: lastFrame, remark, recorded }));
    }
    if (db && !unsaved && !flags.json) {
      lines.push(...reportStored(db, session, flags));
    }
  }
  for (const warning of warnings) printNote(warning);
  if (failure) throw failure;
  for (const script of interrupted.aborted ? [] : scripts) {
    const seat = players.findIndex((player) => player.script === script);
    await closeScript(script, session, session.log.scores?.[seat] ?? session.score, flags);
  }
  if (!isInteractive || !Deno.stdout.isTerminal() || isDumb()) return;
  if (!isDecided(session.log)) return;
  lines.push(...warnings);
  // The set-up's warnings have been shown, and do not apply to the next game.
  const nextLineup = { ...lineup, warnings: [] };
  return {
    session,
    flags,
    lineup: nextLineup,
    frame: lastFrame(),
    side: side(),
    lines,
    latest,
    ghost,
  };
}

/**
 * Closes a script, warns of any unused answers, and checks the script's expectations. In a match,
 * `score` is that of the first seat that the script played.
 */
async function closeScript(
  script: Script,
  session: SessionEngine,
  score: number,
  flags: PlayFlags,
): Promise<void> {
  const { log } = session;
  const unused = await script.finish();
  if (unused && session.outcome) {
    printNote(`${script.name}:${unused.line}: the game was over, so the rest was not played.`);
  }
  for (const { line, field, value } of script.expectations) {
    const found = field === "score" ? score : log[field] ?? "unfinished";
    if (String(found).toLowerCase() === String(value).toLowerCase()) continue;
    printError(`${script.name}:${line}: expected ${field} ${value}, found ${found}`);
    Deno.exitCode = 1;
  }
  if (script.name === STDIN && !flags.script && !flags.json && !flags.headless) {
    printNote(
      "There is no terminal, so standard input was read as a script, one answer a line.",
      `To play by hand, run this in a terminal: ${commandLine(...Deno.args)}`,
    );
  }
}
