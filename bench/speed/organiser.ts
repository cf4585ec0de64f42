// A simulated organiser, who runs real commands on a school's database. A refused command throws.

import { join } from "node:path";
import { fullName } from "../../replays/session/names.ts";
import { sleep } from "./load-generator.ts";
import { folder, repriseAsync } from "./measure.ts";
import { CLASS_SIZE, pupil } from "./school.ts";

/** The pause between two commands. */
const TYPING_MS = 1000;

export class Organiser {
  /** The index of the next pupil to rename or remove. These pupils are not in the lesson. */
  #nextPupil = CLASS_SIZE + 1;

  constructor(readonly db: string) {}

  /** Runs every club command once. `source` is a database whose sessions are new to the school. */
  async runEveryCommand(source: string): Promise<void> {
    const player = this.#takePupil();
    const suffix = this.#nextPupil;
    const [renamed, challenge] = [`Renamed ${suffix}`, `Cup ${suffix}`];
    const backup = join(folder, "backup.db");
    for (
      const words of [
        ["players", "list"],
        ["players", "add", `Newcomer ${suffix}, Class 1`],
        ["players", "rename", player, renamed],
        ["players", "password", renamed],
        ["challenge", "create", challenge, "--game", "fury", "--closes", "in 2 days"],
        ["challenge", "list"],
        ["challenge", "edit", challenge, "--closes", "in 3 days"],
        ["challenge", "close", challenge],
        ["scores", "flappy"],
        ["scores", "duel"],
        ["stats", "flappy"],
        ["list", "--player", renamed],
        ["delete", await this.findSession(player)],
        ["players", "remove", renamed, "--yes"],
        ["backup", backup],
        ["import", source],
      ]
    ) {
      await sleep(TYPING_MS);
      await this.#run(...words);
    }
    await Deno.remove(backup);
  }

  /**
   * Returns the id of a player's latest flight. By default, the player is the next to be removed.
   */
  async findSession(player = fullName(pupil(this.#nextPupil))): Promise<string> {
    const listed = await this.#run("list", "flappy", "--player", player, "--limit", "1", "--json");
    return JSON.parse(listed)[0].id;
  }

  delete(id: string): Promise<string> {
    return this.#run("delete", id);
  }

  /** Removes a pupil who has played all year. */
  removePupil(): Promise<string> {
    return this.#run("players", "remove", this.#takePupil(), "--yes");
  }

  #takePupil(): string {
    return fullName(pupil(this.#nextPupil++));
  }

  #run(...words: string[]): Promise<string> {
    return repriseAsync(...words, "--db", this.db);
  }
}
