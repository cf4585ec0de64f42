// Exporting a session as an animated SVG image. It has no script, so it also plays in an `<img>`.
// The frames lie one below another, and a CSS animation moves each in turn into view.

import type { Game } from "../../games/core/game.ts";
import { ON_BACKDROP } from "../screen/picture.ts";
import type { Log } from "../session/log.ts";
import { type ScreenOptions, screens, sessionTitle } from "./screens.ts";
import { CELL, escapeXml, SvgFrames } from "./svg-frame.ts";

/** The image ends with the frame that takes it past this size, or at this step. */
const MAX_SVG_BYTES = 1_000_000;
const MAX_STEPS = 20_000;
/** A frame is left out if the one before it has been shown for less time than this. */
const MIN_FRAME_MS = 30;
/** The most that the markup around one frame, and its step of the animation, add to the size. */
const BYTES_PER_FRAME = 90;
const MARGIN = 12;

const STYLE = "svg{--phosphor:#d9e2dc;--glass:#0b100e;" +
  'font:15px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace}' +
  `.squares{transform:scale(${CELL});shape-rendering:crispEdges}`;

export interface SvgImage {
  text: string;
  /** The last step that is shown. It is before the session's end if the rest did not fit. */
  lastStep: number;
}

export function writeSvg(game: Game, log: Log, options: ScreenOptions = {}): SvgImage {
  const frames = new SvgFrames();
  /** Each distinct frame's elements, with its place in the column of frames. */
  const places = new Map<string, number>();
  const timeline: { startMs: number; place: number }[] = [];
  let elapsedMs = 0, bytes = 0, lastStep = 0;
  for (const { screen, ms, step } of screens(game, log, { ...options, colour: ON_BACKDROP })) {
    if (step > MAX_STEPS || bytes + frames.bytes > MAX_SVG_BYTES) break;
    const startMs = elapsedMs;
    elapsedMs += ms;
    if (step < log.steps && startMs - (timeline.at(-1)?.startMs ?? -Infinity) < MIN_FRAME_MS) {
      continue;
    }
    const elements = frames.draw(screen);
    if (!places.has(elements)) {
      places.set(elements, places.size);
      bytes += elements.length;
    }
    bytes += BYTES_PER_FRAME;
    timeline.push({ startMs, place: places.get(elements)! });
    lastStep = step;
  }

  const width = frames.columns * CELL, height = frames.rows * 2 * CELL;
  const stride = height + MARGIN;
  const showing = (place: number): string => `transform:translateY(${-place * stride}px)`;
  const keyframes = timeline.map(({ startMs, place }) =>
    `${Number((100 * startMs / elapsedMs).toFixed(4))}%{${showing(place)}}`
  );
  // Without the animation, the last frame is in view.
  const animation = `#frames{${showing(timeline.at(-1)!.place)}}` +
    "@media(prefers-reduced-motion:no-preference){" +
    `#frames{animation:play ${Math.round(elapsedMs)}ms step-end infinite}}` +
    `@keyframes play{${keyframes.join("")}}`;
  const [fullWidth, fullHeight] = [width + 2 * MARGIN, height + 2 * MARGIN];
  const lines = [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${fullWidth}" ` +
    `height="${fullHeight}" viewBox="0 0 ${fullWidth} ${fullHeight}">`,
    `<title>${escapeXml(sessionTitle(log))}</title>`,
    `<style>${STYLE}${frames.cssRules.join("")}${animation}</style>`,
    `<defs>${frames.definitions.join("")}</defs>`,
    `<rect width="100%" height="100%" rx="${MARGIN}" style="fill:var(--glass)"/>`,
    `<svg x="${MARGIN}" y="${MARGIN}" width="${width}" height="${height}"><g id="frames">`,
    ...[...places].map(([elements, place]) =>
      `<g transform="translate(0 ${place * stride})">${elements}</g>`
    ),
    "</g></svg></svg>\n",
  ];
  return { text: lines.join("\n"), lastStep };
}
