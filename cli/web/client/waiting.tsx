import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Wait } from "../protocol.ts";

/** A quick match that has found no one in this time offers a bot. */
const PATIENCE_MS = 8000;

/** What a player sees until the other seats are filled. */
export function Waiting(
  { missing, alone, query }: Wait & { query: URLSearchParams },
): JSX.Element {
  const [late, setLate] = useState(false), [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLate(true), PATIENCE_MS);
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
            {/* Only a page that came by HTTPS, or from this machine, has a clipboard. */}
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
      {late && <p>No one has come yet.</p>}
      <div class="actions">
        {late && (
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
