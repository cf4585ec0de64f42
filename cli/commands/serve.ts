import { isIPv6 } from "node:net";
import { InputError, messageOf } from "../../games/errors.ts";
import { ink } from "../../games/frame.ts";
import { Holder } from "../../replays/store/holds.ts";
import { dropUnplayed } from "../../replays/store/served.ts";
import type { Flags } from "../flags.ts";
import { catchInterrupts, interrupted } from "../interrupt.ts";
import { openDatabase } from "../open.ts";
import { note, print, printJson } from "../output.ts";
import { buildApp } from "../web/server/app.ts";
import { Bots } from "../web/server/bots.ts";
import { Lobby } from "../web/server/lobby.ts";
import { Matches } from "../web/server/matches.ts";
import { Pages } from "../web/server/pages.ts";
import { Players } from "../web/server/players.ts";
import { Saver } from "../web/server/writing.ts";
import { Shelf } from "../web/shelf.ts";

const DAY_MS = 86_400_000;

export async function run(flags: Flags): Promise<void> {
  const { port, host, url, code } = flags;
  using db = await openDatabase(flags, "write");
  dropUnplayed(db, Date.now() - DAY_MS);
  const shelf = await Shelf.open(flags.game);
  // The home page needs this script. If none can be built, it is better said now.
  await shelf.script();
  using pages = new Pages({
    db: db.path,
    games: shelf.games.map(({ name, inPage }) => ({ name, inPage })),
  });
  using holder = new Holder(db);
  const saver = new Saver(holder);
  using bots = new Bots(shelf);
  const players = new Players(saver), matches = new Matches(saver, bots, 1000 * flags.turn);
  using lobby = new Lobby(db, matches, pages);
  const app = buildApp({ db, shelf, pages, players, lobby, host, url, code });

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
    for (const { name, inPage } of shelf.games) {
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
