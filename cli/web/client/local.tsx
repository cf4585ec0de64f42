// Games that run wholly in the page, with no server to store or rank them.

import { endingWords, type Game } from "../../../games/game.ts";
import { branch } from "../../../replays/cursor.ts";
import { freshSeed } from "../../../replays/header.ts";
import type { Log } from "../../../replays/log.ts";
import { frameOf } from "../../../replays/picture.ts";
import { playLive } from "../../../replays/play/live.ts";
import { Session } from "../../../replays/session.ts";
import type { End } from "../protocol.ts";
import type { PageDisplay } from "./display.tsx";
import { Download, EndPanel } from "./end.tsx";
import { randomId } from "./link.ts";
import { openPlayer } from "./player.tsx";

const WHO = { origin: "live", player: "guest" } as const;

/** Lets the person at the display play `session`, and returns its end if it has one. */
export async function playInPage(display: PageDisplay, session: Session): Promise<End | undefined> {
  const { game } = session;
  display.targets = () => game.targets?.(session.view()) ?? [];
  await playLive(display, session, { waits: true, frame: () => frameOf(session, display.narrow) });
  const { outcome } = session;
  return outcome && { ...outcome, words: endingWords(game, outcome.ending) };
}

export function playAlone(display: PageDisplay, game: Game, scores: string): Promise<void> {
  const preset = new URLSearchParams(location.search).get("preset");
  const options = Object.entries(game.presets ?? {}).find(([name]) => name === (preset ?? name))
    ?.[1];
  // A seed that is given counts as chosen, so the recording is unranked wherever it is imported.
  const session = new Session(game, { ...WHO, id: randomId(), seed: freshSeed(), options });
  return playToEnd(display, session, scores);
}

export function takeOver(
  display: PageDisplay,
  game: Game,
  log: Log,
  step: number,
  scores?: string,
): Promise<void> {
  return playToEnd(display, branch(game, log, step, { ...WHO, id: randomId() }), scores);
}

async function playToEnd(display: PageDisplay, session: Session, scores?: string): Promise<void> {
  const end = await playInPage(display, session), { game, log } = session;
  await new Promise<void>((watch) =>
    display.showOver(
      frameOf(session, display.narrow),
      <EndPanel end={{ ...end!, unranked: "played in this page alone" }}>
        <button type="button" class="button primary" onClick={() => location.reload()}>
          {scores ? "Play again" : "Back to the replay"}
        </button>
        <button type="button" class="button" onClick={() => watch()}>Watch</button>
        <Download log={log} />
        {scores && <a class="button" href={scores}>Leaderboard</a>}
      </EndPanel>,
    )
  );
  const powers = { takesOver: true, downloads: true, sealed: false, links: false };
  const player = openPlayer(display, game, log, powers, { step: 0, playing: true });
  await player.run();
  await takeOver(display, game, log, player.cursor.step, scores);
}
