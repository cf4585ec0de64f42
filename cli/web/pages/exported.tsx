import { createHash } from "node:crypto";
import { canContinue, type Log } from "../../../replays/session/log.ts";
import { GameRegistry } from "../registry.ts";
import { isRealTime, packReplayData } from "../replay-data.ts";
import { Data, html, STYLE } from "./layout.tsx";
import { Replay, sessionTitle } from "./session.tsx";

/** One file that plays a verified session, and may fetch nothing. */
export async function exportedPage(
  modules: readonly string[] | undefined,
  log: Log,
): Promise<string> {
  const registry = await GameRegistry.open(modules),
    entry = registry.find(log.game)!,
    { game } = entry;
  // These would end the script's element, or change how it is parsed. In a string, a comment or a
  // pattern, which is where a bundle can have them, the escape means the same.
  const script = (await registry.script(entry)).replace(/<(?=\/?script|!--)/gi, "\\x3c");
  // A page is made to be shared, and its seed would help whoever can still go on with the game.
  const sealed = log.freshSeed && canContinue(log) && !isRealTime(game, log);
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
        <Replay {...{ game, log }} />
      </main>
      <Data data={{ kind: "replay", replay: packReplayData(entry, log, sealed), live: false }} />
      {/* deno-lint-ignore react-no-danger */}
      <script dangerouslySetInnerHTML={{ __html: script }} />
    </>,
  );
}
