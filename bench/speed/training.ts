// Compares flappy through reprise_gym with Gymnasium's own CartPole. GYMNASIUM_PYTHON names the
// Python interpreter.

import { fileURLToPath } from "node:url";
import { report, REPRISE, run } from "./measure.ts";

export function training(): void {
  const python = Deno.env.get("GYMNASIUM_PYTHON") ?? "python3";
  const [script, module] = ["./training.py", "../env"]
    .map((path) => fileURLToPath(import.meta.resolve(path)));
  const printed = run(["env", `PYTHONPATH=${module}`, python, "-B", script, ...REPRISE]);
  const rates: number[][] = JSON.parse(printed.trim().split("\n").at(-1)!);
  const [flappy, cartPole] = rates.map((rounds) => rounds.map((rate) => rate / 1e6));
  report("1,024 environments, flappy : CartPole", "M/s", flappy, cartPole);
}
