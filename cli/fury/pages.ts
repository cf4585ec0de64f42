// The text and artwork of FURY's menus.

import { type Frame, FRAME_COLUMNS, ink, wrap } from "../../games/core/frame.ts";
import { LEVELS } from "../../games/fury/levels.ts";
import type { Standing } from "../../replays/store/boards/scores.ts";
import { form } from "../play/forms.ts";
import { heading, info } from "../terminal/questions.ts";
import { table, wrappedTable } from "../terminal/table.ts";

export const LOGO: Frame = [
  "",
  "  ▄▄▄▄▄▄ ▄▄   ▄▄ ▄▄▄▄▄▄  ▄▄   ▄▄              ▄▄▄▄▄",
  "  ██▀▀▀▀ ██   ██ ██▀▀▀██ ▀██ ██▀            ▄███████▄▄▄▄▄▄▄▄▄▄ ═ ─",
  "  █████  ██   ██ ██████▀   ███         ▄▄▄███████████▄▄▄▄",
  "  ██     ██▄▄▄██ ██  ▀█▄   ███        ▐▌ o  o  o  o  o  ▐▌",
  "  ▀▀      ▀▀▀▀▀  ▀▀   ▀▀   ▀▀▀         ▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀▀",
  "",
].map((line) => ink("green", line));

export const INTRO: Frame = [
  ...LOGO,
  ...[
    "Dawn, and the valley is full of fog. Somewhere in it, enemy tanks have dug in",
    "and cut their engines. You have one gun, a map ruled into squares, and fewer",
    "shells than you would like. Find them before the fog lifts and they find you.",
  ].map(info),
];

export const LOADING = [
  "Warming the engine ... running.",
  "Counting the shells ... too few.",
  "Opening the war diary ... ready.",
];

export const RULES: Frame = [
  heading("RULES OF ENGAGEMENT"),
  "",
  ...[
    "Tanks are hidden on a square board. Each covers two cells, across or down.",
    "They may touch, but never overlap. Hit every tank cell to win.",
    "",
    "Fire by typing a row letter and a column number, such as B4.",
    "Every shot costs a turn, even one off the board or at a cell already shot.",
    "Each hit scores, whether or not you win; harder levels pay more.",
  ].map((line) => line && info(line)),
  "",
  `  ${ink("dim", "~")} not yet shot    ${ink("green", "!")} hit    ${ink("red", "X")} miss    ` +
  `${ink("yellow", "T")} a tank you missed, shown at the end`,
  "",
  info("Registered players add every battle to their total on the leaderboard."),
  info("For an unranked battle with a hidden nuke, see the levels or --set nuke=true."),
];

export function menu(title: string, items: readonly string[], notice = ""): Frame {
  const list = items.map((item, i) => `  ${ink("cyan", `${i + 1}.`)} ${item}`);
  return [
    ...LOGO,
    ...wrap(title).map(heading),
    "",
    ...list,
    ...notice ? ["", ...wrap(notice)] : [],
  ];
}

export const DUEL_ITEMS: readonly string[] = Object.entries(LEVELS).map(([name, { size, tanks }]) =>
  `${(name[0].toUpperCase() + name.slice(1)).padEnd(8)}${
    `${size} x ${size}`.padEnd(9)
  }${tanks} tanks`
);

export const LEVEL_ITEMS: readonly string[] = Object.values(LEVELS).map(({ turns, points }, i) =>
  `${DUEL_ITEMS[i]}   ${turns} turns   points x${(points / LEVELS.easy.points).toFixed(1)}`
);

export function nukeItem(on: boolean): string {
  return `Nuke    ${on ? "on " : "off"}      a hidden cell that blasts all around it (unranked)`;
}

const TOP = 10;
const YOU = "  <- you";
/** The lines that the table may take on a terminal of 24. Names are cut if wrapping needs more. */
const MAX_TABLE_LINES = 18;

/** Returns the leaderboard page: the top ten, and the player's `own` row if it ranks below them. */
export function leaderboard(standings: Standing[], own?: Standing): Frame {
  const rows = [...standings.slice(0, TOP), ...own && own.rank > TOP ? [own] : []];
  if (rows.length === 0) {
    return form(LOGO, "LEADERBOARD", "Nobody is on it yet. Register to be the first.");
  }
  const layOut = (how: typeof table): string[] =>
    how(
      [">Rank", "Name", "City", ">Score"],
      rows.map(({ rank, name, city, score }) => [rank, name, city, score]),
      FRAME_COLUMNS - YOU.length,
    );
  const wrapped = layOut(wrappedTable);
  const [head, ...lines] = wrapped.length <= MAX_TABLE_LINES ? wrapped : layOut(table);
  let rank = 0;
  const marked = lines.flatMap((line) => {
    // The further lines of a wrapped row have nothing under "Rank".
    const isFirst = /^ {0,3}\d/.test(line);
    if (isFirst) rank = parseInt(line);
    const shown = rank === own?.rank ? ink("green", isFirst ? line + YOU : line) : line;
    return isFirst && rank > TOP ? [" ...", shown] : [shown];
  });
  return [heading("LEADERBOARD"), "", head, ...marked];
}
