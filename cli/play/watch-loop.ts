// `play --watch`: plays a game at a terminal, and reloads it whenever its files are saved.

import { WatchRecorder } from "../../bench/watch/recorder.ts";
import { WatchedGame } from "../../bench/watch/watched-game.ts";
import { InputError } from "../../games/core/errors.ts";
import { ink, wrap } from "../../games/core/frame.ts";
import { isLeaveEvent } from "../../replays/play/display.ts";
import { playOn } from "../../replays/play/loop.ts";
import { Person } from "../../replays/play/person.ts";
import { Ticker } from "../../replays/play/ticker.ts";
import { awaitReply, watchReply } from "../../replays/play/watch.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { endOf } from "../../replays/screen/picture.ts";
import { StorageError } from "../../replays/session/errors.ts";
import { shortId } from "../../replays/session/log.ts";
import { openDatabase } from "../lookup/database.ts";
import { sessionCommand } from "../process/command-line.ts";
import { interrupted } from "../process/interrupt.ts";
import { print, printNote } from "../process/output.ts";
import { isDumb } from "../terminal/capabilities.ts";
import { TerminalDisplay } from "../terminal/display.ts";
import { hasTerminal } from "../terminal/screen.ts";
import { WatchScreen } from "../terminal/watch-screen.ts";
import { openDrivers } from "./drivers.ts";
import type { PlayFlags } from "./flags.ts";
import { keepInFile } from "./record.ts";
import { playerName } from "./setup.ts";
import { WatchLoader } from "./watch-loader.ts";

export async function playWatched(path: string, flags: PlayFlags): Promise<void> {
  if (!hasTerminal() || isDumb()) {
    throw new InputError(
      "--watch needs a terminal that can redraw. For a browser, use `reprise serve --watch`",
    );
  }
  using db = flags.record ? await openDatabase(flags, "write") : undefined;
  using recorder = db && new WatchRecorder(db, playerName(flags));
  const watched = new WatchedGame(recorder);
  try {
    using screen = new WatchScreen(() => watched.status);
    using loader = new WatchLoader(
      path,
      flags,
      watched,
      () => screen.events.emit({ name: "save" }),
    );
    screen.showWithLines([], [`Loading ${escapeControls(path)}...`]);
    await loader.load(true);
    // Deno's progress bar erases a row when loading imports a module.
    screen.repaint();
    while (true) {
      await playUntilControl(screen, loader);
      const control = await screen.events.takeControl();
      if (control === undefined) break;
      screen.logged.clear();
      if (control === "save") {
        screen.announceReload();
        await loader.load();
        screen.repaint();
      } else if (control === "new") loader.newGame();
      else watched.move(control);
    }
  } finally {
    if (recorder) await finish(recorder, flags);
  }
}

/** Plays and shows the game until a control is read, or the author leaves. */
async function playUntilControl(screen: WatchScreen, loader: WatchLoader): Promise<void> {
  const { watched } = loader;
  const hold = (lines: () => string[], until?: string): Promise<boolean> =>
    showUntil(screen, () => screen.showWithLines(watched.frame(), lines()), until);
  if (!watched.problem) {
    const session = watched.session!;
    try {
      const paused = `${ink(["bold", "inverse"], " PAUSED ")}  Enter: go on   Ctrl-C: quit`;
      if (watched.isPaused && !await hold(() => [paused], "enter")) return;
      if (!session.outcome) await play(screen, loader);
      const end = endOf(session);
      if (!end) return;
      const score = end.score === undefined ? "" : ` Score: ${end.score}.`;
      const result = ink("bold", escapeControls(`${end.words}.${score}`));
      return void await hold(() => [result, ink("dim", "Waiting for a save.   Ctrl-C: quit")]);
    } catch (error) {
      watched.crashed(error);
    }
  }
  const { message, place } = watched.problem!;
  await hold(() => [
    ...wrap(message, screen.columns).map((line) => ink(["bold", "red"], line)),
    ...place,
    ink("dim", "Waiting for a save. Your answers are kept.   Ctrl-C: quit"),
  ]);
}

/** Calls `show` after each event. Returns true at the key `until`, or false if play must stop. */
async function showUntil(screen: WatchScreen, show: () => void, until?: string): Promise<boolean> {
  while (true) {
    show();
    const event = (await screen.events.next())!;
    if (isLeaveEvent(event) || event.name === until) return event.name === until;
  }
}

/** Asks for answers until the game ends, a control is read, or the author leaves. */
async function play(screen: WatchScreen, { watched, flags, lineup }: WatchLoader): Promise<void> {
  const session = watched.session!;
  await using drivers = await openDrivers({ session, flags, lineup }, { warn: () => {} });
  const { bySeat } = drivers;
  const firstStep = session.steps;
  const hasPeople = bySeat.includes(undefined);
  const display = new TerminalDisplay(screen, session);
  const ticker = new Ticker(display, () => watched.frame(), !hasPeople);
  const person = new Person(ticker);
  if (hasPeople && session.ask.kind === "tick" && !await ticker.waitForKey(session.ask)) return;
  await playOn(session, bySeat.map((driver) => driver ?? person), {
    signal: interrupted,
    beforeAsk({ kind }): void {
      if (kind === "tick") return;
      ticker.restart();
      // The first save writes every step, so the picture does not wait for it.
      if (session.steps > firstStep) watched.recorder?.save();
    },
    watch(reply) {
      const { ask } = session;
      if (!hasPeople) return watchReply(ticker, session, reply);
      return watched.isPerson(ask.seat)
        ? reply
        : awaitReply(ticker, ask, Promise.resolve(reply), "");
    },
  });
}

/** Makes the last save, and says how to get back to the game. */
async function finish(recorder: WatchRecorder, flags: PlayFlags): Promise<void> {
  try {
    const stored = recorder.finish();
    if (!stored) return;
    print(`Replay it: ${sessionCommand(flags, "replay", shortId(stored.id))}`);
    printNote("A game under --watch is not ranked. Add --continue to come back to this one.");
  } catch (error) {
    throw error instanceof StorageError ? await keepInFile(recorder.log!, error) : error;
  }
}
