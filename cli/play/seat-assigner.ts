// `--seat`: who plays each seat of a game for several.

import { at, InputError, quote } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { defaultOpponent } from "../../replays/play/opponent.ts";
import type { Seat } from "../../replays/session/header.ts";
import type { Log } from "../../replays/session/log.ts";
import { readName } from "../../replays/session/names.ts";
import { isBuiltInBot } from "../../replays/session/seats.ts";
import { seatNumber } from "../flags/parsers.ts";
import type { PlayFlags } from "./flags.ts";
import { choosePlayer, isLive, type Lineup, openScript, playerName, seatPlayer } from "./setup.ts";

/** The name of each further person who has not given one. */
const GUEST = "guest";

/**
 * Who has a seat that `--seat` leaves open: a bot by its name, or else the user, who may have a name
 * there already. The user is the person at the keyboard, or their `--bot` or `--script`.
 */
type Usual = string | Partial<Pick<Seat, "player" | "city">>;

/** The player that `--seat` names for each seat. */
function readSeats(game: Game, flags: PlayFlags): Map<number, string> {
  const named = new Map<number, string>();
  for (const text of flags.seat ?? []) {
    const [, number, player] = /^([^=]*)=\s*(\S.*?)\s*$/s.exec(text) ?? [];
    if (!player) {
      throw new InputError(
        `--seat takes a seat and its player, as in 0=human or 1=random, not ${quote(text)}`,
      );
    }
    const seat = seatNumber(game, number);
    if (named.has(seat)) throw new InputError(`--seat fills seat ${seat} twice`);
    named.set(seat, player);
  }
  return named;
}

/** Fills one seat after another. People share the keyboard, or without one standard input. */
class SeatAssigner {
  readonly #keyboard: PlayFlags;
  #standIn: Lineup | undefined;
  #piped: Lineup | undefined;
  #nameTaken = false;

  constructor(readonly game: Game, readonly flags: PlayFlags) {
    const headless = flags.headless || flags.script === "-";
    this.#keyboard = { ...flags, bot: undefined, script: undefined, headless };
  }

  /** Whether the user's script is one of a whole game. A pipe says so with `@game`. */
  get hasWholeScript(): boolean {
    return this.flags.script !== undefined || this.#piped?.script?.game !== undefined;
  }

  /** Whether `--bot` or `--script` was given, and has no seat. */
  get hasSpare(): boolean {
    return Boolean(this.flags.bot || this.flags.script) && !this.#standIn;
  }

