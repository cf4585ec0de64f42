// A session's page: unpacks its replay, plays it, and follows it while it is being played.

import { type Game, underRules } from "../../../games/core/game.ts";
import { gameFromFrames, unpackFrames } from "../../../replays/screen/rendered-frames.ts";
import { restore } from "../../../replays/session/restore.ts";
import type { PageData, ReplayData, SpectatorUpdate } from "../protocol.ts";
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
  const { log: given, rendered, sealed } = await unpack(replay);
  const shots = rendered ? unpackFrames(rendered) : [];
  const game = rendered ? gameFromFrames(given, shots) : underRules(latest!, given.rules);
  // Playing the inputs once makes the draws and checkpoints that were left out.
  const whole = rendered ? undefined : restore(game, given), log = whole?.log ?? given;
  if (log.score !== given.score) throw new Error("in this browser the game comes out differently");

  const linked = (): number | undefined => {
    const step = /^#step=(\d+)$/.exec(location.hash)?.[1];
    return step === undefined ? undefined : Number(step);
  };
  const features = {
    takesOver: !sealed && !!(play || whole),
    downloads: !(rendered && live) && !sealed,
    sealed,
    links: true,
  };
  const start = { step: linked() ?? (live ? log.steps : 0), playing: linked() === undefined };
  const player = openViewer(display, game, log, features, start);
  addEventListener("hashchange", () => {
    display.press("away");
    display.emit({ name: "seek", step: linked() ?? 0 });
  });

  if (live) {
    const close = keepOpen(() => ({ session: given.id, after: String(given.steps) }), {
      message({ inputs, rendered, over, ...result }: SpectatorUpdate): void {
        const oldEnd = given.steps;
        given.inputs.push(...inputs);
        if (rendered) shots.push(...unpackFrames(rendered));
        Object.assign(given, result);
        if (whole) restore(game, given, whole);
        player.follow(oldEnd);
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
  while (await player.run() && !features.takesOver);
  const { step } = player.cursor;
  if (play) location.href = `${play}?from=${log.id}&step=${step}`;
  else await takeOver(display, game, log, step);
}
