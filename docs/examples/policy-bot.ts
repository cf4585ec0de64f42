// Plays the network that train_flappy.py wrote:
//   reprise eval flappy --bot simple policy-bot.ts --allow read=policy.json

import { type Bot, flappy, type FlappyView } from "reprise";

const units: number[][] = JSON.parse(Deno.readTextFileSync("policy.json"));

const bot: Bot<FlappyView> = () => (view) => {
  // These are the very numbers that the trainer was given.
  const inputs = flappy.observation!.encode(view), { length } = inputs;
  let votes = 0;
  for (const unit of units) {
    let sum = unit[length];
    for (let i = 0; i < length; i++) sum += unit[i] * inputs[i];
    votes += Math.tanh(sum) * unit[length + 1];
  }
  return votes > 0 ? "flap" : "wait";
};

export default bot;
