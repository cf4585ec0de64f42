// The same pictures as render.ts draws, laid out for a phone.

import { type Frame, ink, NARROW_COLUMNS as WIDTH, wrap } from "../frame.ts";
import { GOODS, MENUS } from "./asks.ts";
import {
  boxed,
  COVER,
  CREDIT,
  dateOf,
  letter,
  map,
  message,
  MOTTO,
  SHOP_SIGNS,
  spaced,
  STOCK_NAMES,
  stockLine,
  STOCKS,
  TITLE,
} from "./render.ts";
import type { OregonView } from "./view.ts";

const INSIDE = WIDTH - 4;

export function renderNarrow(view: OregonView): Frame {
  const title = [ink(["bold", "yellow"], TITLE)];
  if (view.asking === "instructions") {
    // The wagon and its ox, without the mountains behind.
    const wagon = COVER.slice(4).map((line, i) => line.slice(4, i < 2 ? 30 : 4 + WIDTH));
    return spaced(title, wagon, wrap(MOTTO, WIDTH), wrap(ink("dim", CREDIT), WIDTH));
  }
  const news = sentences(view.messages).flatMap((news) => message(news, WIDTH));
  const foot = view.ending ? letter(view, WIDTH) : menu(view);
  return spaced(view.asking === "skill" ? title : panel(view), news, foot);
}

function panel(view: OregonView): string[] {
  const stocks = [STOCK_NAMES.slice(0, 3), STOCK_NAMES.slice(3)];
  return boxed(view, "1847", [
    dateOf(view).slice(0, -" 1847".length).padEnd(INSIDE),
    map(view, INSIDE),
    ...stocks.map((names) => stockLine(view, names, INSIDE)),
  ], WIDTH);
}

/** The instructions come cut into lines for a wide frame. This joins each sentence again. */
function sentences(messages: OregonView["messages"]): OregonView["messages"] {
  const whole: OregonView["messages"] = [];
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
    return [...wrap(SHOP_SIGNS[place], WIDTH), "", ...item(">", STOCKS[stock][0], hint)];
  }
  return (MENUS[view.asking ?? ""]?.items ?? []).flatMap(({ label, hint, barred }, i) => {
    const reason = barred?.(view);
    return reason ? item("-", ink("dim", label), reason) : item(`${i + 1}`, label, hint);
  });
}

function item(mark: string, name: string, hint: string): string[] {
  const hints = wrap(hint, WIDTH - 2).map((line) => `  ${ink("dim", line)}`);
  return [`${ink(["bold", "yellow"], mark)} ${name}`, ...hints];
}