  async named(text: string): Promise<Lineup | undefined> {
    const [, kind, rest] = /^(human|script)(?:\s*:\s*(.*))?$/is.exec(text) ?? [];
    if (kind?.toLowerCase() === "human") {
      return this.#person(rest === undefined ? undefined : at("--seat", () => readName(rest, 60)));
    }
    if (kind && !rest) throw new InputError("--seat needs the script's file, as in 0=script:a.txt");
    if (rest === "-") throw new InputError("for standard input, leave the seat to --script -");
    if (!kind && !/^\S+\.(txt|script)$/i.test(text)) {
      return choosePlayer(this.game, { ...this.#keyboard, bot: [text], player: undefined });
    }
    const script = await openScript(rest ?? text);
    return { script, who: { origin: "script", player: this.#nextName() ?? playerName({}) } };
  }

  async usual(usual: Usual): Promise<Lineup | undefined> {
    if (typeof usual === "string") return this.named(usual);
    const { flags } = this;
    const user = flags.bot || flags.script
      ? this.#standIn ??= await choosePlayer(this.game, flags)
      : await this.#person(usual.player && GUEST);
    return user && (user.bot ? user : { ...user, who: { ...user.who, ...usual } });
  }

  /** The first player without a name has that of `--player`, or the user's. */
  #nextName(): string | undefined {
    if (this.#nameTaken) return GUEST;
    this.#nameTaken = true;
    return this.flags.player;
  }

  async #person(name = this.#nextName()): Promise<Lineup | undefined> {
    const flags = { ...this.#keyboard, player: name };
    if (name === GUEST && isLive(flags)) return choosePlayer(this.game, flags);
    if (isLive(flags)) return seatPlayer(this.game, flags);
    const { script } = this.flags.script === "-"
      ? this.#standIn ??= await choosePlayer(this.game, this.flags)
      : this.#piped ??= await choosePlayer(this.game, flags);
    return { script, who: { origin: "script", player: playerName(flags) } };
  }
}

/** Nothing if someone leaves at their password. */
async function fillSeats(
  game: Game,
  flags: PlayFlags,
  usual: (seat: number, assigner: SeatAssigner) => Usual,
): Promise<Lineup | undefined> {
  const named = readSeats(game, flags),
    assigner = new SeatAssigner(game, flags),
    each: Lineup[] = [];
  for (let seat = 0; seat < game.seats!; seat++) {
    const text = named.get(seat);
    const player = await (text ? assigner.named(text) : assigner.usual(usual(seat, assigner)));
    if (!player) return;
    each.push(player);
  }
  if (assigner.hasSpare) {
    throw new InputError(`--seat leaves no seat for ${flags.bot ? "--bot" : "--script"}`);
  }
  const seats = each.map(({ who: { origin, player, city = null } }) => ({ origin, player, city }));
  const first = ["live", "script", "bot"]
    .flatMap((kind) => seats.filter(({ origin }) => origin === kind))[0];
  const scripts = each.flatMap(({ script }) => script ?? []);
  return {
    each,
    who: { ...first, seats },
    script: scripts.find(({ seed }) => seed !== undefined) ?? scripts[0],
    warnings: each.flatMap(({ warnings = [] }) => warnings),
  };
}

/**
 * In a new game the user has seat 0, and the game's default opponent has the seats that `--seat`
 * leaves. There are two exceptions, which programs rely on: a script of a whole game has every
 * seat, and so does any script or bot in a game that has no bot called `best`.
 */
export function newLineup(game: Game, flags: PlayFlags): Promise<Lineup | undefined> {
  const hasOpponent = isLive(flags) || game.bots?.best !== undefined;
  return fillSeats(
    game,
    flags,
    (seat, assigner) =>
      seat > 0 && hasOpponent && !assigner.hasWholeScript ? defaultOpponent(game) : {},
  );
}

/**
 * In a branch, built-in bots keep their seats, and the user has the others. The user has `taken`
 * in any case, which is the seat whose `turn` it is if only built-in bots played. `seats` are the
 * parent's, under the names that their players have now.
 */
export async function branchLineup(
  game: Game,
  flags: PlayFlags,
  seats: readonly Seat[],
  { turn, taken }: { turn: number; taken?: number },
): Promise<Lineup | undefined> {
  const open = [...seats.keys()].filter((seat) => !isBuiltInBot(game, seats[seat]));
  if (open.length === 0 && (!flags.seat || flags.bot || flags.script)) taken ??= turn;
  if (flags.player !== undefined) taken ??= open.includes(turn) ? turn : open[0];
  const warnings: string[] = [];
  const lineup = await fillSeats(game, flags, (seat) => {
    const { origin, player, city } = seats[seat];
    if (seat === taken) return {};
    if (!open.includes(seat)) return player;
    if (origin !== "bot") return { player, city };
    if (!flags.bot) {
      warnings.push(`Seat ${seat} was a bot's that is not built in. --seat ${seat}=BOT brings it.`);
    }
    return {};
  });
  return lineup && { ...lineup, warnings: [...lineup.warnings!, ...warnings] };
}

/** A game that goes on keeps its players. `--seat` brings a script or a bot's program again. */
export async function sameLineup(
  game: Game,
  flags: PlayFlags,
  log: Log,
): Promise<Lineup | undefined> {
  const seats = log.seats!;
  const refuse = (seat: number): never => {
    const { origin, player } = seats[seat];
    const how = origin === "live"
      ? "who plays it at this terminal"
      : `so give it ${origin === "bot" ? "that bot" : "a script"} with --seat ${seat}=...`;
    throw new InputError(`seat ${seat} of this game belongs to ${quote(player)}, ${how}`);
  };
  const lineup = await fillSeats(game, flags, (seat) => {
    const { origin, player, city } = seats[seat];
    if (origin !== "bot") return { player, city };
    return isBuiltInBot(game, seats[seat]) ? player : refuse(seat);
  });
  for (const [seat, { origin, player }] of lineup?.who.seats?.entries() ?? []) {
    if (origin !== seats[seat].origin || (origin === "bot" && player !== seats[seat].player)) {
      refuse(seat);
    }
  }
  return lineup;
}
