// Saying who is playing, on the home screen.

import { InputError } from "../../games/core/errors.ts";
import { fold, fullName, type Player } from "../../replays/session/names.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { Database } from "../../replays/store/db/database.ts";
import { findAccount, listPlayers } from "../../replays/store/club/players.ts";
import { askName, enrol, form } from "../play/forms.ts";
import { logIn } from "../play/login.ts";
import { playerName } from "../play/setup.ts";
import { askerOn, info } from "../terminal/questions.ts";
import { type Action, headed, type HomeContext } from "./context.ts";
import { LOGO } from "./logo.ts";

export async function choosePlayer(home: HomeContext): Promise<void> {
  const players = home.read(listPlayers).sort((a, b) => fold(a.name) < fold(b.name) ? -1 : 1);
  const action = await home.choose<Action>({
    head: headed("WHO IS PLAYING?"),
    items: [
      {
        key: "r",
        label: "Register",
        detail: "For challenges, ratings and FURY's board",
        value: () => register(home),
      },
      { key: "g", label: "Play as a guest", value: () => beGuest(home) },
      ...players.map((player, i) => ({
        label: fullName(player),
        verb: "log in",
        value: () => admit(home, player),
        apart: i === 0,
      })),
    ],
  });
  await action?.();
}

function welcome(home: HomeContext, name: string, city: string | null): void {
  home.who = { player: name, city };
  home.notice = info(escapeControls(`Welcome, ${name}.`));
}

async function register(home: HomeContext): Promise<void> {
  using db = new Database(home.path, "write");
  const player = await enrol(askerOn(home.screen), LOGO, db);
  if (typeof player === "string") home.notice = player;
  else welcome(home, player.name, player.city);
}

async function beGuest(home: HomeContext): Promise<void> {
  const usual = playerName({});
  const frame = form(LOGO, "PLAY AS A GUEST", escapeControls(`An empty line makes you ${usual}.`));
  welcome(home, await askName(askerOn(home.screen), frame, "Name") ?? usual, null);
}

async function admit(home: HomeContext, player: Player): Promise<void> {
  const account = home.read((db) => findAccount(db, player));
  if (!account) throw new InputError(`${fullName(player)} is no longer registered`);
  if (account.password && !await logIn(home.releaseScreen(), account)) return;
  welcome(home, account.name, account.city);
}
