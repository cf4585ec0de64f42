import { type Frame, type Ink, ink, NARROW_COLUMNS, wrap } from "../core/frame.ts";
import type { Target } from "../core/game.ts";
import { cellPosition, grid, gridWidth, heading, legend } from "./grid.ts";
import { LEVELS } from "./levels.ts";
import { cellName } from "./shot.ts";

/** What a FURY player may know. */
export interface FuryView {
  /** The level being played. */
  level: "easy" | "medium" | "hard";
  /**
   * The rows from A down, with a character for each column: `~` is unshot, `!` a hit, `X` a miss
   * and `*` the exploded nuke. Once the battle is over, `T` marks a tank cell that was not hit and
   * `N` a nuke that was not found.
   */
  board: string[];
  /** The number of tanks on the board, hit or not. Each covers two cells. */
  tanks: number;
  /** The number of shots left. */
  turnsLeft: number;
  /** The number of tank cells hit. The battle is won when this reaches `2 × tanks`. */
  hits: number;
  /** Points so far. */
  score: number;
  /** Whether an unexploded nuke is on the board. */
  nuke: boolean;
  /** The row letter, if one has been given and its column is still to come. Otherwise null. */
  row: string | null;
  /** The latest shot, such as `B4`, and its result. Null before the first shot. */
  last: { shot: string; result: "hit" | "miss" | "off_grid" | "repeat" | "nuke" } | null;
  /** Whether the battle has ended. */
  over: boolean;
}

const REPORTS: Record<NonNullable<FuryView["last"]>["result"], [Ink, ...string[]]> = {
  hit: [
    "green",
    "Hit! The shell tears through armour.",
    "Hit! A track snaps and slides off its wheels.",
    "Hit! Black smoke climbs out of a hatch.",
    "Hit! The turret rings like a dropped pan.",
    "Hit! Rivets fly in every direction.",
    "Hit! That hedge had an engine in it.",
    "Hit! A gun barrel droops and stays down.",
  ],
  miss: [
    "red",
    "Miss. Nothing there but mud.",
    "Miss. A scarecrow loses its hat.",
    "Miss. The crows go up, and come down again.",
    "Miss. That was a haystack after all.",
    "Miss. The farmer has a new pond.",
    "Miss. It rains turnips for a while.",
    "Miss. The smoke clears on an empty field.",
  ],
  off_grid: ["yellow", "Off the grid. That shell and its turn are gone."],
  repeat: ["cyan", "Already shot. The crater is deeper and the turn is gone."],
  nuke: ["magenta", "The nuke! Its blast sweeps every cell around it."],
};

const TANK_PICTURE = [
  "       _.--._",
  "   ___/_[__]_\\=======o",
  " _/______________\\_",
  "(_(o)(o)(o)(o)(o)__)",
];

const HEADING = heading("F U R Y");

function panel({ level, turnsLeft, hits, tanks, score, nuke, over }: FuryView): string[] {
  const { turns, points } = LEVELS[level];
  const urgency = turnsLeft <= 1 ? "red" : turnsLeft > turns / 2 ? "green" : "yellow";
  return [
    "",
    `Level       ${ink("yellow", level)} ${ink("dim", `(${tanks} tanks)`)}`,
    `Turns left  ${ink(urgency, String(turnsLeft))} ${ink("dim", `of ${turns}`)}`,
    `Hits        ${ink("yellow", String(hits))} ${ink("dim", `of ${2 * tanks}`)}`,
    `Score       ${ink("yellow", String(score))} ${ink("dim", `(${points} a hit)`)}`,
    nuke && !over ? `Nuke        ${ink("magenta", "out there somewhere")}` : "",
  ];
}

function report({ last, tanks, board }: FuryView): string {
  if (!last) return ink("yellow", `${tanks} tanks lie hidden, two cells each. Find them all.`);
  const [style, ...texts] = REPORTS[last.result];
  // Hits and misses each cycle through their messages, so the same one is not shown twice in a row.
  const earlier = board.join("").split(last.result === "hit" ? "!" : "X").length - 2;
  const text = texts.at(earlier % texts.length);
  // An off-grid column may be hundreds of digits long.
  return ink(style, `${last.shot.length > 9 ? `${last.shot.slice(0, 6)}...` : last.shot}: ${text}`);
}

function verdict({ hits, tanks, score }: FuryView): string {
  const missed = 2 * tanks - hits;
  if (missed === 0) {
    return ink(["bold", "green"], `Victory! Every tank is a wreck. Score ${score}.`);
  }
  const cells = `${missed} tank cell${missed === 1 ? "" : "s"}`;
  return ink(["bold", "red"], `Out of turns, with ${cells} still standing. Score ${score}.`);
}

/**
 * Renders the heading, the board beside its status panel, the legend and the last shot's result.
 */
export function render(view: FuryView): Frame {
  const left = grid(view.board, view.row);
  const right = [...panel(view), ...TANK_PICTURE.map((line) => ink("green", line))];
  const blank = " ".repeat(gridWidth(view.board.length));
  const field = Array.from(
    { length: Math.max(left.length, right.length) },
    (_, i) => `${left[i] ?? blank}    ${right[i] ?? ""}`.trimEnd(),
  );
  return [
    ...HEADING,
    ...field,
    ` ${legend(view.board)}`,
    "",
    ` ${report(view)}`,
    ...view.over ? [` ${verdict(view)}`] : [],
  ];
}

/** Renders the board with the turns, hits, score and messages below it. */
export function renderNarrow(view: FuryView): Frame {
  const [, , turns, hits, score, nuke] = panel(view).map((line) => line.replace(/ {2,}/, " "));
  const lines = [`${turns}   ${hits}`, score, nuke, report(view), view.over ? verdict(view) : ""];
  const wrapped = [legend(view.board), ...lines].filter((line) => line)
    .flatMap((line) => wrap(line, NARROW_COLUMNS - 1));
  return [...HEADING, ...grid(view.board, view.row), ...wrapped.map((line) => ` ${line}`)];
}

/** Returns a target for each unshot cell, within the row if one is already chosen. */
export function targets({ board, row: selectedRow, over }: FuryView): Target[] {
  const size = board.length;
  return [...over ? "" : board.join("")].flatMap((mark, cell) => {
    const label = cellName(cell, size);
    if (mark !== "~" || (selectedRow !== null && !label.startsWith(selectedRow))) return [];
    const input = selectedRow === null ? label : label.slice(1);
    return { input, label, ...cellPosition(cell, size, HEADING.length) };
  });
}
