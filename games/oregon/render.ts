import { type Frame, FRAME_COLUMNS, FRAME_LINES, ink, wrap } from "../core/frame.ts";
import { GOODS, menuOf } from "./asks.ts";
import { DATES, longDate } from "./calendar.ts";
import { quarryAt } from "./hunts.ts";
import { BANDITS, CITY, FORT, GRAVE, type Picture, RIDERS, SNOW, WOLVES } from "./pictures.ts";
import { nearestFort, signpost } from "./places.ts";
import { scoreItems } from "./score.ts";
import { MOUNTAINS_MILE, type Stock, TRAIL_MILES } from "./state.ts";
import { condolenceLetter, NEWS, STORM_ROUNDS, welcomeLetter } from "./text.ts";
import type { Message, OregonView } from "./view.ts";

export const TITLE = "THE OREGON TRAIL";

/** Each stock's name on screen, and the amount below which it shows in red. */
export const STOCKS: Readonly<Record<Stock, readonly [name: string, low: number]>> = {
  food: ["Food", 25],
  ammunition: ["Bullets", 200],
  clothing: ["Clothing", 21],
  supplies: ["Supplies", 20],
  animals: ["Oxen", 150],
  cash: ["Cash", 20],
};
export const STOCK_NAMES = Object.keys(STOCKS) as Stock[];

export const COVER = String.raw`
                                                    /\
                                          /\       /  \    /\
                                     /\  /  \  /\ /    \  /  \
          .-~~~~~~~~~~~~-.          /  \/    \/  \      \/    \
         (   |   |   |    )        /    \     \   \     /      \
          \  |   |   |   /             (__)
           |____________|______ ,------(oo)
            (o)      (o)       /|_____| \/
    ..,..;...,....;..,....,.....||..,||...;....,..;....,...;..,...;..,..`.split("\n");

/**
 * Renders the status panel and, below it, the results of the last answer in reading order: the
 * news, a picture, and the menu or the ending. Everything below the panel is new, so it can be
 * revealed line by line (see `unfoldsFrom`).
 */
export function render(view: OregonView): Frame {
  if (view.asking === "instructions") return cover();
  const renderNews = (news: Message[]): string[] =>
    news.flatMap((message) => messageLines(message, FRAME_COLUMNS));
  const news = renderNews(newsWithStormText(view));
  if (view.asking === "skill") {
    return joinSections([ink(["bold", "yellow"], TITLE)], news, menu(view));
  }
  const head = panel(view);
  const foot = view.ending ? letter(view, FRAME_COLUMNS) : menu(view);
  const score = scoreLines(view);
  const fits = (frame: string[]): string[] | undefined =>
    frame.length <= FRAME_LINES ? frame : undefined;
  // If the frame is too tall, drop the picture, then the blank lines, and then merge repeated news.
  // As a last resort, drop the map and then the score line, so that all the news still fits.
  return fits(joinSections(head, news, view.arrival ? [] : pictureOf(view), foot, score)) ??
    fits(joinSections(head, news, foot, score)) ??
    fits([...head, ...news, ...foot, ...score]) ??
    fits([...head, ...renderNews(view.messages), ...foot, ...score]) ??
    [...head.toSpliced(1, 1), ...renderNews(view.messages), ...foot, ...score].slice(
      0,
      FRAME_LINES,
    );
}

/**
 * Returns the first line below the panel if the frame reports a blizzard or a death, which are
 * revealed line by line. Otherwise returns undefined.
 */
export function unfoldsFrom(view: OregonView): number | undefined {
  if (!hasBlizzard(view) && (!view.ending || view.arrival)) return undefined;
  return render(view).findIndex((line) => line.includes("╰")) + 1;
}

function hasBlizzard({ news }: OregonView): boolean {
  return news.some(({ text }) => text === NEWS.blizzard[1]);
}

/** Returns the news, with a different text for each round of a blizzard. */
export function newsWithStormText({ news }: OregonView): Message[] {
  let round = 0;
  return news.map((message) =>
    message.text === NEWS.storm[1] ? { ...message, text: STORM_ROUNDS[round++] } : message
  );
}

export function pictureOf(view: OregonView): string[] {
  return choosePicture(view).map((line) => ink("yellow", line));
}

