// A second, richer way to render a built-in game, for a person at a display with colour. Programs,
// pipes and displays without colour get the game's own `render`, whose output is a promise to them.

import type { Frame } from "./frame.ts";
import type { Run } from "./game.ts";

export interface ColourOptions {
  /** Whether to fill the background. A terminal has none, as it would take too many bytes. */
  backdrop?: boolean;
  /** The checkpoint, at the same step, of a session that is being raced. */
  ghost?: Record<string, number>;
  /** Whether the game has ended with its player's best score so far. */
  isNewBest?: boolean;
}

/** Returns undefined for a view that must be left to the plain render function. */
type ColourRender<View> = (view: View, run: Run<View>, options: ColourOptions) => Frame | undefined;

/** The key is the plain function, so a user's copy of a game with another `render` keeps that. */
const colourRenders = new WeakMap<object, unknown>();

/** Registers `inColour` as the coloured version of `render`, and returns `render`. */
export function withColourRender<View>(
  render: (view: View) => Frame,
  inColour: ColourRender<View>,
): (view: View) => Frame {
  colourRenders.set(render, inColour);
  return render;
}

export function colourRenderOf<View>(
  render: (view: View) => Frame,
): ColourRender<View> | undefined {
  return colourRenders.get(render) as ColourRender<View> | undefined;
}
