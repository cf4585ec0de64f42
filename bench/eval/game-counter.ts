// Counts a batch's games as they end. Results reach the main thread only in whole chunks and in
// order, which can be minutes later, so the threads keep this count in shared memory.

/** The number of games that were played, and the number that did not have to be. */
export type GameCounter = Uint32Array<SharedArrayBuffer>;

const INDEX = { played: 0, reused: 1 };

export function newGameCounter(): GameCounter {
  return new Uint32Array(new SharedArrayBuffer(2 * Uint32Array.BYTES_PER_ELEMENT));
}

export function addGames(
  counter: GameCounter | undefined,
  kind: keyof typeof INDEX,
  games: number,
): void {
  if (counter) Atomics.add(counter, INDEX[kind], games);
}

export function readGames(counter: GameCounter, kind: keyof typeof INDEX): number {
  return Atomics.load(counter, INDEX[kind]);
}
