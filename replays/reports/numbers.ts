// Numbers as they are shown to people.

/** Returns a count with its noun, such as `1 step` or `2,000 steps`. */
export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Formats a number with thousands separators, the same way in every locale. */
export function formatNumber(value: number, decimals = 0): string {
  return value.toFixed(decimals).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}
