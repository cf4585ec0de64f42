// The page of a game that the server stores, and either runs or checks.

import type { Frame } from "../../../games/core/frame.ts";
import type { Game } from "../../../games/core/game.ts";
import type { End } from "../../../replays/screen/picture.ts";
import { answerQuestions } from "./connection.ts";
import type { PageDisplay } from "./display.tsx";
import { EndPanel, RankNote } from "./end.tsx";
import { connectPage } from "./page-connection.tsx";
import { playStreamed } from "./streamed.ts";

/** Plays a single-player game on the server. `scores` is the URL of its leaderboard. */
export async function playServed(
  display: PageDisplay,
  game: Game | undefined,
  scores: string,
): Promise<void> {
  const connection = connectPage(display, <a href="?new=1">Start a new game</a>);
  const first = await connection.nextChange();
  const { preset } = first.context;
  const again = `?${new URLSearchParams({ ...preset && { preset }, new: "1" })}`;
  history.replaceState(null, "", `?session=${first.id}`);

  const links = first.context.challenge
    ? (
      <a class="button primary" href={`../challenges/${first.context.challenge}`}>
        Back to the challenge
      </a>
    )
    : (
      <>
        <a class="button primary" href={again}>Play again</a>
        <a class="button" href={`../sessions/${first.id}`}>Watch</a>
        <a class="button" href={scores}>Leaderboard</a>
      </>
    );
  const showEnd = (frame: Frame, end: End, saved: boolean): void =>
    display.showFrame(
      frame,
      <EndPanel key={saved} end={end} note={saved ? <RankNote id={first.id} /> : "Saving…"}>
        {saved && links}
      </EndPanel>,
    );

  if (first.log) await playStreamed(display, connection, game!, showEnd);
  else {
    await answerQuestions(display, connection);
    const { picture, end } = connection.state!;
    if (!end) return;
    showEnd(picture!.frame, end, true);
  }
  connection.close();
}
