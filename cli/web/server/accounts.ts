// Registering, logging in and changing a password. Each gives the token of a new login.

import { digest } from "../../../replays/session/digest.ts";
import { fold, type Player, playerKey, readName } from "../../../replays/session/names.ts";
import type { Database } from "../../../replays/store/db/database.ts";
import { startLogin } from "../../../replays/store/club/logins.ts";
import { authenticate, hashPassword } from "../../../replays/store/club/passwords.ts";
import { type Account, register, setPassword } from "../../../replays/store/club/players.ts";
import { MIN_PASSWORD } from "../pages/account.tsx";
import { HttpError, orBadRequest } from "../pages/error.tsx";
import type { Visitor } from "../visitor.ts";
import { RateLimiter } from "./limits.ts";
import { retryWhileBusy } from "./saver.ts";

/** A form as it was sent. A field that is missing reads as empty. */
export type Form = (field: string) => string;

const MINUTE_MS = 60_000;
const TOO_MANY = "Too many tries. Wait a minute, and try again.";

export class Accounts {
  // Wrong passwords are counted by account, never by address, so a class is not locked out.
  readonly #wrongFromBrowser = new RateLimiter(5, MINUTE_MS);
  readonly #wrongInAll = new RateLimiter(20, MINUTE_MS);
  /** The browsers that have logged in to an account, which others' guesses do not keep out. */
  readonly #trusted = new Set<string>();
  readonly #registrations = new RateLimiter(120, MINUTE_MS);
  #hashing: Promise<unknown> = Promise.resolve();

  /** With a `code`, only those who know it may register. */
  constructor(readonly db: Database, readonly code?: string) {}

  async register(form: Form, address: string): Promise<string> {
    if (!this.#registrations.take(address)) throw new HttpError(429, TOO_MANY);
    if (this.code !== undefined && digest(fold(form("code"))) !== digest(fold(this.code))) {
      throw new HttpError(403, "That is not the club's code. The organiser can tell you it.");
    }
    const account = { ...playerIn(form), password: await this.#hash(form("password")) };
    return this.#logIn(account, () => {
      if (register(this.db, account)) return;
      throw new HttpError(
        409,
        "That name is taken in that city or team. If it is yours, log in, or ask the organiser " +
          "for a password.",
      );
    });
  }

  async logIn(form: Form, visitor: Visitor): Promise<string> {
    const wrong = "No player has that name, city or team, and password. If you have forgotten " +
      "yours, or never had one, the organiser can set it.";
    return this.#logIn(await this.#check(playerIn(form), form("password"), visitor, wrong));
  }

  /** Ends the player's logins in every other browser. */
  async changePassword(form: Form, visitor: Visitor): Promise<string> {
    const wrong = "That is not your present password.";
    const account = await this.#check(visitor.player!, form("present"), visitor, wrong);
    const password = await this.#hash(form("password"));
    return this.#logIn({ ...account, password }, () => setPassword(this.db, account, password));
  }

  async #check(
    player: Player,
    password: string,
    visitor: Visitor,
    wrong: string,
  ): Promise<Account> {
    const key = playerKey(player), pair = `${visitor.guest} ${key}`;
    // A guess counts before it is checked, so that sending many at once gains nothing.
    const count = (cost: number): boolean =>
      this.#wrongFromBrowser.take(pair, cost) &&
      (this.#trusted.has(pair) || this.#wrongInAll.take(key, cost));
    if (!count(1)) throw new HttpError(429, TOO_MANY);
    const account = await this.#inTurn(() => authenticate(this.db, player, password));
    if (!account) throw new HttpError(403, wrong);
    count(-1);
    this.#trusted.add(pair);
    return account;
  }

  #hash(password: string): Promise<string> {
    if ([...password].length >= MIN_PASSWORD) return this.#inTurn(() => hashPassword(password));
    throw new HttpError(400, `A password needs at least ${MIN_PASSWORD} characters.`);
  }

  /** Hashing takes a core for a while, so it is done for one person at a time. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#hashing.then(work, work);
    this.#hashing = done;
    return done;
  }

  async #logIn(account: Account, first?: () => void): Promise<string> {
    const { db } = this;
    const token = await retryWhileBusy(
      db,
      () => db.transaction(() => (first?.(), startLogin(db, account))),
    );
    if (token === undefined) throw new HttpError(409, "The account has just changed. Try again.");
    return token;
  }
}

function playerIn(form: Form): Player {
  return {
    name: orBadRequest("That name cannot be used", () => readName(form("name"))),
    city: orBadRequest("That city or team cannot be used", () => readName(form("city"))),
  };
}
