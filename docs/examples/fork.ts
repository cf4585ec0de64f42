import { oregon, play, runBot } from "reprise";

const trip = play(oregon, { seed: 1 });
await runBot(trip, oregon.bots!.best, { maxSteps: 20 });

let arrivals = 0;
for (let seed = 1; seed <= 100; seed++) {
  const outcome = await runBot(trip.fork({ seed }), oregon.bots!.best);
  if (outcome?.ending === "arrived") arrivals++;
}
console.log(`${arrivals} of 100 futures arrive`);
