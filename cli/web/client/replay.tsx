// A session's page: unpacks its reel, plays it, and follows it while it is being played.

import { type Game, underRules } from "../../../games/game.ts";
import { Cursor } from "../../../replays/cursor.ts";
import { develop, filmedGame } from "../../../replays/film.ts";
import { Session } from "../../../replays/session.ts";
import type { PageData, Progress, Reel } from "../protocol.ts";
import type { PageDisplay } from "./display.tsx";
import { keepOpen } from "./link.ts";
import { takeOver } from "./local.tsx";
import { openPlayer } from "./player.tsx";

function unpack(packed: string): Promise<Reel> {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(json).json();
}

export async function showReplay(
  display: PageDisplay,
  latest: Game | undefined,
  { reel, play, live }: PageData & { kind: "replay" },
): Promise<void> {
  const { log: given, film, sealed } = await unpack(reel);
  const shots = film ? develop(film) : [];
  const game = film ? filmedGame(given, shots) : underRules(latest!, given.rules);
  // Playing the inputs once makes the draws and checkpoints that were left out.
  const whole = film ? undefined : new Cursor(game, given, new Session(game, given)).seek(Infinity);
  const log = whole
    ? Object.assign(whole.session.log, { stopped: given.stopped, scores: given.scores })
    : given;
  if (log.score !== given.score) throw new Error("in this browser the game comes out differently");

  const linked = (): number | undefined => {
    const step = /^#step=(\d+)$/.exec(location.hash)?.[1];
    return step === undefined ? undefined : Number(step);
  };
  const powers = {
    takesOver: !sealed && !!(play || whole),
    downloads: !(film && live) && !sealed,
    sealed,
    links: true,
  };
  const start = { step: linked() ?? (live ? log.steps : 0), playing: linked() === undefined };
  const player = openPlayer(display, game, log, powers, start);
  addEventListener("hashchange", () => {
    display.press("away");
    display.emit({ name: "seek", step: linked() ?? 0 });
  });

  if (live) {
    const close = keepOpen(() => ({ session: given.id, after: String(given.steps) }), {
      message({ inputs, film, over, ...result }: Progress): void {
        const oldEnd = given.steps;
        given.inputs.push(...inputs);
        if (film) shots.push(...develop(film));
        Object.assign(given, result);
        whole?.seek(Infinity);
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
  while (await player.run() && !powers.takesOver);
  const { step } = player.cursor;
  if (play) location.href = `${play}?from=${log.id}&step=${step}`;
  else await takeOver(display, game, log, step);
}
