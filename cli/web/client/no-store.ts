// In a bundle, this takes the place of replays/api/store.ts, so that "reprise" can be imported.

export function openStore(): never {
  throw new Error("a browser has no database to open");
}
