/** Splits as many of `waiting` as it can into groups of `size`, the nearest in rating first. */
export function nearestGroups<T extends { rating: number }>(waiting: T[], size: number): T[][] {
  const left = waiting.toSorted((a, b) => a.rating - b.rating), groups: T[][] = [];
  while (left.length >= size) {
    const spreads = left.slice(size - 1).map((highest, i) => highest.rating - left[i].rating);
    groups.push(left.splice(spreads.indexOf(Math.min(...spreads)), size));
  }
  return groups;
}
