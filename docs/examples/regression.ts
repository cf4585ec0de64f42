import { verifyRecording } from "reprise";

const mismatch = verifyRecording(Deno.readTextFileSync("game.jsonl"));
if (mismatch) throw new Error(`the game has changed: ${JSON.stringify(mismatch)}`);
