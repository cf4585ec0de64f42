import { flappy, openStore } from "reprise";

using store = openStore("games.db");
for (const { id } of store.list({ game: flappy, limit: 10 })) {
  for (const { step, view, input } of store.load(id, flappy).transitions()) {
    if (input === "flap") console.log(`step ${step}: flapped at height ${view.high}`);
  }
}
