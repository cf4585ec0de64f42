import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { WaitStatus } from "../match-protocol.ts";

/** After waiting this long, the player is offered a match against the bot. */
const OFFER_BOT_AFTER_MS = 8000;

/** What a player sees until the other seats are filled. */
export function Waiting(
  { missing, alone, query }: WaitStatus & { query: URLSearchParams },
): JSX.Element {
  const [offersBot, setOffersBot] = useState(false);
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setOffersBot(true), OFFER_BOT_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  const whom = missing === 1 ? "one more player" : `${missing} more players`;
  const preset = query.get("preset");
  return (
    <div class="empty waiting">
      <p class="big" role="status">
        {query.has("rematch") ? "You have offered a rematch." : `Waiting for ${whom}.`}
      </p>
      {query.has("invite") && (
        <>
          <label for="invitation">Send this link, and keep this page open.</label>
          <div class="entry">
            <input
              id="invitation"
              readOnly
              value={location.href}
              onFocus={(event) => event.currentTarget.select()}
            />
            {/* The clipboard API exists only over HTTPS and on localhost. */}
            {navigator.clipboard && (
              <button
                type="button"
                class="button primary"
                onClick={() =>
                  navigator.clipboard.writeText(location.href).then(() => setCopied(true))}
              >
                {copied ? "Copied" : "Copy"}
              </button>
            )}
          </div>
          {/^(127\.|localhost$|\[::1\]$)/.test(location.hostname) && (
            <p class="hint">
              It works only on this machine. For a friend elsewhere, open the lobby at the address
              that the server shares.
            </p>
          )}
        </>
      )}
      {query.has("join") && alone && <p>That seat has been taken, so you are next in line.</p>}
      {offersBot && <p>No one has come yet.</p>}
      <div class="actions">
        {offersBot && (
          <a
            class="button primary"
            href={`?${new URLSearchParams({ with: "bot", ...preset && { preset } })}`}
          >
            Play the bot
          </a>
        )}
        <a class="button" href="../lobby">Back to the lobby</a>
      </div>
    </div>
  );
}
