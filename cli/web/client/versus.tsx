// The heading of a match, with its players and the turn's clock.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { seatNames } from "../../../replays/session/seats.ts";
import type { MatchFields } from "../match-protocol.ts";

/** The clock is highlighted when this many seconds or fewer are left. */
const URGENT_SECONDS = 10;

/**
 * Shows each seat's player, who is offline, whose turn it is, and the time left for the turn. A
 * spectator's `state` has no `seat`. `endsAt` is by `performance.now()`.
 */
export function Versus({ state, endsAt }: { state: MatchFields; endsAt?: number }): JSX.Element {
  const { seats, seat: own, turn } = state;
  return (
    <ul class="versus" aria-label="Players">
      {seatNames(seats).map((name, seat) => (
        <li key={seat} aria-current={seat === turn ? "true" : undefined}>
          <span class="seat">
            <bdi class="name">{name}</bdi>{" "}
            {(seat === own || seats[seat].origin === "bot") && (
              <span class="tag">{seat === own ? "you" : "bot"}</span>
            )}
          </span>
          <span class={state.offline?.includes(seat) ? "turn offline" : "turn"}>
            {statusOf(state, seat)}
            {seat === turn && endsAt !== undefined && <Clock endsAt={endsAt} />}
          </span>
        </li>
      ))}
    </ul>
  );
}

function statusOf({ seat: own, turn, offline }: MatchFields, seat: number): string {
  if (offline?.includes(seat)) return turn === undefined ? "Has left" : "Offline";
  if (seat !== turn) return "";
  return own === undefined ? "To play" : seat === own ? "Your turn" : "Their turn";
}

function Clock({ endsAt }: { endsAt: number }): JSX.Element {
  const [, setNow] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const left = Math.max(0, Math.ceil((endsAt - performance.now()) / 1000));
  return (
    <span role="timer" class={left <= URGENT_SECONDS ? "clock urgent" : "clock"}>
      {Math.floor(left / 60)}:{String(left % 60).padStart(2, "0")}
    </span>
  );
}
