// The page of one seat in a match, from waiting for the others to the offer of a rematch.

import type { JSX } from "preact";
import { seatNames } from "../../../replays/session/seats.ts";
import { FILL_ACTION, type MatchState } from "../match-protocol.ts";
import type { GameMessage } from "../protocol.ts";
import { answerQuestions } from "./connection.ts";
import type { PageDisplay } from "./display.tsx";
import { EndPanel, RankNote } from "./end.tsx";
import { connectPage } from "./page-connection.tsx";
import { Resign } from "./resign.tsx";
import { Versus } from "./versus.tsx";
import { Waiting } from "./waiting.tsx";

export async function playMatch(display: PageDisplay): Promise<void> {
  const query = new URLSearchParams(location.search);
  const { title } = document;

  function show(message: GameMessage): void {
    if ("invite" in message) {
      query.delete("with");
      query.set("invite", message.invite);
      return location.replace(`?${query}`);
    }
    if ("missing" in message) {
      const fill = (): boolean => connection.act(FILL_ACTION);
      return display.showHeading(<Waiting status={message} query={query} fillWithBots={fill} />);
    }
    if ("taken" in message) return display.showHeading(<SeatsTaken id={message.taken} />);
    const state = message as MatchState;
    const { seat, turn, leftMs, canAbort, picture, end } = state;
    document.title = turn === seat ? `Your turn · ${title}` : title;
    const endsAt = leftMs === undefined ? undefined : performance.now() + leftMs;
    display.showHeading(
      <div class="match-heading">
        <Versus state={state} endsAt={endsAt} />
        {/* The key closes a confirmation whose meaning has changed. */}
        {!end && (
          <Resign
            key={String(canAbort)}
            canAbort={canAbort}
            act={(name) => connection.act(name)}
          />
        )}
      </div>,
    );
    // The end panel is redrawn for every message, because an offer of a rematch changes it.
    if (end) {
      display.showFrame(picture!.frame, <MatchEnd {...state} />);
      display.closeScenes();
    }
  }

  const connection = connectPage(display, <a href="../lobby">Back to the lobby</a>, show);
  connection.ended.then(() => document.title = title);
  history.replaceState(null, "", `?session=${(await connection.nextChange()).id}`);
  await answerQuestions(display, connection, (state) => {
    const { picture, seats, turn } = state as MatchState;
    const hint = (
      <p class="hint">
        Waiting for <bdi>{seatNames(seats)[turn!]}</bdi>…
      </p>
    );
    display.showFrame(picture!.frame, hint, false);
  });
}

function MatchEnd({ id, end, rematch }: MatchState): JSX.Element {
  return (
    <EndPanel end={end!} note={<RankNote id={id} />}>
      <a class="button primary" href={`?rematch=${id}`}>
        {rematch ? "Accept the rematch" : "Rematch"}
      </a>
      <a class="button" href={`../sessions/${id}`}>Watch</a>
      <a class="button" href="../lobby">Lobby</a>
    </EndPanel>
  );
}

function SeatsTaken({ id }: { id: string }): JSX.Element {
  const then = `play/${location.pathname.split("/").at(-1)}?session=${id}`;
  return (
    <div class="empty">
      <p class="big">Every seat of this match is taken.</p>
      <p>
        If one is yours, <a href={`../login?${new URLSearchParams({ then })}`}>log in</a> to go on.
      </p>
      <div class="actions">
        <a class="button primary" href={`../sessions/${id}`}>Watch it</a>
        <a class="button" href="../lobby">Lobby</a>
      </div>
    </div>
  );
}
