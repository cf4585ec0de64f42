// The forms for entering a name and for registering. `logo` is shown at the top of each form.

import { InputError } from "../../games/core/errors.ts";
import { type Frame, wrap } from "../../games/core/frame.ts";
import { type Player, readName } from "../../replays/session/names.ts";
import { hashPassword } from "../../replays/store/club/passwords.ts";
import { findAccount, register } from "../../replays/store/club/players.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { confirm, errorText, heading, info, type Prompter } from "../terminal/questions.ts";

export const CANCELLED_NOTICE = info("Cancelled: the name or the city was left empty.");

export function form(logo: Frame, title: string, ...lines: string[]): Frame {
  return [...logo, heading(title), "", ...lines.flatMap((line) => wrap(line)).map(info)];
}

/** Prompts until a valid name or city is typed. Returns undefined for an empty line. */
export async function askName(
  io: Prompter,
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

/** Prompts for a name and a city. Returns undefined if either is left empty. */
export async function askNameAndCity(
  io: Prompter,
  logo: Frame,
  title: string,
): Promise<Player | undefined> {
  const frame = form(logo, title, "A player is a name and a city. An empty line goes back.");
  const name = await askName(io, frame, "Name");
  const city = name && await askName(io, [...frame, "", ...wrap(`Name: ${name}`)], "City");
  return name && city ? { name, city } : undefined;
}

/**
 * Shows the registration form. Returns the new player, or a message that says why there is none.
 */
export async function registerPlayer(
  io: Prompter,
  logo: Frame,
  db: Database,
): Promise<Player | string> {
  const player = await askNameAndCity(io, logo, "REGISTER");
  if (!player) return CANCELLED_NOTICE;
  const isNew = !findAccount(db, player) &&
    register(db, { ...player, password: await newPassword(io, logo) });
  return isNew ? player : errorText(`${player.name} of ${player.city} is already registered.`);
}

async function newPassword(io: Prompter, logo: Frame): Promise<string | null> {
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
