// The same pictures as render.ts draws, laid out for a phone.

import { type Frame, ink, NARROW_COLUMNS as WIDTH, wrap } from "../core/frame.ts";
import { GOODS, menuOf } from "./asks.ts";
import { signpost } from "./places.ts";
import {
  AIM,
  boxed,
  COVER,
  CREDIT,
  dateOf,
  ledger,
  letter,
  map,
  message,
  mileOf,
  MOTTO,
  pictureOf,
  shopSign,
  spaced,
  STOCK_NAMES,
  stockLine,
  STOCKS,
  story,
  TITLE,
} from "./render.ts";
import type { Message, OregonView } from "./view.ts";

const INSIDE = WIDTH - 4;

export function renderNarrow(view: OregonView): Frame {
  const title = [ink(["bold", "yellow"], TITLE)];
  if (view.asking === "instructions") {
    // The wagon and its ox, without the mountains behind.
    const wagon = COVER.slice(4).map((line, i) => line.slice(4, i < 2 ? 30 : 4 + WIDTH));
    return spaced(title, wagon, wrap(`${MOTTO} ${AIM}`, WIDTH), wrap(ink("dim", CREDIT), WIDTH));
  }
  const news = sentences(story(view)).flatMap((news) => message(news, WIDTH));
  const foot = view.ending ? letter(view, WIDTH) : menu(view);
  return spaced(
    view.asking === "skill" ? title : panel(view),
    news,
    pictureOf(view),
    foot,
    ledger(view, () => WIDTH),
  );
}

function panel(view: OregonView): string[] {
  const stocks = [STOCK_NAMES.slice(0, 3), STOCK_NAMES.slice(3)];
  return boxed(view, "1847", [
    dateOf(view).slice(0, -" 1847".length).padEnd(INSIDE),
    map(view, INSIDE),
    ...view.arrival ? [] : [signpost(mileOf(view)).ahead.padEnd(INSIDE)],
    ...stocks.map((names) => stockLine(view, names, INSIDE)),
  ], WIDTH);
}

/** The instructions come cut into lines for a wide frame. This joins each sentence again. */
function sentences(messages: Message[]): Message[] {
  const whole: Message[] = [];
  for (const news of messages) {
    const last = whole.at(-1);
    if (last && /[a-z,]$/.test(last.text)) last.text += ` ${news.text}`;
    else whole.push({ ...news });
  }
  return whole;
}

/** A shop shows only what is being bought. */
function menu(view: OregonView): string[] {
  const [place, good] = (view.asking ?? "").split("_");
  if (place === "buy" || place === "fort") {
    const { stock, hint } = GOODS[good as keyof typeof GOODS];
    return [...wrap(shopSign(view, place), WIDTH), "", ...item(">", STOCKS[stock][0], hint)];
  }
  return menuOf(view).flatMap(({ number, label, hint }) =>
    number ? item(number, label, hint) : item("-", ink("dim", label), hint)
  );
}

function item(mark: string, name: string, hint: string): string[] {
  const hints = wrap(hint, WIDTH - 2).map((line) => `  ${ink("dim", line)}`);
  return [`${ink(["bold", "yellow"], mark)} ${name}`, ...hints];
}
