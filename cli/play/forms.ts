// The forms that ask who someone is. Each has the `logo` of the menus that show it.

import { InputError } from "../../games/core/errors.ts";
import type { Frame } from "../../games/core/frame.ts";
import { type Player, readName } from "../../replays/session/names.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { hashPassword } from "../../replays/store/club/passwords.ts";
import { findAccount, register } from "../../replays/store/club/players.ts";
import { type Asker, confirm, heading, info, problem } from "../terminal/questions.ts";

export const LEFT_EMPTY = info("Cancelled: the name or the city was left empty.");

export function form(logo: Frame, title: string, ...lines: string[]): Frame {
  return [...logo, heading(title), "", ...lines.map(info)];
}

/** A name or a city, or nothing if it is left empty. */
export async function askName(
  io: Asker,
  frame: Frame,
  prompt: string,
): Promise<string | undefined> {
  for (let error: string | undefined;;) {
    const typed = await io.ask({ frame, prompt, optional: true, error });
    try {
      return typed.trim() ? readName(typed) : undefined;
    } catch (cause) {
      if (!(cause instanceof InputError)) throw cause;
      error = `That will not do: ${cause.message}.`;
    }
  }
}

/** A name and a city, or nothing if either is left empty. */
export async function identify(io: Asker, logo: Frame, title: string): Promise<Player | undefined> {
  const frame = form(logo, title, "A player is a name and a city. An empty line goes back.");
  const name = await askName(io, frame, "Name");
  const city = name && await askName(io, [...frame, "", `Name: ${name}`], "City");
  return name && city ? { name, city } : undefined;
}

/** Registers a player. Returns them, or else a line that says why not. */
export async function enrol(io: Asker, logo: Frame, db: Database): Promise<Player | string> {
  const player = await identify(io, logo, "REGISTER");
  if (!player) return LEFT_EMPTY;
  const isNew = !findAccount(db, player) &&
    register(db, { ...player, password: await newPassword(io, logo) });
  return isNew ? player : problem(`${player.name} of ${player.city} is already registered.`);
}

async function newPassword(io: Asker, logo: Frame): Promise<string | null> {
  const why = "A password keeps others on this computer from playing as you.";
  const frame = form(logo, "REGISTER", why);
  if (!await confirm(io, frame, "Set a password?")) return null;
  const page = { frame, secret: true, optional: true };
  for (let error: string | undefined;; error = "The two did not match. Try again.") {
    const prompt = "Password (not shown; empty for none)";
    const first = await io.ask({ ...page, prompt, error });
    if (first === "") return null;
    const second = await io.ask({ ...page, prompt: "The same again" });
    if (first === second) return hashPassword(first);
  }
}
