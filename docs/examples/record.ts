import { flappy, openStore, play } from "reprise";

const session = play(flappy, { seed: 42, player: "example" });
while (!session.outcome) session.answer(session.view().high < 9 ? "flap" : "wait");

using store = openStore("games.db");
store.save(session);
console.log(`reprise replay ${session.id} --db games.db`);
