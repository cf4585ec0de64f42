import { type Frame, ink, wrap } from "../core/frame.ts";
import { GOODS, menuOf } from "./asks.ts";
import { DATES, longDate } from "./calendar.ts";
import { quarryAt } from "./hunts.ts";
import { BANDITS, CITY, FORT, GRAVE, type Picture, RIDERS, SNOW, WOLVES } from "./pictures.ts";
import { nearestFort, signpost } from "./places.ts";
import { earnings } from "./score.ts";
import { MOUNTAINS_MILE, type Stock, TRAIL_MILES } from "./state.ts";
import { condolence, NEWS, STORM_ROUNDS, welcome } from "./text.ts";
import type { Message, OregonView } from "./view.ts";

const WIDTH = 79;
const HEIGHT = 21;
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
 * The panel, and under it what the last answer led to, in the order of telling: the news, a
 * picture, and the menu or the ending. So all that is under the panel is new, and can be unfolded.
 */
export function render(view: OregonView): Frame {
  if (view.asking === "instructions") return cover();
  const tell = (news: Message[]): string[] => news.flatMap((one) => message(one, WIDTH));
  const news = tell(story(view));
  if (view.asking === "skill") return spaced([ink(["bold", "yellow"], TITLE)], news, menu(view));
  const head = panel(view), foot = view.ending ? letter(view, WIDTH) : menu(view);
  const score = scoreLines(view);
  const fits = (frame: string[]): string[] | undefined =>
    frame.length <= HEIGHT ? frame : undefined;
  // A bad fortnight loses the picture, then the blank lines, and then has its repeats counted. The
  // very worst loses the map and then the score's line too, but none of the news.
  return fits(spaced(head, news, view.arrival ? [] : pictureOf(view), foot, score)) ??
    fits(spaced(head, news, foot, score)) ??
    fits([...head, ...news, ...foot, ...score]) ??
    fits([...head, ...tell(view.messages), ...foot, ...score]) ??
    [...head.toSpliced(1, 1), ...tell(view.messages), ...foot, ...score].slice(0, HEIGHT);
}

/** The first line under the panel, if what follows is a blizzard or a death and so worth a wait. */
export function unfoldsFrom(view: OregonView): number | undefined {
  if (!hasBlizzard(view) && (!view.ending || view.arrival)) return undefined;
  return render(view).findIndex((line) => line.includes("╰")) + 1;
}

function hasBlizzard({ news }: OregonView): boolean {
  return news.some(({ text }) => text === NEWS.blizzard[1]);
}

/** The news, with words of its own for each round of a blizzard. */
export function story({ news }: OregonView): Message[] {
  let round = 0;
  return news.map((one) =>
    one.text === NEWS.storm[1] ? { ...one, text: STORM_ROUNDS[round++] } : one
  );
}

export function pictureOf(view: OregonView): string[] {
  return subject(view).map((line) => ink("yellow", line));
}

function subject(view: OregonView): Picture {
  const { ending, asking, facing } = view;
  if (ending) return view.arrival ? CITY : GRAVE;
  if (facing === "hunt") return quarryAt(view).picture;
  if (facing) return facing === "wolves" ? WOLVES : facing === "bandits" ? BANDITS : RIDERS;
  if (asking?.startsWith("fort_")) return FORT;
  return hasBlizzard(view) ? SNOW : [];
}

/**
 * The score of an arrival item by item, or a death's in one line. `widthOf` gives each line's
 * width.
 */
export function ledger(view: OregonView, widthOf: (line: number) => number): string[] {
  if (!view.ending) return [];
  if (!view.arrival) {
    return [
      `${ink("bold", `Score ${Math.min(view.mileage, TRAIL_MILES)}`)}: a point for each mile.`,
    ];
  }
  const items = earnings(view, DATES.indexOf(view.arrival));
  const total = items.reduce((sum, [, points]) => sum + points, 0);
  const lines = items.map(([reason, points], i) =>
    `${reason} ${ink("dim", ".".repeat(widthOf(i) - `${reason}  ${points}`.length))} ${points}`
  );
  return [...lines, ink("bold", "Score" + `${total}`.padStart(widthOf(items.length) - 5))];
}

