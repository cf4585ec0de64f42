import { type Frame, ink, wrap } from "../frame.ts";
import { GOODS, MENUS } from "./asks.ts";
import { longDate } from "./calendar.ts";
import { MOUNTAINS_MILE, type Stock, TRAIL_MILES } from "./state.ts";
import { condolence, welcome } from "./text.ts";
import type { OregonView } from "./view.ts";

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

export function render(view: OregonView): Frame {
  if (view.asking === "instructions") return cover();
  const news = view.messages.flatMap((news) => message(news, WIDTH));
  if (view.asking === "skill") return spaced([ink(["bold", "yellow"], TITLE)], news, menu(view));
  const [top, trail, stocks, bottom] = panel(view);
  const foot = view.ending ? letter(view, WIDTH) : menu(view);
  const roomy = spaced([top, trail, stocks, bottom], news, foot);
  // A very bad fortnight loses the blank lines and the map, but none of the news.
  return roomy.length <= HEIGHT ? roomy : [top, stocks, bottom, ...news, ...foot];
}

export function spaced(...parts: string[][]): string[] {
  return parts.filter((part) => part.length > 0).flatMap((part) => ["", ...part]).slice(1);
}

export const MOTTO = "Independence to Oregon City, 1847. Two thousand miles. No refunds.";
export const CREDIT = "After the game by Don Rawitsch, Bill Heinemann and Paul Dillenberger";

function cover(): Frame {
  const centred = (text: string): string => text.padStart(WIDTH + text.length >> 1);
  return [
    "",
    ink(["bold", "yellow"], centred([...TITLE].join(" "))),
    ...COVER,
    "",
    centred(MOTTO),
    ink("dim", centred(CREDIT)),
  ];
}

function panel(view: OregonView): string[] {
  const trail = `Independence ${map(view, 50)} Oregon City`;
  return boxed(view, dateOf(view), [trail, stockLine(view, STOCK_NAMES, WIDTH - 4)], WIDTH);
}

export function dateOf(view: OregonView): string {
  return longDate(view.arrival ?? view.date);
}

/** A hunt on the first day leaves the mileage below 0, and the last fortnight overshoots. */
function mileOf(view: OregonView): number {
  return Math.min(Math.max(view.mileage, 0), TRAIL_MILES);
}

/** `lines`, each of `width - 4` columns, in a box that bears the title, `corner` and the mileage. */
export function boxed(view: OregonView, corner: string, lines: string[], width: number): string[] {
  const progress = `Mile ${mileOf(view)} of ${TRAIL_MILES}`;
  const side = ink("dim", "│");
  const rule = (used: number): string => "─".repeat(width - used);
  return [
    `${ink("dim", "╭─")} ${ink(["bold", "yellow"], TITLE)} ` +
    `${ink("dim", rule(8 + TITLE.length + corner.length))} ${corner} ${ink("dim", "─╮")}`,
    ...lines.map((line) => `${side} ${line} ${side}`),
    `${ink("dim", `╰${rule(5 + progress.length)}`)} ${progress} ${ink("dim", "─╯")}`,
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
  { tone, text, changes }: OregonView["messages"][number],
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
  if (place === "buy" || place === "fort") return shop(place, good);
  const items = MENUS[id]?.items ?? [];
  const width = Math.max(...items.map(({ label }) => label.length)) + 3;
  return items.map(({ label, hint, barred }, i) => {
    const reason = barred?.(view);
    if (reason) return ink("dim", `  -  ${label.padEnd(width)}${reason}`);
    return `  ${ink(["bold", "yellow"], `${i + 1}`)}  ${label.padEnd(width)}${ink("dim", hint)}`;
  });
}

export const SHOP_SIGNS = {
  buy: "INDEPENDENCE GENERAL STORE. $1 buys a dollar's worth, or 50 bullets.",
  fort: "FORT TRADING POST. $1 buys 66 cents' worth, and part dollars are lost.",
};

function shop(place: "buy" | "fort", current: string): string[] {
  const goods = Object.entries(GOODS).filter(([good]) => place === "buy" || good !== "oxen");
  return [
    SHOP_SIGNS[place],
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
