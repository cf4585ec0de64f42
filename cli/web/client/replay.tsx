// A session's page. It unpacks the replay, opens the viewer, and follows a live session's steps.

import { type Game, gameWithRules } from "../../../games/core/game.ts";
import { gameFromFrames, unpackFrames } from "../../../replays/screen/rendered-frames.ts";
import { restore } from "../../../replays/session/restore.ts";
import type { PageData } from "../protocol.ts";
import type { ReplayData, SpectatorUpdate } from "../replay-protocol.ts";
import type { PageDisplay } from "./display.tsx";
import { takeOver } from "./local.tsx";
import { keepOpen } from "./socket.ts";
import { openViewer } from "./viewer.tsx";

function unpack(packed: string): Promise<ReplayData> {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(json).json();
}

export async function showReplay(
  display: PageDisplay,
  latest: Game | undefined,
  { replay, play, live }: PageData & { kind: "replay" },
): Promise<void> {
  const { log: received, rendered, sealed } = await unpack(replay);
  const renderedSteps = rendered ? unpackFrames(rendered) : [];
  const game = rendered
    ? gameFromFrames(received, renderedSteps)
    : gameWithRules(latest!, received.rules);
  // Playing the inputs once recomputes the draws and checkpoints that were left out.
  const restored = rendered ? undefined : restore(game, received);
  const log = restored?.log ?? received;
  if (log.score !== received.score) {
    throw new Error("in this browser the game comes out differently");
  }

  const linkedStep = (): number | undefined => {
    const step = /^#step=(\d+)$/.exec(location.hash)?.[1];
    return step === undefined ? undefined : Number(step);
  };
  const features = {
    canTakeOver: !sealed && !!(play || restored),
    canDownload: !(rendered && live) && !sealed,
    sealed,
    canLink: true,
  };
  const start = {
    step: linkedStep() ?? (live ? log.steps : 0),
    playing: linkedStep() === undefined,
  };
  const viewer = openViewer(display, game, log, features, start);
  addEventListener("hashchange", () => {
    display.press("away");
    display.emit({ name: "seek", step: linkedStep() ?? 0 });
  });

  if (live) {
    const close = keepOpen(() => ({ session: received.id, after: String(received.steps) }), {
      message({ inputs, rendered, over, ...result }: SpectatorUpdate): void {
        const oldEnd = received.steps;
        received.inputs.push(...inputs);
        if (rendered) renderedSteps.push(...unpackFrames(rendered));
        Object.assign(received, result);
        if (restored) restore(game, received, restored);
        viewer.follow(oldEnd);
        if (!over) return;
        close();
        display.notify(
          <>
            {over}. <a href={location.pathname}>Watch it from the start</a>
          </>,
        );
      },
      dropped: (why) => display.notify(why),
      opened: () => display.notify(),
    });
  }
  while (await viewer.run() && !features.canTakeOver);
  const { step } = viewer.cursor;
  if (play) location.href = `${play}?from=${log.id}&step=${step}`;
  else await takeOver(display, game, log, step);
}
