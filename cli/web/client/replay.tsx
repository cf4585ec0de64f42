// A session's page. It opens the viewer, follows a live session's steps, and starts a take-over.

import type { Game } from "../../../games/core/game.ts";
import type { Playback } from "../../../replays/play/playback.ts";
import { Cursor } from "../../../replays/session/cursor.ts";
import type { ReplayPageData, SpectatorUpdate } from "../replay-protocol.ts";
import type { PageDisplay } from "./display.tsx";
import { fetchPageData, loadReplay, type Replay } from "./load-replay.ts";
import { takeOver } from "./local.tsx";
import { PlaceStore } from "./replay-place.ts";
import { keepOpen } from "./socket.ts";
import { Versus } from "./versus.tsx";
import { openViewer } from "./viewer.tsx";

function showResult(text: string, isLive = false): void {
  const result = document.querySelector(".facts #result");
  result?.classList.toggle("live", isLive);
  // A screen reader would announce the same text again.
  if (result && result.textContent !== text) result.textContent = text;
}

/** Feeds `viewer` a live session's steps, and calls `onOver` after the last. */
function follow(
  display: PageDisplay,
  { log, extend }: Replay,
  viewer: Playback,
  onOver: () => void,
): void {
  const close = keepOpen(() => ({ session: log.id, after: String(log.steps) }), {
    message(update: SpectatorUpdate): void {
      const { match, status, isBeingPlayed = false, over } = update;
      extend(update);
      viewer.update(isBeingPlayed);
      const endsAt = match?.leftMs === undefined ? undefined : performance.now() + match.leftMs;
      display.showHeading(match && <Versus state={match} endsAt={endsAt} />);
      showResult(over ?? status!, isBeingPlayed);
      if (!over) return;
      close();
      onOver();
    },
    dropped(why, code): void {
      display.showHeading(undefined);
      display.notify(why);
      if (!code) return;
      viewer.update(false);
      showResult("No longer followed");
    },
    opened: () => display.notify(),
  });
}

/** Saves the viewer's place whenever it is left, and goes to that of each new link. */
function trackPlace(viewer: Playback, places: PlaceStore): () => void {
  const { clock, display } = viewer;
  function leave(): void {
    const isFollowing = clock.state === "live";
    places.save({ step: clock.cursor.step, seat: clock.seat, isFollowing });
    // The back/forward cache may keep the page as it is now.
    if (!isFollowing) clock.pause();
  }
  addEventListener("pagehide", leave);
  addEventListener("pageshow", () => display.wake());
  addEventListener("hashchange", () => {
    leave();
    const { step = 0, seat } = places.open() ?? {};
    clock.pause();
    clock.seek(step);
    viewer.showSide(seat);
    display.wake();
  });
  return leave;
}

export async function showReplay(
  display: PageDisplay,
  latest: Game | undefined,
  data: ReplayPageData,
): Promise<void> {
  const replay = await loadReplay(display, latest, data);
  const { mismatch } = replay.features;
  const isFollowed = data.live && !mismatch;
  if (mismatch) showResult(`${document.getElementById("result")!.textContent} (does not verify)`);
  const places = new PlaceStore();
  const place = places.open();
  const isAtEnd = place ? place.isFollowing : isFollowed;
  const viewer = openViewer(display, replay, {
    step: isAtEnd ? Infinity : place?.step ?? 0,
    seat: place?.seat,
    playing: !place || !!place.isFollowing,
    live: isFollowed && data.isBeingPlayed,
  });
  const savePlace = trackPlace(viewer, places);

  /** Loads the session again, with all that was withheld while it was being played. */
  async function loadFinished(): Promise<void> {
    try {
      Object.assign(replay, await loadReplay(display, latest, await fetchPageData()));
      const { game, log, features: { sealed, mismatch } } = replay;
      viewer.replace(new Cursor(game, log), { sealed, stop: mismatch });
    } catch {
      display.notify(<a href={location.pathname}>Load the whole replay</a>);
    }
  }
  if (isFollowed) follow(display, replay, viewer, loadFinished);

  // On a server a take-over is another page. The viewer goes on, as Back may return to it.
  while (true) {
    if (!await viewer.run() || !replay.features.canTakeOver) continue;
    if (!data.play) break;
    const { cursor: { step }, seat } = viewer;
    const side = seat === undefined ? "" : `&seat=${seat}`;
    location.assign(`${data.play}?from=${replay.log.id}&step=${step}${side}`);
  }
  savePlace();
  history.pushState(history.state, "");
  addEventListener("popstate", () => location.reload());
  await takeOver(display, viewer);
}
