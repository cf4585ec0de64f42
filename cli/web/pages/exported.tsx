// A replay exported as a single HTML file.

import { createHash } from "node:crypto";
import { InputError } from "../../../games/core/errors.ts";
import { type Log, shortId } from "../../../replays/session/log.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { GameRegistry } from "../registry.ts";
import { packReplayData } from "../replay-data.ts";
import { visibilityOf } from "../secrets.ts";
import { html, PageDataScript, STYLE } from "./document.tsx";
import { Replay, sessionTitle } from "./session.tsx";

/**
 * Returns a self-contained HTML file that replays a verified session. Its policy forbids fetching.
 * Throws if the session would give away a secret of `db`.
 */
export async function exportedPage(
  db: Database,
  modules: readonly string[] | undefined,
  log: Log,
): Promise<string> {
  const registry = await GameRegistry.open(modules);
  const entry = registry.find(log.game)!;
  const { game } = entry;
  const visibility = visibilityOf(db, game, log);
  if (visibility.kind === "hidden") {
    throw new InputError(`session ${shortId(log.id)} cannot be a page yet. ${visibility.reason}`);
  }
  const sealed = visibility.kind === "sealed";
  // `<script`, `</script` and `<!--` would end the script element or change how it is parsed. A
  // bundle has them only in strings, comments and regular expressions, where `\x3c` means the same.
  const script = (await registry.script(entry)).replace(/<(?=\/?script|!--)/gi, "\\x3c");
  const hash = (text: string): string =>
    `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = `default-src 'none'; script-src ${hash(script)}; style-src ${
    hash(STYLE)
  }; img-src data:`;
  return html(
    sessionTitle(game, log),
    <>
      <meta http-equiv="Content-Security-Policy" content={policy} />
      {/* deno-lint-ignore react-no-danger */}
      <style dangerouslySetInnerHTML={{ __html: STYLE }} />
    </>,
    <>
      <header class="top">
        <span class="logo">reprise</span>
      </header>
      <main>
        <Replay db={db} game={game} log={log} />
      </main>
      <PageDataScript
        data={{ kind: "replay", replay: packReplayData(entry, log, sealed), live: false }}
      />
      {/* deno-lint-ignore react-no-danger */}
      <script dangerouslySetInnerHTML={{ __html: script }} />
    </>,
  );
}
