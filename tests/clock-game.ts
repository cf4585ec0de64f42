/** Returns the source of a real-time game that never ends, and shows `label` and its ticks. */
export const clockGame = (label: string) =>
  `const ask = { id: "t", prompt: "u: up", kind: "tick", micros: 20000, keys: { u: "up" }, idle: "wait" };
export default {
  id: "clock",
  rules: 1,
  start() {
    let ticks = 0;
    return { ask, step: () => void ticks++, view: () => ticks, checkpoint: () => ({ ticks }) };
  },
  render: (ticks) => ["${label} " + ticks],
};`;
