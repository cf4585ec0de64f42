// Unpacks the session that a replay's page was given.

import { type Game, gameWithRules } from "../../../games/core/game.ts";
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
import type { ViewerFeatures } from "./viewer.tsx";

function unpack(packed: string): Promise<ReplayData> {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(json).json();
}

/** A session that is ready for the viewer. */
export interface Replay {
  game: Game;
  log: Log;
  features: ViewerFeatures;
  /** Adds a live session's new steps to `log`. */
  extend(update: SpectatorUpdate): void;
}

export async function loadReplay(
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
export async function fetchPageData(): Promise<ReplayPageData> {
  const html = await (await fetch(location.pathname)).text();
  const page = new DOMParser().parseFromString(html, "text/html");
  return JSON.parse(page.getElementById("data")!.textContent);
}
