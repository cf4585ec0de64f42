// Flappy's art. Each letter is a pixel. The colours are fixed ones, which no terminal's theme
// changes.

import { colour, sprite, type Strip } from "./pixels.ts";

const WHITE = colour(231), BLACK = colour(16), YELLOW = colour(220), RED = colour(160);

/** A bird is two lines tall and centred on its own line, so it starts half a line down. */
const GLIDING = ["", " yyy", "wwyky", "yyyybb", " ooo"];
const FLAPPING = ["", " yyy", "yyyky", "wwyybb", " ooo"];
const ABOVE_THE_TOP = ["  y", " yyy", "y y y", "  y"];

export interface BirdSprites {
  gliding: Strip[];
  flapping: Strip[];
  aboveTheTop: Strip[];
}

function bird(palette: Record<string, number>): BirdSprites {
  const [gliding, flapping, aboveTheTop] = [GLIDING, FLAPPING, ABOVE_THE_TOP]
    .map((rows) => sprite(rows, palette));
  return { gliding, flapping, aboveTheTop };
}

export const BIRD = bird({ y: YELLOW, o: colour(214), w: colour(208), k: BLACK, b: colour(202) });
export const GHOST = bird({
  y: colour(247),
  o: colour(245),
  w: colour(243),
  k: colour(238),
  b: colour(243),
});
export const CRASHED_BIRD = sprite(
  ["s  s  s", "  rrr", " ddrwr", " rrrrss", "  ddd", "s  s  s"],
  { r: colour(196), d: RED, w: WHITE, s: colour(214) },
);

const ROLL_COLOURS = { l: colour(112), m: colour(70), d: colour(28) };
export const [ROLL_BODY] = sprite(["lmd", "lmd"], ROLL_COLOURS);
/** The ends of a roll stop half a line short, so a bird that passes just fits between them. */
export const UPPER_END = sprite([" lmd", "llmmd", "llmmd"], ROLL_COLOURS);
export const LOWER_END = sprite(["", "llmmd", "llmmd", " lmd"], ROLL_COLOURS);

export const GROUND_PERIOD = 8;

/** Returns grass on soil, which repeats after `GROUND_PERIOD` columns. */
export function ground(columns: number): Strip {
  const tiled = (tile: string): string => tile.repeat(Math.ceil(columns / GROUND_PERIOD));
  return sprite([tiled("gggggggg"), tiled("ssssdddd")], {
    g: colour(70),
    s: colour(130),
    d: colour(94),
  })[0];
}

/** Each character's five rows. */
const FONT: Record<string, string> = {
  "0": "###|# #|# #|# #|###",
  "1": " # |## | # | # |###",
  "2": "###|  #|###|#  |###",
  "3": "###|  #| ##|  #|###",
  "4": "# #|# #|###|  #|  #",
  "5": "###|#  |###|  #|###",
  "6": "###|#  |###|# #|###",
  "7": "###|  #|  #|  #|  #",
  "8": "###|# #|###|# #|###",
  "9": "###|# #|###|  #|###",
  " ": " | | | | ",
  A: " # |# #|###|# #|# #",
  B: "## |# #|## |# #|## ",
  C: " ##|#  |#  |#  | ##",
  E: "###|#  |## |#  |###",
  H: "# #|# #|###|# #|# #",
  N: "#  #|## #|# ##|#  #|#  #",
  R: "## |# #|## |# #|# #",
  S: " ##|#  | # |  #|## ",
  T: "###| # | # | # | # ",
  W: "#   #|#   #|# # #|# # #| # # ",
};

function lettering(text: string): string[] {
  const glyphs = [...text].map((char) => FONT[char].split("|"));
  return glyphs[0].map((_, y) => glyphs.map((rows) => rows[y]).join(" "));
}

/** Returns lettering on a plate with a shadow. The plate reaches `margin` pixels past its sides. */
function plate(text: string, margin: number, [ink, fill, shadow]: number[]): Strip[] {
  const rows = lettering(text).map((row) => " ".repeat(margin) + row + " ".repeat(margin));
  const blank = " ".repeat(rows[0].length);
  return sprite([blank, ...rows, blank, "_".repeat(blank.length)], {
    "#": ink,
    " ": fill,
    _: shadow,
  });
}

/** The plates of scores under this are kept, since every flight passes through them. */
const KEPT_SCORES = 1000;
const scorePlates: Strip[][] = [];

export function scorePlate(score: number): Strip[] {
  const strips = scorePlates[score] ?? plate(String(score), 1, [WHITE, colour(26), colour(18)]);
  if (score < KEPT_SCORES) scorePlates[score] = strips;
  return strips;
}

/** Against the sky, a score needs no plate. */
export function bareScore(score: number): Strip[] {
  return sprite(["", ...lettering(String(score))], { "#": WHITE });
}

/** Returns the sign that is shown under the score once the flight is over. */
export function endSign(isNewBest: boolean): Strip[] {
  return isNewBest
    ? plate("NEW BEST", 2, [BLACK, YELLOW, colour(172)])
    : plate("CRASH", 2, [WHITE, RED, colour(88)]);
}

export const CLOUD = sprite(["    ccc", "  ccccccc", "ccccccccccc", " sssssssss"], {
  c: colour(226, 243, 253),
  s: colour(190, 224, 247),
});

/** The height of the distant hills in each column, in pixels. They repeat. */
export const HILLS = "2233445556666655544333333444455554444333222222";
export const HILL_COLOUR = colour(140, 205, 200);

/** The sky's bands, from the top down. */
export const SKY = Array.from(
  { length: 9 },
  (_, i) => colour(30 + 16 * i, 110 + 13 * i, 205 + 5 * i),
);