function choosePicture(view: OregonView): Picture {
  const { ending, asking, facing } = view;
  if (ending) return view.arrival ? CITY : GRAVE;
  if (facing === "hunt") return quarryAt(view).picture;
  if (facing) return facing === "wolves" ? WOLVES : facing === "bandits" ? BANDITS : RIDERS;
  if (asking?.startsWith("fort_")) return FORT;
  return hasBlizzard(view) ? SNOW : [];
}

/**
 * Renders the score: item by item after an arrival, in one line after a death, and not at all
 * during play. `widthOf` returns the width for each line of an arrival's score.
 */
export function scoreBreakdown(view: OregonView, widthOf: (line: number) => number): string[] {
  if (!view.ending) return [];
  if (!view.arrival) {
    return [
      `${ink("bold", `Score ${Math.min(view.mileage, TRAIL_MILES)}`)}: a point for each mile.`,
    ];
  }
  const items = scoreItems(view, DATES.indexOf(view.arrival));
  const total = items.reduce((sum, [, points]) => sum + points, 0);
  const lines = items.map(([reason, points], i) =>
    `${reason} ${ink("dim", ".".repeat(widthOf(i) - `${reason}  ${points}`.length))} ${points}`
  );
  return [...lines, ink("bold", "Score" + `${total}`.padStart(widthOf(items.length) - 5))];
}

/**
 * Renders the score for the wide frame. An arrival's items are in two columns beside its picture.
 */
function scoreLines(view: OregonView): string[] {
  const lines = scoreBreakdown(view, (line) => line < 4 ? 25 : 16);
  return view.arrival
    ? pictureOf(view).map((art, i) => `${lines[i]}   ${lines[4 + i]}   ${art}`)
    : lines;
}

/** Joins the sections that are not empty, with a blank line between them. */
export function joinSections(...parts: string[][]): string[] {
  return parts.filter((part) => part.length > 0).flatMap((part) => ["", ...part]).slice(1);
}

export const MOTTO = "Independence to Oregon City, 1847. Two thousand miles. No refunds.";
export const OBJECTIVE =
  "Points are for arriving, for days to spare, and for what is left in the wagon.";
export const CREDIT = "After the game by Don Rawitsch, Bill Heinemann and Paul Dillenberger";

function cover(): Frame {
  const centred = (text: string): string => text.padStart(FRAME_COLUMNS + text.length >> 1);
  return [
    "",
    ink(["bold", "yellow"], centred([...TITLE].join(" "))),
    ...COVER,
    "",
    centred(MOTTO),
    centred(OBJECTIVE),
    "",
    ink("dim", centred(CREDIT)),
  ];
}

function panel(view: OregonView): string[] {
  const trail = `Independence ${trailMap(view, 50)} Oregon City`;
  const lines = [trail, stockLine(view, STOCK_NAMES, FRAME_COLUMNS - 4)];
  const { behind, ahead } = signpost(mileOf(view));
  return boxed(view, dateOf(view), lines, FRAME_COLUMNS, view.arrival ? "" : `${behind}, ${ahead}`);
}

export function dateOf(view: OregonView): string {
  return longDate(view.arrival ?? view.date);
}

/**
 * Returns the mileage clamped to the trail. A hunt on the first day makes the mileage negative, and
 * the last fortnight overshoots the end.
 */
export function mileOf(view: OregonView): number {
  return Math.min(Math.max(view.mileage, 0), TRAIL_MILES);
}

/**
 * Draws a box around `lines`, each of which must be `width - 4` columns wide. The top border shows
 * the title and `date`, and the bottom border shows `place` and the mileage.
 */
export function boxed(
  view: OregonView,
  date: string,
  lines: string[],
  width: number,
  place = "",
): string[] {
  const sign = place && ` ${place} `;
  const progress = `Mile ${mileOf(view)} of ${TRAIL_MILES}`;
  const side = ink("dim", "│");
  const rule = (used: number): string => "─".repeat(width - used);
  return [
    `${ink("dim", "╭─")} ${ink(["bold", "yellow"], TITLE)} ` +
    `${ink("dim", rule(8 + TITLE.length + date.length))} ${date} ${ink("dim", "─╮")}`,
    ...lines.map((line) => `${side} ${line} ${side}`),
    `${ink("dim", "╰─")}${sign}${ink("dim", rule(6 + sign.length + progress.length))} ` +
    `${progress} ${ink("dim", "─╯")}`,
  ];
}

