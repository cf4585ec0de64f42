// A session's page. It unpacks the replay, opens the viewer, and follows a live session's steps.

import { type Game, gameWithRules, titleOf } from "../../../games/core/game.ts";
import type { Playback } from "../../../replays/play/playback.ts";
import {
  addAsks,
  addFrames,
  gameFromFrames,
  type ShownStep,
} from "../../../replays/screen/rendered-frames.ts";
import type { Log } from "../../../replays/session/log.ts";
import { restore } from "../../../replays/session/restore.ts";
import type { ReplayData, ReplayPageData, SpectatorUpdate } from "../replay-protocol.ts";
import type { PageDisplay } from "./display.tsx";
import { frameLoader } from "./frame-loader.ts";
import { takeOver } from "./local.tsx";
import { keepOpen } from "./socket.ts";
import { Versus } from "./versus.tsx";
import { openViewer, type ViewerFeatures } from "./viewer.tsx";

function unpack(packed: string): Promise<ReplayData> {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(json).json();
}

/** A session that is ready for the viewer. */
interface Replay {
  game: Game;
  log: Log;
  features: ViewerFeatures;
  /** Adds a live session's new steps to `log`. */
  extend(update: SpectatorUpdate): void;
}

async function loadReplay(
  display: PageDisplay,
  latest: Game | undefined,
  { replay, play, live }: ReplayPageData,
): Promise<Replay> {
  const data = await unpack(replay);
  const { log: received, rendered, sealed, mismatch, isUnstarted } = data;
  const shownSteps: ShownStep[] = [];
  function addSteps(added: Pick<ReplayData, "asks" | "rendered">): void {
    addAsks(shownSteps, added.asks ?? []);
    if (rendered && added.rendered) addFrames(shownSteps, added.rendered);
  }
  addSteps(data);
  const game = rendered
    ? gameFromFrames(received, shownSteps, frameLoader(display, shownSteps))
    : gameWithRules(latest!, received.rules);
  // Playing the inputs once recomputes the draws and checkpoints that were left out.
  const restored = rendered ? undefined : restore(game, received);
  const log = restored?.log ?? received;
  if (log.score !== received.score) {
    throw new Error("in this browser the game comes out differently");
  }
  const features = {
    canTakeOver: !sealed && !mismatch && !isUnstarted && !!(play || restored),
    // The steps before a difference would pass for a whole session that verifies.
    canDownload: !(rendered && live) && !sealed && !mismatch,
    sealed,
    canLink: true,
    mismatch,
  };
  function extend(update: SpectatorUpdate): void {
    const { inputs, steps, ending, score } = update;
    for (const row of inputs) received.inputs.push(row);
    if (update.notes && !sealed) received.notes = [...received.notes ?? [], ...update.notes];
    addSteps(update);
    Object.assign(received, { steps, ending, score });
    if (restored) restore(game, received, restored);
  }
  return { game, log, features, extend };
}

/** Fetches this page again, and returns its data. */
async function fetchPageData(): Promise<ReplayPageData> {
  const html = await (await fetch(location.pathname)).text();
  const page = new DOMParser().parseFromString(html, "text/html");
  return JSON.parse(page.getElementById("data")!.textContent);
}

function linkedStep(): number | undefined {
  const step = /^#step=(\d+)$/.exec(location.hash)?.[1];
  return step === undefined ? undefined : Number(step);
}

function showResult(text: string): void {
  const result = document.getElementById("result");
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
  let isFirst = true;
  const close = keepOpen(() => ({ session: log.id, after: String(log.steps) }), {
    message(update: SpectatorUpdate): void {
      const { match, status, over } = update;
      const oldEnd = log.steps;
      extend(update);
      // The page of a long game may come with its latest steps missing.
      const wasBehind = isFirst && log.steps > oldEnd + 1;
      isFirst = false;
      // The picture must not lag behind the turn and the clock that are shown above it.
      if ((match || over || wasBehind) && viewer.cursor.step === oldEnd) {
        viewer.cursor.seek(log.steps);
      }
      viewer.follow(oldEnd);
      const endsAt = match?.leftMs === undefined ? undefined : performance.now() + match.leftMs;
      display.showHeading(match && <Versus state={match} endsAt={endsAt} />);
      showResult(over ?? status!);
      if (!over) return;
      close();
      onOver();
    },
    dropped(why): void {
      display.showHeading(undefined);
      display.notify(why);
    },
    opened: () => display.notify(),
  });
}

export async function showReplay(
  display: PageDisplay,
  latest: Game | undefined,
  data: ReplayPageData,
): Promise<void> {
  let replay = await loadReplay(display, latest, data);
  const { mismatch } = replay.features;
  const isLive = data.live && !mismatch;
  if (mismatch) showResult(`${document.getElementById("result")!.textContent} (does not verify)`);
  let isPlaying = false;
  function open(step: number, playing: boolean): Playback {
    const viewer = openViewer(display, replay.game, replay.log, replay.features, { step, playing });
    const controls = display.replayControls;
    display.replayControls = (scene) => {
      isPlaying = scene.position.state === "playing";
      return controls(scene);
    };
    return viewer;
  }
  let viewer = open(linkedStep() ?? (isLive ? replay.log.steps : 0), linkedStep() === undefined);
  addEventListener("hashchange", () => {
    display.press("away");
    display.emit({ name: "seek", step: linkedStep() ?? 0 });
  });

  /** The session with all that was withheld while it was being played. */
  let finished: Replay | undefined;
  async function loadFinished(): Promise<void> {
    try {
      finished = await loadReplay(display, latest, await fetchPageData());
      display.emit({ name: "quit" });
    } catch {
      display.notify(<a href={location.pathname}>Load the whole replay</a>);
    }
  }
  if (isLive) follow(display, replay, viewer, loadFinished);

  while (!await viewer.run() || !replay.features.canTakeOver) {
    if (!finished) continue;
    const { cursor, speed } = viewer;
    [replay, finished] = [finished, undefined];
    viewer = open(cursor.step, isPlaying);
    viewer.speed = speed;
  }
  const { game, log } = replay;
  const { step } = viewer.cursor;
  if (data.play) return void (location.href = `${data.play}?from=${log.id}&step=${step}`);
  const heading = `${titleOf(game)}, taken over at step ${step}`;
  document.title = document.querySelector("h1")!.textContent = heading;
  document.querySelector(".facts")!.remove();
  await takeOver(display, game, log, step);
}
