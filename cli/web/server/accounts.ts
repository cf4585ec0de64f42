// Registering, logging in and changing a password. Each returns the token of a new login.

import { digest } from "../../../replays/session/digest.ts";
import { foldName, type Player, playerKey, readName } from "../../../replays/session/names.ts";
import { LOGIN_MS, startLogin } from "../../../replays/store/club/logins.ts";
import { authenticate, hashPassword, MIN_PASSWORD } from "../../../replays/store/club/passwords.ts";
import {
  type Account,
  findAccount,
  register,
  setPassword,
} from "../../../replays/store/club/players.ts";
import { currentName } from "../../../replays/store/club/renames.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { HttpError, orBadRequest } from "../errors.ts";
import { ExpiringMap } from "./expiring-map.ts";
import { RateLimiter } from "./limits.ts";
import { retryWhileBusy } from "./saver.ts";

/** Returns the value of a submitted form's field, or "" if the field is missing. */
export type Form = (field: string) => string;

const MINUTE_MS = 60_000;
const TOO_MANY = "Too many tries. Wait a minute, and try again.";

export class Accounts {
  // Wrong passwords are counted by account, never by IP address, so that a class that shares an
  // address is not locked out.
  readonly #failuresPerBrowser = new RateLimiter(5, MINUTE_MS);
  readonly #failuresPerAccount = new RateLimiter(20, MINUTE_MS);
  /**
   * The pairs of browser and account that have logged in, for as long as a login lasts. They skip
   * the per-account limit, so that other people's guesses cannot lock an owner out.
   */
  readonly #trusted = new ExpiringMap<true>(LOGIN_MS);
  readonly #registrations = new RateLimiter(120, MINUTE_MS);
  #hashQueue: Promise<unknown> = Promise.resolve();

  /** If `code` is given, a visitor must enter it to register. */
  constructor(readonly db: Database, readonly code?: string) {}

  async register(form: Form, address: string): Promise<string> {
    if (!this.#registrations.take(address)) throw new HttpError(429, TOO_MANY);
    if (this.code !== undefined && digest(foldName(form("code"))) !== digest(foldName(this.code))) {
      throw new HttpError(403, "That is not the club's code. The organiser can tell you it.");
    }
    const account = { ...readPlayer(form), password: await this.#hash(form("password")) };
    return this.#startLogin(account, () => {
      // A renamed player's old name stays theirs, or it would give them fresh attempts.
      const isFormerName = playerKey(this.#resolve(account)) !== playerKey(account);
      if (!isFormerName && register(this.db, account)) return;
      throw new HttpError(
        409,
        "That name is taken in that city or team. If it is yours, log in, or ask the organiser " +
          "for a password.",
      );
    });
  }

  async logIn(form: Form, browser: string): Promise<string> {
    const failureMessage =
      "No player has that name, city or team, and password. If you have forgotten " +
      "yours, or never had one, the organiser can set it.";
    const player = this.#resolve(readPlayer(form));
    return this.#startLogin(
      await this.#checkPassword(player, form("password"), browser, failureMessage),
    );
  }

  /** Changes the password, which also logs the player out of every other browser. */
  async changePassword(form: Form, player: Player, browser: string): Promise<string> {
    const failureMessage = "That is not your present password.";
    const account = await this.#checkPassword(
      player,
      form("present"),
      browser,
      failureMessage,
    );
    const password = await this.#hash(form("password"));
    return this.#startLogin(
      { ...account, password },
      () => setPassword(this.db, account, password),
    );
  }

  /** Returns the present name of a renamed player. Any other name is returned as it is. */
  #resolve(player: Player): Player {
    return currentName(this.db, player, Date.now()) ?? player;
  }

  async #checkPassword(
    player: Player,
    password: string,
    browser: string,
    failureMessage: string,
  ): Promise<Account> {
    const key = playerKey(player);
    const browserKey = `${browser} ${key}`;
    // Guesses are counted against one password, so a new password starts with none.
    const hash = findAccount(this.db, player)?.password;
    // A guess is counted before it is checked, so that parallel guesses cannot exceed the limit.
    // The count is refunded if the password is right.
    const count = (cost: number): boolean =>
      this.#failuresPerBrowser.take(`${browserKey} ${hash}`, cost) &&
      (this.#trusted.get(browserKey) || this.#failuresPerAccount.take(`${key} ${hash}`, cost));
    if (!count(1)) throw new HttpError(429, TOO_MANY);
    const account = await this.#enqueueHash(() => authenticate(this.db, player, password));
    if (!account) throw new HttpError(403, failureMessage);
    count(-1);
    this.#trusted.set(browserKey, true);
    return account;
  }

  #hash(password: string): Promise<string> {
    if ([...password].length >= MIN_PASSWORD) {
      return this.#enqueueHash(() => hashPassword(password));
    }
    throw new HttpError(400, `A password needs at least ${MIN_PASSWORD} characters.`);
  }

  /** Queues `work`. Hashing keeps a CPU core busy, so only one password is hashed at a time. */
  #enqueueHash<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#hashQueue.then(work, work);
    this.#hashQueue = done;
    return done;
  }

  async #startLogin(account: Account, beforeLogin?: () => void): Promise<string> {
    const { db } = this;
    const token = await retryWhileBusy(
      db,
      () =>
        db.transaction(() => {
          beforeLogin?.();
          return startLogin(db, account);
        }),
    );
    if (token === undefined) throw new HttpError(409, "The account has just changed. Try again.");
    return token;
  }
}

function readPlayer(form: Form): Player {
  return {
    name: orBadRequest("That name cannot be used", () => readName(form("name"))),
    city: orBadRequest("That city or team cannot be used", () => readName(form("city"))),
  };
}
