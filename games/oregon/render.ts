import { type Frame, ink, wrap } from "../frame.ts";
import { GOODS, MENUS } from "./asks.ts";
import { longDate } from "./calendar.ts";
import { MOUNTAINS_MILE, type Stock, TRAIL_MILES } from "./state.ts";
import { condolence, welcome } from "./text.ts";
import type { OregonView } from "./view.ts";

const WIDTH = 79;
const HEIGHT = 21;
const TITLE = "THE OREGON TRAIL";

/** Each stock's name on screen, and the amount below which it shows in red. */
const STOCKS: Readonly<Record<Stock, readonly [name: string, low: number]>> = {
  food: ["Food", 25],
  ammunition: ["Bullets", 200],
  clothing: ["Clothing", 21],
  supplies: ["Supplies", 20],
  animals: ["Oxen", 150],
  cash: ["Cash", 20],
};

const COVER = String.raw`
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
  const news = view.messages.flatMap(message);
  if (view.asking === "skill") return spaced([ink(["bold", "yellow"], TITLE)], news, menu(view));
  const [top, trail, stocks, bottom] = panel(view);
  const foot = view.ending ? letter(view) : menu(view);
  const roomy = spaced([top, trail, stocks, bottom], news, foot);
  // A very bad fortnight loses the blank lines and the map, but none of the news.
  return roomy.length <= HEIGHT ? roomy : [top, stocks, bottom, ...news, ...foot];
}

function spaced(...parts: string[][]): string[] {
  return parts.filter((part) => part.length > 0).flatMap((part) => ["", ...part]).slice(1);
}

function cover(): Frame {
  const centred = (text: string): string => text.padStart(WIDTH + text.length >> 1);
  return [
    "",
    ink(["bold", "yellow"], centred([...TITLE].join(" "))),
    ...COVER,
    "",
    centred("Independence to Oregon City, 1847. Two thousand miles. No refunds."),
    ink("dim", centred("After the game by Don Rawitsch, Bill Heinemann and Paul Dillenberger")),
  ];
}

function panel(view: OregonView): string[] {
  const date = longDate(view.arrival ?? view.date);
  // A hunt on the first day leaves the mileage below 0, and the last fortnight overshoots.
  const mile = Math.min(Math.max(view.mileage, 0), TRAIL_MILES);
  const progress = `Mile ${mile} of ${TRAIL_MILES}`;
  const side = ink("dim", "│");
  const rule = (used: number): string => "─".repeat(WIDTH - used);
  return [
    `${ink("dim", "╭─")} ${ink(["bold", "yellow"], TITLE)} ` +
    `${ink("dim", rule(8 + TITLE.length + date.length))} ${date} ${ink("dim", "─╮")}`,
    `${side} Independence ${map(mile, view)} Oregon City ${side}`,
    `${side} ${stockLine(view)} ${side}`,
    `${ink("dim", `╰${rule(5 + progress.length)}`)} ${progress} ${ink("dim", "─╯")}`,
  ];
}

/** The trail: the way so far, the wagon or its grave, then the plains and mountains ahead. */
function map(mile: number, { ending, arrival }: OregonView): string {
  const cells = 50;
  const cell = (mile: number): number => Math.floor((cells - 1) * mile / TRAIL_MILES);
  const land = "·".repeat(cell(MOUNTAINS_MILE)).padEnd(cells, "^");
  const wagon = ending && !arrival ? ink(["bold", "red"], "†") : ink(["bold", "yellow"], "●");
  return ink("green", "━".repeat(cell(mile))) + wagon + ink("dim", land.slice(cell(mile) + 1));
}

function stockLine(view: OregonView): string {
  const shopping = view.asking?.startsWith("buy_");
  let spare = WIDTH - 4;
  const cells = Object.entries(STOCKS).map(([stock, [name, low]]) => {
    const amount = view[stock as Stock];
    const text = `${stock === "cash" ? "$" : ""}${Math.max(0, amount)}`;
    spare -= name.length + 1 + text.length;
    return `${name} ${ink(["bold", amount < low && !shopping ? "red" : "cyan"], text)}`;
  });
  const gaps = cells.length - 1;
  return cells.reduce((line, cell, i) => line + " ".repeat((spare + i - 1) / gaps) + cell);
}

/** The news, with its gains and losses at the right: on the same line if they fit. */
function message({ tone, text, changes }: OregonView["messages"][number]): string[] {
  const lines = wrap(text, WIDTH);
  const inked = tone === "plain"
    ? lines
    : lines.map((line) => ink(tone === "good" ? "green" : "red", line));
  const tally = Object.entries(changes).map(([key, amount]) => {
    const name = key === "mileage" ? "miles" : STOCKS[key as Stock][0].toLowerCase();
    return `${name} ${amount > 0 ? "+" : ""}${amount}`;
  }).join(", ");
  if (!tally) return inked;
  const room = WIDTH - lines[lines.length - 1].length;
  const beside = room >= tally.length + 2;
  return [
    ...inked.slice(0, beside ? -1 : undefined),
    (beside ? inked[inked.length - 1] : "") + ink("dim", tally.padStart(beside ? room : WIDTH)),
  ];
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

function shop(place: "buy" | "fort", current: string): string[] {
  const heading = place === "buy"
    ? "INDEPENDENCE GENERAL STORE. $1 buys a dollar's worth, or 50 bullets."
    : "FORT TRADING POST. $1 buys 66 cents' worth, and part dollars are lost.";
  const goods = Object.entries(GOODS).filter(([good]) => place === "buy" || good !== "oxen");
  return [
    heading,
    ...goods.map(([good, { stock, hint }]) => {
      const name = STOCKS[stock][0].padEnd(11);
      return `  ${good === current ? ink(["bold", "yellow"], `>  ${name}`) : `   ${name}`}` +
        ink("dim", hint);
    }),
  ];
}

function letter({ ending, arrival }: OregonView): string[] {
  const [sender, body] = arrival
    ? ["FROM PRESIDENT JAMES K. POLK, WASHINGTON", welcome(longDate(arrival))]
    : ["FROM THE OREGON CITY CHAMBER OF COMMERCE", condolence(ending ?? "")];
  return [ink("bold", sender), ...wrap(body, WIDTH - 2)].map((line) =>
    `${ink("yellow", "┃")} ${line}`
  );
}
