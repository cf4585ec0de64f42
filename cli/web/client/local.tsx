// Games that run wholly in the page, with no server to store or rank them.

import { builtInBots } from "../../../games/core/bot.ts";
import type { Frame } from "../../../games/core/frame.ts";
import type { Game } from "../../../games/core/game.ts";
import { presetOptions } from "../../../games/core/options.ts";
import { BotDriver } from "../../../replays/play/bot.ts";
import { Forfeit } from "../../../replays/play/driver.ts";
import { playLive } from "../../../replays/play/live.ts";
import {
  branchAgainstBots,
  defaultOpponent,
  seatsAgainstBots,
} from "../../../replays/play/opponent.ts";
import type { Playback } from "../../../replays/play/playback.ts";
import { playSeated } from "../../../replays/play/seated.ts";
import { endOf, frameOf } from "../../../replays/screen/picture.ts";
import { evenIfCrashed } from "../../../replays/session/crash.ts";
import { SessionEngine } from "../../../replays/session/engine.ts";
import { freshSeed } from "../../../replays/session/header.ts";
import { hasCrashed, isDecided, RESIGNED } from "../../../replays/session/log.ts";
import type { PageDisplay } from "./display.tsx";
import { Download, EndPanel } from "./end.tsx";
import { showBranchHeading } from "./heading.tsx";
import { keepGame, keptLog, restoreKept } from "./kept-game.ts";
import { ChangedNotice, CrashNotice, offerDownload } from "./local-notices.tsx";
import { LocalNewBest } from "./new-best.tsx";
import { offerResignation } from "./resign.tsx";
import { randomId } from "./socket.ts";
import { openViewer } from "./viewer.tsx";

const GUEST_PLAYER = { origin: "live", player: "guest", city: null } as const;

/** Returns the user's seat in a match against bots, or undefined if the game has no seats. */
function ownSeat({ log }: SessionEngine): number | undefined {
  return log.seats?.findIndex(({ origin }) => origin === "live");
}

/** Lets the user play `session`. The game's default opponent plays any other seats. */
export async function playInPage(display: PageDisplay, session: SessionEngine): Promise<void> {
  const { game, log: { seats } } = session;
  const own = ownSeat(session);
  let wasNarrow = display.narrow;
  const frame = (seat?: number): Frame => frameOf(session, wasNarrow = display.narrow, seat);
  // The last frame is rendered by the caller, in a layout that is not known here.
  display.refit = (shown) =>
    hasCrashed(session.log) || (wasNarrow === display.narrow && !isDecided(session.log))
      ? shown
      : frameOf(session, display.narrow, own);
  display.targets = () => session.targets(own);
  if (!seats) return void await playLive(display, session, { waitsForKey: true, frame });
  const bot = new BotDriver(session, builtInBots(game).get(defaultOpponent(game))!);
  const drivers = seats.map((_, seat) => seat === own ? undefined : bot);
  const resignation = new AbortController();
  const resign = (): boolean => {
    resignation.abort();
    return true;
  };
  const withdraw = offerResignation(resign);
  await playSeated(display, session, drivers, { frame, signal: resignation.signal })
    .catch((error) => error instanceof Forfeit || Promise.reject(error))
    .finally(withdraw);
  if (resignation.signal.aborted) session.forfeit(RESIGNED, own);
}

/** Goes on with the game that the browser has kept, unless the address asks for another. */
export async function playLocal(display: PageDisplay, game: Game, scores: string): Promise<void> {
  const query = new URLSearchParams(location.search);
  const options = presetOptions(game, query.get("preset") ?? undefined);
  const kept = query.has("new") ? undefined : keptLog(game);
  if (query.has("new")) {
    // A reload must go on with the new game, and not start yet another.
    query.delete("new");
    history.replaceState(null, "", location.pathname + `?${query}`.replace(/\?$/, ""));
  }
  const isWanted = kept && (!query.has("preset") ||
    JSON.stringify(kept.options) === JSON.stringify(game.options(options ?? {})));
  if (isWanted) {
    if (hasCrashed(kept)) return display.halt(<CrashNotice log={kept} wayOn={newGameLink()} />);
    const restored = restoreKept(game, kept);
    if (restored?.log.parent) showBranchHeading(game, restored.log);
    if (restored) return await playToEnd(display, restored, scores);
    if (kept.steps > 0) return display.halt(<ChangedNotice log={kept} wayOn={newGameLink()} />);
  }
  // A seed passed in counts as chosen, not fresh, so the recording is unranked if it is imported.
  const header = {
    ...GUEST_PLAYER,
    id: randomId(),
    seed: freshSeed(),
    options,
    seats: seatsAgainstBots(game, GUEST_PLAYER),
  };
  await playToEnd(display, evenIfCrashed(() => new SessionEngine(game, header)), scores);
}

function newGameLink(): string {
  const query = new URLSearchParams(location.search);
  query.set("new", "1");
  return `?${query}`;
}

/** Lets the user play on from the viewer's step, in the seat whose side it shows. */
export function takeOver(display: PageDisplay, viewer: Playback, scores?: string): Promise<void> {
  const { cursor: { game, log, step }, seat } = viewer;
  const session = branchAgainstBots(game, log, step, GUEST_PLAYER, seat, randomId());
  showBranchHeading(game, session.log);
  return playToEnd(display, session, scores);
}

/**
 * Plays `session` while it can be downloaded. A play page keeps it, and a replay's page does not.
 */
async function playKept(
  display: PageDisplay,
  session: SessionEngine,
  isPlayPage: boolean,
): Promise<void> {
  const { log } = session;
  offerDownload(log);
  const stopKeeping = isPlayPage && keepGame(log, (isKept) => offerDownload(log, isKept));
  try {
    if (!hasCrashed(log)) await playInPage(display, session);
    // The last frame may crash too.
    frameOf(session, display.narrow, ownSeat(session));
  } catch (error) {
    if (!hasCrashed(log)) throw error;
  } finally {
    offerDownload();
    if (stopKeeping) stopKeeping();
  }
}

/** `scores` is the address of the game's leaderboard, which only a play page has. */
async function playToEnd(
  display: PageDisplay,
  session: SessionEngine,
  scores?: string,
): Promise<void> {
  const { game, log } = session;
  await playKept(display, session, !!scores);
  if (hasCrashed(log)) {
    return display.halt(<CrashNotice log={log} wayOn={scores && newGameLink()} />);
  }
  await new Promise<void>((watch) =>
    display.showFrame(
      frameOf(session, display.narrow, ownSeat(session)),
      <EndPanel
        end={endOf(session)!}
        note={
          <>
            <LocalNewBest session={session} />{" "}
            Not ranked: played in this page alone. It is kept only if you download it.
          </>
        }
      >
        <button type="button" class="button primary" onClick={() => location.reload()}>
          {scores ? "Play again" : "Back to the replay"}
        </button>
        <button type="button" class="button" onClick={() => watch()}>Watch</button>
        <Download log={log} />
        {scores && <a class="button" href={scores}>Leaderboard</a>}
      </EndPanel>,
    )
  );
  const features = { canTakeOver: true, canDownload: true, sealed: false, canLink: false };
  const start = { step: 0, seat: ownSeat(session) };
  const viewer = openViewer(display, { game, log, features }, start);
  await viewer.run();
  await takeOver(display, viewer, scores);
}