/**
 * Renders the trail in `cells` columns: the distance covered, the wagon (or a grave), and the
 * plains and mountains ahead.
 */
export function trailMap(view: OregonView, cells: number): string {
  const { ending, arrival } = view;
  const mile = mileOf(view);
  const cell = (mile: number): number => Math.floor((cells - 1) * mile / TRAIL_MILES);
  const land = "·".repeat(cell(MOUNTAINS_MILE)).padEnd(cells, "^");
  const wagon = ending && !arrival ? ink(["bold", "red"], "†") : ink(["bold", "yellow"], "●");
  return ink("green", "━".repeat(cell(mile))) + wagon + ink("dim", land.slice(cell(mile) + 1));
}

export function stockLine(view: OregonView, stocks: Stock[], width: number): string {
  const shopping = view.asking?.startsWith("buy_");
  let spare = width;
  const cells = stocks.map((stock) => {
    const [name, low] = STOCKS[stock];
    const amount = view[stock];
    const text = `${stock === "cash" ? "$" : ""}${Math.max(0, amount)}`;
    spare -= name.length + 1 + text.length;
    return `${name} ${ink(["bold", amount < low && !shopping ? "red" : "cyan"], text)}`;
  });
  const gaps = cells.length - 1;
  return cells.reduce((line, cell, i) =>
    line + " ".repeat(Math.max(1, (spare + i - 1) / gaps)) + cell
  );
}

/**
 * Renders one message, with its gains and losses right-aligned on its last line, or below that line
 * if they do not fit.
 */
export function messageLines(
  { tone, text, changes }: Message,
  width: number,
): string[] {
  const lines = wrap(text, width);
  const inked = tone === "plain"
    ? lines
    : lines.map((line) => ink(tone === "good" ? "green" : "red", line));
  const tally = Object.entries(changes).map(([key, amount]) => {
    const name = key === "mileage" ? "miles" : STOCKS[key as Stock][0].toLowerCase();
    return `${name} ${amount > 0 ? "+" : ""}${amount}`;
  }).join(", ");
  if (!tally) return inked;
  const room = width - lines[lines.length - 1].length;
  if (room < tally.length + 2) {
    return [...inked, ...wrap(tally, width).map((line) => ink("dim", line.padStart(width)))];
  }
  return [...inked.slice(0, -1), inked[inked.length - 1] + ink("dim", tally.padStart(room))];
}

function menu(view: OregonView): string[] {
  const id = view.asking ?? "";
  const [place, good] = id.split("_");
  if (place === "buy" || place === "fort") return shop(view, place, good);
  const items = menuOf(view);
  const width = Math.max(...items.map(({ label }) => label.length)) + 3;
  return items.map(({ number, label, hint }) =>
    number
      ? `  ${ink(["bold", "yellow"], number)}  ${label.padEnd(width)}${ink("dim", hint)}`
      : ink("dim", `  -  ${label.padEnd(width)}${hint}`)
  );
}

export function shopSign({ mileage }: OregonView, place: "buy" | "fort"): string {
  if (place === "buy") {
    return "INDEPENDENCE GENERAL STORE. $1 buys a dollar's worth, or 50 bullets.";
  }
  const fort = nearestFort(mileage).toUpperCase();
  return `${fort}. $1 buys 66 cents' worth, and part dollars are lost.`;
}

function shop(view: OregonView, place: "buy" | "fort", current: string): string[] {
  const goods = Object.entries(GOODS).filter(([good]) => place === "buy" || good !== "oxen");
  return [
    shopSign(view, place),
    ...goods.map(([good, { stock, hint }]) => {
      const name = STOCKS[stock][0].padEnd(11);
      return `  ${good === current ? ink(["bold", "yellow"], `>  ${name}`) : `   ${name}`}` +
        ink("dim", hint);
    }),
  ];
}

export function letter({ ending, arrival }: OregonView, width: number): string[] {
  const [sender, body] = arrival
    ? ["FROM PRESIDENT JAMES K. POLK, WASHINGTON", welcomeLetter(longDate(arrival))]
    : ["FROM THE OREGON CITY CHAMBER OF COMMERCE", condolenceLetter(ending ?? "")];
  return [...wrap(sender, width - 2).map((line) => ink("bold", line)), ...wrap(body, width - 2)]
    .map((line) => `${ink("yellow", "┃")} ${line}`);
}
