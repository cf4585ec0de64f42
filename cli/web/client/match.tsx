// One seat of a match that the server runs, from waiting for the others to the offer of a rematch.

import { Person } from "../../../replays/play/person.ts";
import { Ticker } from "../../../replays/play/ticker.ts";
import { seatNames } from "../../../replays/session/seats.ts";
import { type Answers, CLOSED, type MatchMessage, type MatchState } from "../protocol.ts";
import type { PageDisplay } from "./display.tsx";
import { EndPanel, RankNote } from "./end.tsx";
import { keepOpen, randomId } from "./socket.ts";
import { Versus } from "./versus.tsx";
import { Waiting } from "./waiting.tsx";

export function playMatch(display: PageDisplay): void {
  const query = new URLSearchParams(location.search), tab = randomId(), { title } = document;
  if (query.get("with") === "friend") {
    query.delete("with");
    query.set("invite", randomId());
    history.replaceState(null, "", `?${query}`);
  }
  let state: MatchState | undefined, socket: WebSocket | undefined;
  /** An answer that the server has yet to take or refuse. */
  let sending: Answers | undefined;
  const person = new Person(new Ticker(display, () => state!.picture!.frame, false));
  display.targets = () => state!.picture!.targets;

  async function answer({ steps, picture, refused }: MatchState): Promise<void> {
    if (refused) person.refused({ refused });
    const reply = await person.reply(picture!.ask!);
    if (!reply) return;
    const inputs: Answers["inputs"] = [[steps + 1, reply.typed, reply.ms ?? null]];
    sending = { from: steps, to: steps + 1, inputs, narrow: display.narrow };
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(sending));
  }

  function show(next: MatchState, isGreeting: boolean): void {
    const { id, steps, seat, seats, turn, leftMs, picture, end, refused, rematch } = next;
    const sameTurn = state?.steps === steps && !refused && !end;
    if (!state) history.replaceState(null, "", `?session=${id}`);
    state = next;
    document.title = turn === seat ? `Your turn · ${title}` : title;
    const endsAt = leftMs === undefined ? undefined : performance.now() + leftMs;
    display.showHeading(<Versus state={next} endsAt={endsAt} />);
    if (sameTurn) return void (isGreeting && sending && socket!.send(JSON.stringify(sending)));
    sending = undefined;
    if (picture!.ask) return void answer(next);
    display.showOver(
      picture!.frame,
      end
        ? (
          <EndPanel end={end} note={<RankNote id={id} />}>
            <a class="button primary" href={`?rematch=${id}`}>
              {rematch ? "Accept the rematch" : "Rematch"}
            </a>
            <a class="button" href={`../sessions/${id}`}>Watch</a>
            <a class="button" href="../lobby">Lobby</a>
          </EndPanel>
        )
        : (
          <p class="hint">
            Waiting for <bdi>{seatNames(seats)[turn!]}</bdi>…
          </p>
        ),
      end !== undefined,
    );
  }

  keepOpen<MatchMessage>(() => ({
    ...state ? { again: "1", session: state.id } : Object.fromEntries(query),
    ...display.narrow && { narrow: "1" },
    tab,
  }), {
    message(message, from): void {
      const isGreeting = from !== socket;
      socket = from;
      if ("missing" in message) display.showHeading(<Waiting {...message} query={query} />);
      else if ("taken" in message) {
        display.showHeading(
          <div class="empty">
            <p class="big">Every seat of this match is taken.</p>
            <p>
              If one is yours, <a href="../login?then=lobby">log in</a> to go on.
            </p>
            <div class="actions">
              <a class="button primary" href={`../sessions/${message.taken}`}>Watch it</a>
              <a class="button" href="../lobby">Lobby</a>
            </div>
          </div>,
        );
      } else show(message, isGreeting);
    },
    opened: () => display.notify(),
    dropped(why, code): void {
      if (!code) return display.notify(why);
      const way = code === CLOSED.elsewhere
        ? <a href={location.search}>Play it here</a>
        : <a href="../lobby">Back to the lobby</a>;
      display.showHeading(null);
      display.halt(<>{why} {way}</>);
    },
  });
}
