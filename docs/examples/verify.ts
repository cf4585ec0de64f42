import { openStore } from "reprise";

using store = openStore("games.db");
const mismatch = store.verify("last");
if (mismatch) {
  const { step, field, expected, found } = mismatch;
  console.log(`step ${step}, ${field}: expected ${expected}, found ${found}`);
  Deno.exitCode = 1;
} else console.log("verified");
