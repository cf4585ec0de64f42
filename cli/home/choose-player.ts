// The home screen's page for registering, logging in or playing as a guest.

import { InputError } from "../../games/core/errors.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import { foldName, fullName, type Player } from "../../replays/session/names.ts";
import { findAccount, listPlayers } from "../../replays/store/club/players.ts";
import { Database } from "../../replays/store/db/database.ts";
import { askName, form, registerPlayer } from "../play/forms.ts";
import { logIn } from "../play/login.ts";
import { playerName } from "../play/setup.ts";
import { info, prompterOn } from "../terminal/questions.ts";
import { type Action, type HomeContext, pageHeader } from "./context.ts";
import { LOGO } from "./logo.ts";

export async function askForPlayer(home: HomeContext): Promise<void> {
  const players = home.read(listPlayers).sort((a, b) =>
    foldName(a.name) < foldName(b.name) ? -1 : 1
  );
  const action = await home.choose<Action>({
    header: pageHeader("WHO IS PLAYING?"),
    items: [
      {
        key: "r",
        label: "Register",
        detail: "For challenges, ratings and FURY's board",
        value: () => register(home),
      },
      { key: "g", label: "Play as a guest", value: () => playAsGuest(home) },
      ...players.map((player, i) => ({
        label: fullName(player),
        enterLabel: "log in",
        value: () => logInAs(home, player),
        gapBefore: i === 0,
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
  const player = await registerPlayer(prompterOn(home.screen), LOGO, db);
  if (typeof player === "string") home.notice = player;
  else welcome(home, player.name, player.city);
}

async function playAsGuest(home: HomeContext): Promise<void> {
  const defaultName = playerName({});
  const frame = form(
    LOGO,
    "PLAY AS A GUEST",
    escapeControls(`An empty line makes you ${defaultName}.`),
  );
  welcome(home, await askName(prompterOn(home.screen), frame, "Name") ?? defaultName, null);
}

async function logInAs(home: HomeContext, player: Player): Promise<void> {
  const account = home.read((db) => findAccount(db, player));
  if (!account) throw new InputError(`${fullName(player)} is no longer registered`);
  if (account.password && !await logIn(home.releaseScreen(), account)) return;
  welcome(home, account.name, account.city);
}
