import { isIPv6 } from "node:net";
import { InputError, messageOf } from "../../games/core/errors.ts";
import { ink } from "../../games/core/frame.ts";
import { SessionLock } from "../../replays/store/sessions/locks.ts";
import { dropUnplayed } from "../../replays/store/sessions/owners.ts";
import type { Flags } from "../flags/parsers.ts";
import { catchInterrupts, interrupted } from "../process/interrupt.ts";
import { openDatabase } from "../lookup/sessions.ts";
import { note, print, printJson } from "../process/output.ts";
import { buildApp } from "../web/server/app.ts";
import { Bots } from "../web/server/bots.ts";
import { Lobby } from "../web/server/lobby.ts";
import { Matches } from "../web/server/matches.ts";
import { Pages } from "../web/server/pages.ts";
import { Players } from "../web/server/players.ts";
import { Saver } from "../web/server/writing.ts";
import { GameRegistry } from "../web/registry.ts";

const DAY_MS = 86_400_000;

export async function run(flags: Flags): Promise<void> {
  const { port, host, url, code } = flags;
  using db = await openDatabase(flags, "write");
  if (db.hasWalBug) {
    note(
      `${ink("yellow", "Warning")}: the SQLite in Deno ${Deno.version.deno} can, very rarely, ` +
        "damage a database that two programs write to at once. Upgrade to Deno 2.9.1 or later.",
    );
  }
  dropUnplayed(db, Date.now() - DAY_MS);
  const registry = await GameRegistry.open(flags.game);
  // The home page needs this script. If none can be built, it is better said now.
  await registry.script();
  using pages = new Pages({
    db: db.path,
    games: registry.games.map(({ name, inPage }) => ({ name, inPage })),
  });
  using lock = new SessionLock(db);
  const saver = new Saver(lock);
  using bots = new Bots(registry);
  const players = new Players(saver), matches = new Matches(saver, bots, 1000 * flags.turn);
  using lobby = new Lobby(db, matches, pages);
  const app = buildApp({ db, registry, pages, players, lobby, host, url, code });

  catchInterrupts();
  const server = listen(host, port, app.fetch);
  const [first, ...others] = [...url ? [url.href] : [], ...addressesOf(server.addr)];
  if (flags.json) printJson({ url: first });
  else {
    print(
      `Serving on ${ink("bold", first)}`,
      ...others.map((other) => `and on ${ink("bold", other)}`),
    );
    if (!url && /^(127\.|::1$)/.test(server.addr.hostname)) {
      note("Only this machine can reach it. To share it, add --host 0.0.0.0.");
    }
    for (const { name, inPage } of registry.games) {
      if (!inPage) note(`A browser cannot run ${name}, so the server runs every step of it.`);
    }
    note("Ctrl-C stops the server. Games go on where they were when it starts again.");
  }
  if (!interrupted.aborted) {
    await new Promise((resolve) => interrupted.addEventListener("abort", resolve));
  }
  server.shutdown();
  await Promise.all([players.settled(), matches.settled()]);
}

function listen(
  hostname: string,
  port: number,
  fetch: Deno.ServeHandler<Deno.NetAddr>,
): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname, port, onListen(): void {} }, fetch);
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
    const why = error instanceof Deno.errors.AddrInUse
      ? "another program is using that port; choose one with --port"
      : error instanceof Deno.errors.AddrNotAvailable
      ? "that is not an address of this machine; --host 0.0.0.0 takes them all"
      : messageOf(error);
    throw new InputError(`cannot listen on ${hostname}, port ${port}: ${why}`);
  }
}

/** The addresses that reach the server, those to share first. */
function addressesOf({ hostname, port }: Deno.NetAddr): string[] {
  const everywhere = hostname === "0.0.0.0" || hostname === "::";
  const shared = Deno.networkInterfaces().map(({ address }) => address)
    .filter((address) => !isIPv6(address) && !address.startsWith("127."));
  return (everywhere ? [...shared, "127.0.0.1"] : [hostname])
    .map((address) => `http://${isIPv6(address) ? `[${address}]` : address}:${port}/`);
}
