import { escapeControls } from "../../replays/screen/escape.ts";
import type { Challenge } from "../../replays/store/club/challenges.ts";

export function challengeTitle({ daily, name }: Challenge): string {
  return daily ? `Daily challenge, ${name.slice(-10)}` : escapeControls(name);
}
