// Renders the same content as render.ts, laid out for a phone.

import { type Frame, ink, NARROW_COLUMNS as WIDTH, wrap } from "../core/frame.ts";
import { GOODS, menuOf } from "./asks.ts";
import { signpost } from "./places.ts";
import {
  boxed,
  COVER,
  CREDIT,
  dateOf,
  joinSections,
  letter,
  messageLines,
  mileOf,
  MOTTO,
  newsWithStormText,
  OBJECTIVE,
  pictureOf,
  scoreBreakdown,
  shopSign,
  STOCK_NAMES,
  stockLine,
  STOCKS,
  TITLE,
  trailMap,
} from "./render.ts";
import type { Message, OregonView } from "./view.ts";

const INNER_WIDTH = WIDTH - 4;
/** A small phone would have to shrink the text of a taller frame too far. */
const MAX_LINES = 32;

export function renderNarrow(view: OregonView): Frame {
  const title = [ink(["bold", "yellow"], TITLE)];
  if (view.asking === "instructions") {
    // Crop the cover to the wagon and its ox, without the mountains behind them.
    const wagon = COVER.slice(4).map((line, i) => line.slice(4, i < 2 ? 30 : 4 + WIDTH));
    return joinSections(
      title,
      wagon,
      wrap(`${MOTTO} ${OBJECTIVE}`, WIDTH),
      wrap(ink("dim", CREDIT), WIDTH),
    );
  }
  const head = view.asking === "skill" ? title : panel(view);
  const linesOf = (news: Message[]): string[] =>
    joinSentences(news).flatMap((message) => messageLines(message, WIDTH));
  const news = linesOf(newsWithStormText(view));
  const foot = (isCompact: boolean): string[] =>
    joinSections(
      view.ending ? letter(view, WIDTH) : menu(view, isCompact),
      scoreBreakdown(view, () => WIDTH),
    );
  const fits = (frame: string[]): string[] | undefined =>
    frame.length <= MAX_LINES ? frame : undefined;
  // If the frame is too tall, drop the picture and shorten the menu, and then merge repeated news.
  return fits(joinSections(head, news, pictureOf(view), foot(false))) ??
    fits(joinSections(head, news, foot(true))) ??
    joinSections(head, linesOf(view.messages), foot(true));
}

function panel(view: OregonView): string[] {
  const stocks = [STOCK_NAMES.slice(0, 3), STOCK_NAMES.slice(3)];
  return boxed(view, "1847", [
    dateOf(view).slice(0, -" 1847".length).padEnd(INNER_WIDTH),
    trailMap(view, INNER_WIDTH),
    ...view.arrival ? [] : [signpost(mileOf(view)).ahead.padEnd(INNER_WIDTH)],
    ...stocks.map((names) => stockLine(view, names, INNER_WIDTH)),
  ], WIDTH);
}

/** Rejoins the sentences of the instructions, which are split into lines for the wide frame. */
function joinSentences(messages: Message[]): Message[] {
  const joined: Message[] = [];
  for (const news of messages) {
    const last = joined.at(-1);
    if (last && /[a-z,]$/.test(last.text)) last.text += ` ${news.text}`;
    else joined.push({ ...news });
  }
  return joined;
}

/** Renders the current menu. In a shop, only the item that is being bought is shown. */
function menu(view: OregonView, isCompact: boolean): string[] {
  const [place, good] = (view.asking ?? "").split("_");
  if (place === "buy" || place === "fort") {
    const { stock, hint } = GOODS[good as keyof typeof GOODS];
    return [...wrap(shopSign(view, place), WIDTH), "", ...item(">", STOCKS[stock][0], hint)];
  }
  return menuOf(view).flatMap(({ number, label, hint }) =>
    item(number ?? "-", number ? label : ink("dim", label), hint, isCompact)
  );
}

/** Renders an item with its hint below it, or with `isCompact` after it. */
function item(mark: string, name: string, hint: string, isCompact = false): string[] {
  const [first, ...rest] = isCompact
    ? wrap(`${name} ${ink("dim", hint)}`, WIDTH - 2)
    : [name, ...wrap(hint, WIDTH - 2).map((line) => ink("dim", line))];
  return [`${ink(["bold", "yellow"], mark)} ${first}`, ...rest.map((line) => `  ${line}`)];
}
