// Box lines and blocks are drawn as shapes, since in most fonts they leave gaps between rows.

import type { JSX } from "preact";

/** The arms (up, right, down, left) of the characters in each of the `FAMILIES`. */
const ARMS = ["rl", "ud", "rd", "dl", "ur", "ul", "urd", "udl", "rdl", "url", "urdl"];
const FAMILIES: [characters: string, upright: Weight, level: Weight][] = [
  ["─│┌┐└┘├┤┬┴┼", "light", "light"],
  ["━┃┏┓┗┛┣┫┳┻╋", "heavy", "heavy"],
  ["═║╔╗╚╝╠╣╦╩╬", "double", "double"],
  ["═│╒╕╘╛╞╡╤╧╪", "light", "double"],
  ["─║╓╖╙╜╟╢╥╨╫", "double", "light"],
  ["━│┍┑┕┙┝┥┯┷┿", "light", "heavy"],
  ["─┃┎┒┖┚┠┨┰┸╂", "heavy", "light"],
];
type Weight = "light" | "heavy" | "double";

/** A pen's class in the stylesheet, and its path from the centre of a cell of 2 by 2. */
type Stroke = [pen: string, path: string];

const ARM_PATHS: Record<string, string> = { u: "v-1", r: "h1", d: "v1", l: "h-1" };
const WHOLE = "m-1-1h2v2h-2z";

const SHAPES = new Map<string, Stroke[]>([
  ["╭", [["light", "m1 0q-1 0-1 .5v.5"]]],
  ["╮", [["light", "m-1 0q1 0 1 .5v.5"]]],
  ["╰", [["light", "m1 0q-1 0-1-.5v-.5"]]],
  ["╯", [["light", "m-1 0q1 0 1-.5v-.5"]]],
  ["█", [["solid", WHOLE]]],
  ["▓", [["solid dark", WHOLE]]],
  ["▒", [["solid half", WHOLE]]],
  ["░", [["solid pale", WHOLE]]],
  ["▀", [["solid", "m-1-1h2v1h-2z"]]],
  ["▄", [["solid", "m-1 0h2v1h-2z"]]],
  ["▌", [["solid", "m-1-1h1v2h-1z"]]],
  ["▐", [["solid", "m0-1h1v2h-1z"]]],
  ...FAMILIES.flatMap(([characters, upright, level]) =>
    [...characters].map((character, i): [string, Stroke[]] => [
      character,
      [...ARMS[i]].map((arm) => ["ud".includes(arm) ? upright : level, ARM_PATHS[arm]]),
    ])
  ),
]);

export function isShape(character: string): boolean {
  return SHAPES.has(character);
}

/** The shapes of a run of characters, stretched over the element that holds them. */
export function Shapes({ characters }: { characters: string }): JSX.Element {
  const paths = new Map<string, string>();
  [...characters].forEach((character, cell) => {
    for (const [pen, path] of SHAPES.get(character)!) {
      paths.set(pen, `${paths.get(pen) ?? ""}M${2 * cell + 1} 1${path}`);
    }
  });
  // A double line is a broad one with a gap drawn along its middle.
  if (paths.has("double")) paths.set("gap", paths.get("double")!);
  return (
    <svg viewBox={`0 0 ${2 * characters.length} 2`} preserveAspectRatio="none" aria-hidden="true">
      {[...paths].map(([pen, path]) => <path key={pen} class={pen} d={path} />)}
    </svg>
  );
}
