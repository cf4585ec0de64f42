// Draws box-drawing and block characters as SVG, since most fonts leave gaps between their rows.

import type { JSX } from "preact";

/**
 * The lines (up, right, down, left) that leave the centre of each character, in `FAMILIES` order.
 */
const ARMS = ["rl", "ud", "rd", "dl", "ur", "ul", "urd", "udl", "rdl", "url", "urdl"];
const FAMILIES: [characters: string, vertical: Weight, horizontal: Weight][] = [
  ["─│┌┐└┘├┤┬┴┼", "light", "light"],
  ["━┃┏┓┗┛┣┫┳┻╋", "heavy", "heavy"],
  ["═║╔╗╚╝╠╣╦╩╬", "double", "double"],
  ["═│╒╕╘╛╞╡╤╧╪", "light", "double"],
  ["─║╓╖╙╜╟╢╥╨╫", "double", "light"],
  ["━│┍┑┕┙┝┥┯┷┿", "light", "heavy"],
  ["─┃┎┒┖┚┠┨┰┸╂", "heavy", "light"],
];
type Weight = "light" | "heavy" | "double";

/** A CSS class, and an SVG path that starts from the centre of a 2×2 cell. */
type Stroke = [className: string, path: string];

const ARM_PATHS: Record<string, string> = { u: "v-1", r: "h1", d: "v1", l: "h-1" };
const FULL_CELL = "m-1-1h2v2h-2z";

const SHAPES = new Map<string, Stroke[]>([
  ["╭", [["light", "m1 0q-1 0-1 .5v.5"]]],
  ["╮", [["light", "m-1 0q1 0 1 .5v.5"]]],
  ["╰", [["light", "m1 0q-1 0-1-.5v-.5"]]],
  ["╯", [["light", "m-1 0q1 0 1-.5v-.5"]]],
  ["█", [["solid", FULL_CELL]]],
  ["▓", [["solid dark", FULL_CELL]]],
  ["▒", [["solid half", FULL_CELL]]],
  ["░", [["solid pale", FULL_CELL]]],
  ["▌", [["solid", "m-1-1h1v2h-1z"]]],
  ["▐", [["solid", "m0-1h1v2h-1z"]]],
  ...FAMILIES.flatMap(([characters, vertical, horizontal]) =>
    [...characters].map((character, i): [string, Stroke[]] => [
      character,
      [...ARMS[i]].map((arm) => ["ud".includes(arm) ? vertical : horizontal, ARM_PATHS[arm]]),
    ])
  ),
]);

/**
 * The CSS classes of the half blocks. Pixel art mixes them with backgrounds, so they are drawn as
 * backgrounds too, which a browser rounds to the same pixels.
 */
const HALF_BLOCKS = new Map([["▀", "upper"], ["▄", "lower"]]);

export function isShape(character: string): boolean {
  return SHAPES.has(character) || HALF_BLOCKS.has(character);
}

/** Draws repeats of one shape character as an element that is stretched over its parent. */
export function Shapes({ characters }: { characters: string }): JSX.Element {
  const half = HALF_BLOCKS.get(characters[0]);
  if (half) return <i class={half} />;
  const paths = new Map<string, string>();
  [...characters].forEach((character, cell) => {
    for (const [className, path] of SHAPES.get(character)!) {
      paths.set(className, `${paths.get(className) ?? ""}M${2 * cell + 1} 1${path}`);
    }
  });
  // A double line is drawn as a thick line, with a background-coloured line along its middle.
  if (paths.has("double")) paths.set("gap", paths.get("double")!);
  return (
    <svg viewBox={`0 0 ${2 * characters.length} 2`} preserveAspectRatio="none" aria-hidden="true">
      {[...paths].map(([className, path]) => <path key={className} class={className} d={path} />)}
    </svg>
  );
}
