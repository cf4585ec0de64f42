import { type Bot, flappy, type FlappyView, play, runBot } from "reprise";

const bot: Bot<FlappyView> = () => ({ high, lifts, rolls }) => {
  const gap = rolls.find((roll) => roll.column > 0)?.gap ?? 9;
  return lifts === 0 && high < gap ? "flap" : "wait";
};

for (const seed of [1, 2, 3]) {
  const outcome = await runBot(play(flappy, { seed }), bot);
  console.log(`seed ${seed}: ${outcome?.score}`);
}
