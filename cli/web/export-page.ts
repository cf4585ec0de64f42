// The import makes installers fetch the package, whose other files are read beside this one.
import "asciinema-player/dist/bundle/asciinema-player.css" with { type: "text" };
import type { Game } from "../../games/game.ts";
import { titleOf, writeCast } from "../../replays/formats/cast.ts";
import type { Log } from "../../replays/log.ts";

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** One page that plays the session with asciinema-player, and may fetch nothing. */
export function* writeHtml(game: Game, log: Log): Generator<string> {
  const bundle = new URL(import.meta.resolve("asciinema-player/dist/bundle/asciinema-player.css"));
  const asset = (name: string): string => Deno.readTextFileSync(new URL(name, bundle));
  const title = escape(titleOf(log));
  const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; " +
    "script-src 'unsafe-inline' 'wasm-unsafe-eval'";
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<!-- This page embeds asciinema-player, under this licence:
${asset("../../LICENSE").replaceAll("--", "- -")}
-->
<style>${asset("asciinema-player.css")}
body { background: #1b1d21; color: #ddd; font: 16px system-ui, sans-serif; }
main { max-width: min(60rem, 125vh); margin: 1rem auto; padding: 0 0.5rem; }
.ap-wrapper .ap-player .ap-overlay-start { display: none; }
h1 { font-size: 1.3rem; overflow-wrap: anywhere; }
p { color: #aaa; }
</style>
<main>
<h1>${title}</h1>
<div id="player"></div>
<p>Space plays and pauses. Click the bar, or use the arrow keys, to scrub.<br>
Recorded with reprise: session ${escape(log.id)}, ${escape(String(log.steps))} steps.</p>
</main>
<script id="cast" type="application/x-asciicast">`;
  // Every "<" of a cast is inside a JSON string, where the escape means the same.
  for (const line of writeCast(game, log)) yield line.replaceAll("<", "\\u003c");
  yield `</script>
<script>${asset("asciinema-player.min.js")}</script>
<script>
const player = AsciinemaPlayer.create(
  { data: document.getElementById("cast").textContent },
  document.getElementById("player"),
  { controls: true, preload: true, terminalLineHeight: 1.2 },
);
// Not a poster: scrubbing from one clears the screen, and later frames paint only what changed.
player.seek(0.001).then(() => document.querySelector(".ap-wrapper").focus());
</script>
</html>
`;
}
