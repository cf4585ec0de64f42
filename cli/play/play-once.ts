import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { GameError, StorageError } from "../../replays/session/errors.ts";
import type { Script } from "../../replays/formats/script.ts";
import { isDecided, type Log } from "../../replays/session/log.ts";
import { type Driver, Forfeit } from "../../replays/play/driver.ts";
import { playLive } from "../../replays/play/live.ts";
import { playOn } from "../../replays/play/loop.ts";
import { ScriptDriver, ScriptError } from "../../replays/play/script.ts";
import { openSide, playSeated } from "../../replays/play/seated.ts";
import { seatsDiffer } from "../../replays/screen/picture.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import type { SessionLock } from "../../replays/store/sessions/locks.ts";
import { commandLine } from "../process/command-line.ts";
import type { Flags } from "../flags/parsers.ts";
import { interrupted } from "../process/interrupt.ts";
import { openDatabase } from "../lookup/sessions.ts";
import { complain, keepColoursOf, note } from "../process/output.ts";
import { isDumb } from "../terminal/abilities.ts";
import { TerminalDisplay } from "../terminal/display.ts";
import { hasTerminal, requireRedrawing, Screen } from "../terminal/screen.ts";
import { dropIfUnplayed, recording } from "./record.ts";
import { type Lineup, scriptsOf, STDIN } from "./setup.ts";

export interface Extras {
  /** Draws the game, where there is more to show than its own frame. */
  frame?: () => Frame;
  /** A sentence to follow the score. */
  remark?: string;
  /** Warnings from the set-up. */
  warnings?: string[];
  /** What holds the session, if it is stored already. */
  lock?: SessionLock;
  /** The game under today's rules, where the session may have earlier ones. */
  latest?: Game;
  /** The flight that is raced. */
  ghost?: Log;
}

/** A game that a person has played to its end, and what the end screen says of it. */
export interface Ended extends Pick<Extras, "latest" | "ghost"> {
  session: SessionEngine;
  frame: Frame;
  /** The seat whose side the frame shows. */
  side?: number;
  lines: string[];
}

/** Plays a session, and then lets a person at a terminal go on from its end screen. */
export async function playWithEndScreen(
  session: SessionEngine,
  flags: Flags,
  lineup: Lineup,
  extras?: Extras,
): Promise<void> {
  const ended = await playOnce(session, flags, lineup, extras);
  if (ended) await (await import("./end-screen.ts")).showEnds(ended, flags, lineup);
}

/**
 * Plays a session on the screen or without one, records it, and reports how it went. Returns its
 * end if there is someone to show an end screen to.
 */
export async function playOnce(
  session: SessionEngine,
  flags: Flags,
  lineup: Lineup,
  { frame, remark, warnings: early = [], lock, latest, ghost }: Extras = {},
): Promise<Ended | undefined> {
  const players = lineup.each ?? [lineup];
  const people = players.filter(({ script, bot }) => !script && !bot).length;
  const onScreen = !flags.headless && hasTerminal() && flags.script !== "-";
  keepColoursOf(session.log.options);
  const hides = people > 1 && seatsDiffer(session);
  if (onScreen && (people === 0 || hides || session.ask.kind === "tick")) requireRedrawing();
  const { maxSteps } = flags;
  // On screen, warnings wait for the end, where the last frame cannot push them out of sight.
  const warnings: string[] = [];
  const warn = (text: string): void => onScreen ? void warnings.push(text) : note(text);
  [...lineup.warnings ?? [], ...early].forEach(warn);

  using own = lock || flags.record === false ? undefined : await openDatabase(flags, "write");
  const db = lock?.db ?? own;
  await using bots = new AsyncDisposableStack();
  const scripts = new Map(
    scriptsOf(lineup).map((script) => [script, new ScriptDriver(session, script, warn)]),
  );
  const drivers: (Driver | undefined)[] = [];
  for (const { script, bot: spec } of players) {
    if (!spec) {
      drivers.push(script && scripts.get(script));
      continue;
    }
    const { openBot } = await import("../../bench/bots/spec.ts");
    const { BotDriver } = await import("../../replays/play/bot.ts");
    const print = onScreen ? undefined : (text: string): void => note(...text.split("\n"));
    const { bot } = bots.use(openBot(session.game, spec, flags.timeout, print));
    drivers.push(new BotDriver(session, bot, flags.reaction));
  }

  let failure: unknown;
  await recording(db, session, async (atPrompt) => {
    const [driver] = drivers;
    if (!onScreen) {
      return playOn(session, lineup.each ? drivers as Driver[] : driver!, {
        maxSteps,
        signal: interrupted,
      });
    }
    using screen = new Screen();
    const display = new TerminalDisplay(screen, session);
    if (lineup.each) {
      return await playSeated(display, session, drivers, {
        maxSteps,
        atPrompt,
        paced: !screen.plain,
      });
    }
    const waits = lock !== undefined;
    return await playLive(display, session, { frame, maxSteps, driver, atPrompt, waits });
  }, lock).catch((error) => failure = error);

  const byHand = onScreen && people > 0 && scripts.size === 0 && !flags.bot && !flags.json;
  const side = lineup.each && openSide(drivers), lines: string[] = [];
  if (byHand && own && !failure && dropIfUnplayed(own, session.log)) {
    note("Left before the first move, so there is nothing to keep.");
  } else if (!(failure instanceof ScriptError)) {
    // The game starts sooner for not having waited for this module.
    const { reportResult, reportStored } = await import("./report.ts");
    const unsaved = failure instanceof StorageError;
    // A game that threw may be in no state to be drawn, and would throw again if continued.
    if (!failure || unsaved || (failure instanceof Forfeit && lineup.each)) {
      const recorded = db !== undefined;
      lines.push(...reportResult(session, flags, { frame: frame?.(), side, remark, recorded }));
    }
    if (db && !unsaved && !flags.json) {
      lines.push(...reportStored(db, session, flags, !(failure instanceof GameError)));
    }
  }
  for (const warning of warnings) note(warning);
  if (failure) throw failure;
  for (const script of interrupted.aborted ? [] : scripts.keys()) {
    const seat = players.findIndex((player) => player.script === script);
    await closeScript(script, session, session.log.scores?.[seat] ?? session.score, flags);
  }
  if (!byHand || !Deno.stdout.isTerminal() || isDumb()) return;
  if (!isDecided(session.log)) return;
  lines.push(...warnings);
  return { session, frame: frame?.() ?? session.frame(side), side, lines, latest, ghost };
}

/** With seats, `score` is that of the first seat that the script has played. */
async function closeScript(
  script: Script,
  session: SessionEngine,
  score: number,
  flags: Flags,
): Promise<void> {
  const { log } = session;
  const unused = await script.finish();
  if (unused && session.outcome) {
    note(`${script.name}:${unused.line}: the game was over, so the rest was not played.`);
  }
  for (const { line, field, value } of script.expectations) {
    const found = field === "score" ? score : log[field] ?? "unfinished";
    if (String(found).toLowerCase() === String(value).toLowerCase()) continue;
    complain(`${script.name}:${line}: expected ${field} ${value}, found ${found}`);
    Deno.exitCode = 1;
  }
  if (script.name === STDIN && !flags.script && !flags.json && !flags.headless) {
    note(
      "There is no terminal, so standard input was read as a script, one answer a line.",
      `To play by hand, run this in a terminal: ${commandLine(...Deno.args)}`,
    );
  }
}
