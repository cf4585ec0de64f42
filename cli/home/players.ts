// Saying who is playing, on the home screen.

import { InputError } from "../../games/errors.ts";
import { fold, fullName, type Player } from "../../replays/names.ts";
import { inert } from "../../replays/screen/inert.ts";
import { Database } from "../../replays/store/database.ts";
import { findAccount, listPlayers } from "../../replays/store/players.ts";
import { askName, enrol, form } from "../play/forms.ts";
import { logIn } from "../play/login.ts";
import { playerName } from "../play/setup.ts";
import { askerOn, info } from "../terminal/questions.ts";
import { type Action, headed, type House } from "./house.ts";
import { LOGO } from "./logo.ts";

export async function choosePlayer(house: House): Promise<void> {
  const players = house.read(listPlayers).sort((a, b) => fold(a.name) < fold(b.name) ? -1 : 1);
  const action = await house.choose<Action>({
    head: headed("WHO IS PLAYING?"),
    items: [
      {
        key: "r",
        label: "Register",
        detail: "For challenges, ratings and FURY's board",
        value: () => register(house),
      },
      { key: "g", label: "Play as a guest", value: () => beGuest(house) },
      ...players.map((player, i) => ({
        label: fullName(player),
        verb: "log in",
        value: () => admit(house, player),
        apart: i === 0,
      })),
    ],
  });
  await action?.();
}

function welcome(house: House, name: string, city: string | null): void {
  house.who = { player: name, city };
  house.notice = info(inert(`Welcome, ${name}.`));
}

async function register(house: House): Promise<void> {
  using db = new Database(house.path, "write");
  const player = await enrol(askerOn(house.screen), LOGO, db);
  if (typeof player === "string") house.notice = player;
  else welcome(house, player.name, player.city);
}

async function beGuest(house: House): Promise<void> {
  const usual = playerName({});
  const frame = form(LOGO, "PLAY AS A GUEST", inert(`An empty line makes you ${usual}.`));
  welcome(house, await askName(askerOn(house.screen), frame, "Name") ?? usual, null);
}

async function admit(house: House, player: Player): Promise<void> {
  const account = house.read((db) => findAccount(db, player));
  if (!account) throw new InputError(`${fullName(player)} is no longer registered`);
  if (account.password && !await logIn(house.handOver(), account)) return;
  welcome(house, account.name, account.city);
}
