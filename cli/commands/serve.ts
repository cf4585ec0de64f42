import { type AddressInfo, isIPv6 } from "node:net";
import { InputError, messageOf } from "../../games/core/errors.ts";
import { ink } from "../../games/core/frame.ts";
import { escapeControls } from "../../replays/screen/escape.ts";
import {
  type CommandDefinition,
  defineCommand,
  flag,
  type FlagValues,
  toggle,
} from "../flags/declare.ts";
import { path, webAddress, wholeNumber } from "../flags/parsers.ts";
import { SESSION_FLAGS } from "../flags/shared.ts";
import { SITE_FLAGS } from "../flags/site.ts";
import { openDatabase } from "../lookup/database.ts";
import { sessionCommand } from "../process/command-line.ts";
import { catchInterrupts, interrupted } from "../process/interrupt.ts";
import { print, printError, printJson, printNote } from "../process/output.ts";
import { GameRegistry } from "../web/registry.ts";
import { listen } from "../web/server/http.ts";
import { Supervisor } from "../web/server/supervisor.ts";
import type { WatchServer } from "../web/server/watch/watch-server.ts";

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
  watch: toggle("--watch", "reload your own games at each save, in their open pages (unranked)"),
  ...SITE_FLAGS,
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
    warn(
      `the SQLite in Deno ${Deno.version.deno} can, very rarely, damage a database that two ` +
        "programs write to at once. Upgrade to Deno 2.9.1 or later.",
    );
  }
  using watch = flags.watch ? await openWatchServer(flags) : undefined;
  await watch?.loaded;
  const openRegistry = (): Promise<GameRegistry> => GameRegistry.open(flags.game, flags);
  const registry = await openRegistry();
  // Build the home page's script now, so that a failure is reported at start-up.
  await registry.script();
  await using supervisor = new Supervisor(db, {
    registry,
    host,
    url,
    code,
    turnMs: 1000 * flags.turn,
    reportError: printError,
    replayCommand: (id) => sessionCommand(flags, "replay", id),
    warn,
    note: (message) => printNote(escapeControls(message)),
  });

  const handler = await watch?.serve(db.path, supervisor, openRegistry) ??
    supervisor.fetch.bind(supervisor);

  catchInterrupts();
  const server = await listen(host, port, handler).catch((error) => cannotListen(flags, error));
  await supervisor.ready(interrupted);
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
    if (watch) printNote("Your own games reload whenever you save them, and are not ranked.");
    printNote("Ctrl-C stops the server. Games go on where they were when it starts again.");
  }
  await supervisor.run(interrupted);
  server.close();
}

async function openWatchServer({ game = [] }: Flags): Promise<WatchServer> {
  const { WatchServer } = await import("../web/server/watch/watch-server.ts");
  return WatchServer.open(game, {
    problem: ({ message, place }) =>
      printNote(ink("red", message), ...place, "Waiting for a save."),
    reloaded: (path) => printNote(`Reloaded ${escapeControls(path)}.`),
  });
}

function warn(message: string): void {
  printNote(`${ink("yellow", "Warning")}: ${escapeControls(message)}`);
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
