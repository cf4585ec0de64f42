import { type AddressInfo, isIPv6 } from "node:net";
import { InputError, messageOf } from "../../games/core/errors.ts";
import { ink } from "../../games/core/frame.ts";
import { hasSeats } from "../../games/core/game.ts";
import { SessionLock } from "../../replays/store/sessions/locks.ts";
import { deleteUnplayed } from "../../replays/store/sessions/owners.ts";
import { unrankUnplayedMatches } from "../../replays/store/sessions/sessions.ts";
import {
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { path, webAddress, wholeNumber } from "../flags/parsers.ts";
import { SESSION_FLAGS } from "../flags/shared.ts";
import { openDatabase } from "../lookup/database.ts";
import { catchInterrupts, interrupted } from "../process/interrupt.ts";
import { print, printError, printJson, printNote } from "../process/output.ts";
import { GameRegistry } from "../web/registry.ts";
import { buildApp } from "../web/server/app.ts";
import { BotPool } from "../web/server/bots.ts";
import { HostedGames } from "../web/server/hosted-games.ts";
import { listen } from "../web/server/http.ts";
import { Lobby } from "../web/server/lobby.ts";
import { PageWorker } from "../web/server/pages.ts";
import { Saver } from "../web/server/saver.ts";
import { TimedShots } from "../web/server/timed-shots.ts";

const DAY_MS = 86_400_000;

const FLAGS = {
  port: flag("--port <n>", "the port; 0 picks a free one", wholeNumber(0, 65_535)).default(8000),
  host: flag("--host <address>", "the address to listen on; 0.0.0.0 shares it", path)
    .default("127.0.0.1"),
  url: flag("--url <address>", "its public address, behind a reverse proxy", webAddress),
  code: flag("--code <word>", "let only those who know this word register", path),
  turn: flag(
    "--turn <seconds>",
    "the time for a turn in a match between people",
    wholeNumber(1, 86_400),
  ).default(60),
  ...SESSION_FLAGS,
  json: toggle("--json", "print the address as JSON once it listens"),
};
type Flags = FlagValues<typeof FLAGS>;

export const command: CommandDefinition = defineCommand({
  flags: FLAGS,
  run,
});

async function run(flags: Flags): Promise<void> {
  const { port, host, url, code } = flags;
  using db = await openDatabase(flags, "write");
  if (db.hasWalBug) {
    printNote(
      `${ink("yellow", "Warning")}: the SQLite in Deno ${Deno.version.deno} can, very rarely, ` +
        "damage a database that two programs write to at once. Upgrade to Deno 2.9.1 or later.",
    );
  }
  deleteUnplayed(db, Date.now() - DAY_MS);
  const registry = await GameRegistry.open(flags.game);
  for (const { game } of registry.games) if (hasSeats(game)) unrankUnplayedMatches(db, game);
  // Build the home page's script now, so that a failure is reported at start-up.
  await registry.script();
  using pages = new PageWorker({
    db: db.path,
    games: registry.games.map(({ name, runsInBrowser }) => ({ name, runsInBrowser })),
  });
  using lock = new SessionLock(db);
  using bots = new BotPool();
  const turnMs = 1000 * flags.turn;
  await using games = new HostedGames({
    db,
    saver: new Saver(lock),
    bots,
    timedShots: new TimedShots(),
    turnMs,
    reportError: printError,
  });
  using lobby = new Lobby(games, pages);
  const app = buildApp({
    db,
    registry,
    pages,
    games,
    lobby,
    reportError: printError,
    host,
    url,
    code,
  });

  catchInterrupts();
  const server = await listen(host, port, app.fetch).catch((error) => cannotListen(flags, error));
  const bound = server.address() as AddressInfo;
  const [first, ...others] = [...url ? [url.href] : [], ...addressesOf(bound)];
  if (flags.json) printJson({ url: first });
  else {
    print(
      `Serving on ${ink("bold", first)}`,
      ...others.map((other) => `and on ${ink("bold", other)}`),
    );
    if (!url && /^(127\.|::1$)/.test(bound.address)) {
      printNote("Only this machine can reach it. To share it, add --host 0.0.0.0.");
    }
    for (const { name, runsInBrowser } of registry.games) {
      if (!runsInBrowser) {
        printNote(`A browser cannot run ${name}, so the server runs every step of it.`);
      }
    }
    printNote("Ctrl-C stops the server. Games go on where they were when it starts again.");
  }
  if (!interrupted.aborted) {
    await new Promise((resolve) => interrupted.addEventListener("abort", resolve));
  }
  server.close();
}

const LISTEN_ERRORS: Record<string, string> = {
  EADDRINUSE: "another program is using that port; choose one with --port",
  EADDRNOTAVAIL: "that is not an address of this machine; --host 0.0.0.0 takes them all",
};

function cannotListen({ host, port }: Flags, error: Error & { code?: string }): never {
  if (error instanceof Deno.errors.NotCapable) throw error;
  const why = LISTEN_ERRORS[error.code ?? ""] ?? messageOf(error);
  throw new InputError(`cannot listen on ${host}, port ${port}: ${why}`);
}

/** Returns the server's URLs, with those that other machines can reach first. */
function addressesOf({ address: hostname, port }: AddressInfo): string[] {
  const everywhere = hostname === "0.0.0.0" || hostname === "::";
  const shared = Deno.networkInterfaces().map(({ address }) => address)
    .filter((address) => !isIPv6(address) && !address.startsWith("127."));
  return (everywhere ? [...shared, "127.0.0.1"] : [hostname])
    .map((address) => `http://${isIPv6(address) ? `[${address}]` : address}:${port}/`);
}
