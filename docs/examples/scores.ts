import { flappy, openStore } from "reprise";

using store = openStore("games.db");
// Only games played by hand are ranked, so a program's games need `all`.
for (const { rank, name, score } of store.scores(flappy, { all: true, limit: 10 })) {
  console.log(`${rank}. ${name} ${score}`);
}
