// Replaces replays/api/store.ts in a bundle, so that a game can import "reprise" in a browser.

export function openStore(): never {
  throw new Error("a browser has no database to open");
}
