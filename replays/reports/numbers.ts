// Numbers as they are shown to people.

/** `1 step`, `2,000 steps`. */
export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A number with thousands separators, the same in every locale. */
export function figure(value: number, decimals = 0): string {
  return value.toFixed(decimals).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}
