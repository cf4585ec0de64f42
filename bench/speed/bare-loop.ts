// Plays flappy's first seeds with a command, as fast as one step a message allows, and prints the
// number of steps on standard error. Its arguments are the number of seeds and the command.

import { SeededRng } from "../../games/core/rng.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { botRng, drawBotSeed } from "../../replays/play/bot.ts";

const [seeds, command] = Deno.args;
new Deno.Command("mkfifo", { args: ["in.fifo", "out.fifo"] }).outputSync();
const bot = new Deno.Command("sh", { args: ["-c", `exec ${command} <in.fifo >out.fifo`] }).spawn();
const input = Deno.openSync("in.fifo", { write: true });
const output = Deno.openSync("out.fifo");
for (const pipe of ["in.fifo", "out.fifo"]) Deno.removeSync(pipe);

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const buffer = new Uint8Array(65_536);
const options = flappy.options({});
let steps = 0;
for (let seed = 1; seed <= Number(seeds); seed++) {
  const run = flappy.start(options, { rng: new SeededRng(seed), epochMs: 0 });
  const botSeed = drawBotSeed(botRng(seed));
  for (let first = true; !run.outcome; first = false, steps++) {
    const request = { game: flappy.id, first, botSeed, view: run.view(), ask: run.ask };
    input.writeSync(encoder.encode(`${JSON.stringify(request)}\n`));
    let line = "";
    while (!line.endsWith("\n")) {
      line += decoder.decode(buffer.subarray(0, output.readSync(buffer) ?? Deno.exit(1)));
    }
    run.step(JSON.parse(line).input);
  }
}
input.close();
await bot.status;
console.error(String(steps));