/** An arrival's items stand in two columns, beside its picture. */
function scoreLines(view: OregonView): string[] {
  const lines = ledger(view, (line) => line < 4 ? 25 : 16);
  return view.arrival
    ? pictureOf(view).map((art, i) => `${lines[i]}   ${lines[4 + i]}   ${art}`)
    : lines;
}

export function spaced(...parts: string[][]): string[] {
  return parts.filter((part) => part.length > 0).flatMap((part) => ["", ...part]).slice(1);
}

export const MOTTO = "Independence to Oregon City, 1847. Two thousand miles. No refunds.";
export const AIM = "Points are for arriving, for days to spare, and for what is left in the wagon.";
export const CREDIT = "After the game by Don Rawitsch, Bill Heinemann and Paul Dillenberger";

function cover(): Frame {
  const centred = (text: string): string => text.padStart(WIDTH + text.length >> 1);
  return [
    "",
    ink(["bold", "yellow"], centred([...TITLE].join(" "))),
    ...COVER,
    "",
    centred(MOTTO),
    centred(AIM),
    "",
    ink("dim", centred(CREDIT)),
  ];
}

function panel(view: OregonView): string[] {
  const trail = `Independence ${map(view, 50)} Oregon City`;
  const lines = [trail, stockLine(view, STOCK_NAMES, WIDTH - 4)];
  const { behind, ahead } = signpost(mileOf(view));
  return boxed(view, dateOf(view), lines, WIDTH, view.arrival ? "" : `${behind}, ${ahead}`);
}

export function dateOf(view: OregonView): string {
  return longDate(view.arrival ?? view.date);
}

/** A hunt on the first day leaves the mileage below 0, and the last fortnight overshoots. */
export function mileOf(view: OregonView): number {
  return Math.min(Math.max(view.mileage, 0), TRAIL_MILES);
}

/**
 * `lines`, each of `width - 4` columns, in a box that bears the title, `date`, `place` and the
 * mile.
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

/** The trail: the way so far, the wagon or its grave, then the plains and mountains ahead. */
export function map(view: OregonView, cells: number): string {
  const { ending, arrival } = view, mile = mileOf(view);
  const cell = (mile: number): number => Math.floor((cells - 1) * mile / TRAIL_MILES);
  const land = "·".repeat(cell(MOUNTAINS_MILE)).padEnd(cells, "^");
  const wagon = ending && !arrival ? ink(["bold", "red"], "†") : ink(["bold", "yellow"], "●");
  return ink("green", "━".repeat(cell(mile))) + wagon + ink("dim", land.slice(cell(mile) + 1));
}

export function stockLine(view: OregonView, stocks: Stock[], width: number): string {
  const shopping = view.asking?.startsWith("buy_");
  let spare = width;
  const cells = stocks.map((stock) => {
    const [name, low] = STOCKS[stock], amount = view[stock];
    const text = `${stock === "cash" ? "$" : ""}${Math.max(0, amount)}`;
    spare -= name.length + 1 + text.length;
    return `${name} ${ink(["bold", amount < low && !shopping ? "red" : "cyan"], text)}`;
  });
  const gaps = cells.length - 1;
  return cells.reduce((line, cell, i) =>
    line + " ".repeat(Math.max(1, (spare + i - 1) / gaps)) + cell
  );
}

/** The news, with its gains and losses at the right: on the same line if they fit. */
export function message(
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
    ? ["FROM PRESIDENT JAMES K. POLK, WASHINGTON", welcome(longDate(arrival))]
    : ["FROM THE OREGON CITY CHAMBER OF COMMERCE", condolence(ending ?? "")];
  return [...wrap(sender, width - 2).map((line) => ink("bold", line)), ...wrap(body, width - 2)]
    .map((line) => `${ink("yellow", "┃")} ${line}`);
}
