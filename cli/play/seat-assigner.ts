// Decides who plays each seat of a match, from `--seat` and the defaults.

import { InputError, quote, withErrorPlace } from "../../games/core/errors.ts";
import type { Game } from "../../games/core/game.ts";
import { defaultOpponent } from "../../replays/play/opponent.ts";
import type { Seat } from "../../replays/session/header.ts";
import type { Log } from "../../replays/session/log.ts";
import { readName } from "../../replays/session/names.ts";
import { isBuiltInBot } from "../../replays/session/seats.ts";
import { seatNumber } from "../flags/parsers.ts";
import type { PlayFlags } from "./flags.ts";
import {
  choosePlayer,
  choosePlayerWithLogin,
  isLive,
  type Lineup,
  openScript,
  playerName,
} from "./setup.ts";

/** The name of every unnamed player after the first. */
const GUEST = "guest";

/**
 * The player of a seat that `--seat` does not fill. A string is a bot's name. An object means the
 * user (the person at the keyboard, or their `--bot` or `--script`), with the name and city that
 * the seat already has, if any.
 */
type DefaultPlayer = string | Partial<Pick<Seat, "player" | "city">>;

/** Parses the `--seat` flags into a map from seat number to the text that names its player. */
function parseSeatFlags(game: Game, flags: PlayFlags): Map<number, string> {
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

/** Fills seats one at a time. People share the keyboard, or standard input if nobody plays live. */
class SeatAssigner {
  /** The flags without `--bot` and `--script`. */
  readonly #personFlags: PlayFlags;
  /** The `--bot` or `--script` that plays for the user, once it has a seat. */
  #userProgram: Lineup | undefined;
  /** The script on standard input that answers for people when nobody plays live. */
  #piped: Lineup | undefined;
  #nameTaken = false;

  constructor(readonly game: Game, readonly flags: PlayFlags) {
    const headless = flags.headless || flags.script === "-";
    this.#personFlags = { ...flags, bot: undefined, script: undefined, headless };
  }

  /**
   * Whether the user's script plays every seat: true for `--script`, and for a pipe with `@game`.
   */
  get hasWholeScript(): boolean {
    return this.flags.script !== undefined || this.#piped?.script?.game !== undefined;
  }

  /** Whether `--bot` or `--script` was given but has no seat. */
  get hasUnseatedProgram(): boolean {
    return Boolean(this.flags.bot || this.flags.script) && !this.#userProgram;
  }

  async fromFlag(text: string): Promise<Lineup | undefined> {
    const [, kind, rest] = /^(human|script)(?:\s*:\s*(.*))?$/is.exec(text) ?? [];
    if (kind?.toLowerCase() === "human") {
      return this.#person(
        rest === undefined ? undefined : withErrorPlace("--seat", () => readName(rest, 60)),
      );
    }
    if (kind && !rest) throw new InputError("--seat needs the script's file, as in 0=script:a.txt");
    if (rest === "-") throw new InputError("for standard input, leave the seat to --script -");
    if (!kind && !/^\S+\.(txt|script)$/i.test(text)) {
      return choosePlayer(this.game, { ...this.#personFlags, bot: [text], player: undefined });
    }
    const script = await openScript(rest ?? text);
    return { script, who: { origin: "script", player: this.#nextName() ?? playerName({}) } };
  }

  async fromDefault(fallback: DefaultPlayer): Promise<Lineup | undefined> {
    if (typeof fallback === "string") return this.fromFlag(fallback);
    const { flags } = this;
    const user = flags.bot || flags.script
      ? this.#userProgram ??= await choosePlayer(this.game, flags)
      : await this.#person(fallback.player && GUEST);
    return user && (user.bot ? user : { ...user, who: { ...user.who, ...fallback } });
  }

  /**
   * Returns `--player` for the first unnamed player, and `GUEST` for the rest. Undefined means the
   * user's login name.
   */
  #nextName(): string | undefined {
    if (this.#nameTaken) return GUEST;
    this.#nameTaken = true;
    return this.flags.player;
  }

  async #person(name = this.#nextName()): Promise<Lineup | undefined> {
    const flags = { ...this.#personFlags, player: name };
    if (name === GUEST && isLive(flags)) return choosePlayer(this.game, flags);
    if (isLive(flags)) return choosePlayerWithLogin(this.game, flags);
    const { script } = this.flags.script === "-"
      ? this.#userProgram ??= await choosePlayer(this.game, this.flags)
      : this.#piped ??= await choosePlayer(this.game, flags);
    return { script, who: { origin: "script", player: playerName(flags) } };
  }
}

/** Renames the bots that differ but would be stored under one name. */
async function nameBotsApart(perSeat: Lineup[]): Promise<void> {
  const seated = [...new Set(perSeat)].filter(({ bot }) => bot);
  if (seated.length < 2) return;
  const { withDistinctNames } = await import("../../bench/bots/distinct-names.ts");
  const bots = withDistinctNames(
    // A name from --player is a chosen one.
    seated.map(({ bot, who: { player } }) =>
      player === bot!.player ? bot! : { ...bot!, player, isNamed: true }
    ),
  );
  seated.forEach((lineup, i) => lineup.who.player = bots[i].player);
}

/**
 * Fills every seat, from `--seat` or else from `defaultFor`. Returns undefined if a player quits at
 * the password prompt.
 */
async function fillSeats(
  game: Game,
  flags: PlayFlags,
  defaultFor: (seat: number, assigner: SeatAssigner) => DefaultPlayer,
): Promise<Lineup | undefined> {
  const named = parseSeatFlags(game, flags);
  const assigner = new SeatAssigner(game, flags);
  const perSeat: Lineup[] = [];
  for (let seat = 0; seat < game.seats!; seat++) {
    const text = named.get(seat);
    const player =
      await (text ? assigner.fromFlag(text) : assigner.fromDefault(defaultFor(seat, assigner)));
    if (!player) return;
    perSeat.push(player);
  }
  if (assigner.hasUnseatedProgram) {
    throw new InputError(`--seat leaves no seat for ${flags.bot ? "--bot" : "--script"}`);
  }
  await nameBotsApart(perSeat);
  const seats = perSeat.map(({ who: { origin, player, city = null } }) => ({
    origin,
    player,
    city,
  }));
  const first = ["live", "script", "bot"]
    .flatMap((kind) => seats.filter(({ origin }) => origin === kind))[0];
  const scripts = perSeat.flatMap(({ script }) => script ?? []);
  return {
    perSeat,
    who: { ...first, seats },
    script: scripts.find(({ seed }) => seed !== undefined) ?? scripts[0],
    warnings: perSeat.flatMap(({ warnings = [] }) => warnings),
  };
}

/**
 * Returns the lineup for a new match. The user has seat 0, and the game's default opponent has the
 * other seats that `--seat` does not fill. There are two exceptions, which programs rely on: a
 * script of a whole game plays every seat, and so does any script or bot if the game has no bot
 * called `best`.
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
 * Returns the lineup for a branch. Built-in bots keep their seats, and the user has the others. The
 * user always has `userSeat`, which defaults to the seat whose `turn` it is if only built-in bots
 * played. `seats` are the parent session's, with their players' current names.
 */
export async function branchLineup(
  game: Game,
  flags: PlayFlags,
  seats: readonly Seat[],
  { turn, userSeat }: { turn: number; userSeat?: number },
): Promise<Lineup | undefined> {
  const open = [...seats.keys()].filter((seat) => !isBuiltInBot(game, seats[seat]));
  if (open.length === 0 && (!flags.seat || flags.bot || flags.script)) userSeat ??= turn;
  if (flags.player !== undefined) userSeat ??= open.includes(turn) ? turn : open[0];
  const warnings: string[] = [];
  const lineup = await fillSeats(game, flags, (seat) => {
    const { origin, player, city } = seats[seat];
    if (seat === userSeat) return {};
    if (!open.includes(seat)) return player;
    if (origin !== "bot") return { player, city };
    if (!flags.bot) {
      warnings.push(`Seat ${seat} was a bot's that is not built in. --seat ${seat}=BOT brings it.`);
    }
    return {};
  });
  return lineup && { ...lineup, warnings: [...lineup.warnings!, ...warnings] };
}

/**
 * Returns the lineup for continuing a match, and throws if any seat's player would change. A script
 * or a bot that is not built in must be given again with `--seat`.
 */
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
    // Release 0.1.0 did not tell two bots of one name apart.
    const isSame = [player, lineup!.perSeat![seat].bot?.player].includes(seats[seat].player);
    if (origin !== seats[seat].origin || (origin === "bot" && !isSame)) refuse(seat);
  }
  return lineup;
}
