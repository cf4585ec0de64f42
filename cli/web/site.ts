// Generates the files of a static site by crawling its pages from the home page.

import { posix } from "node:path";
import type { Database } from "../../replays/store/db/database.ts";
import { shownContests } from "./pages/challenges.tsx";
import { STYLE } from "./pages/document.tsx";
import { fileOf, scriptPath } from "./pages/layout.tsx";
import type { GameRegistry } from "./registry.ts";
import { renderRoute } from "./routes.ts";
import { contestReplays } from "./site-replays.ts";

/**
 * Yields the path and the text of each file of a static site: the assets, the home page, and
 * everything reachable from it by links. Calls `warn` for each file that is only an error page.
 */
export async function* siteFiles(
  db: Database,
  registry: GameRegistry,
  warn: (text: string) => void,
): AsyncGenerator<[string, string]> {
  const { games, site } = registry;
  yield ["assets/style.css", STYLE];
  const scripted = [undefined, ...games.filter(({ runsInBrowser }) => runsInBrowser)];
  const scripts = await Promise.all(scripted.map((entry) => registry.script(entry)));
  for (const [i, entry] of scripted.entries()) yield [scriptPath(entry), scripts[i]];
  const home = { route: "", games, site, db, query: {} };
  const replays = new Set<string>();
  for (const contest of shownContests(home).filter(({ open }) => !open)) {
    for (const id of await contestReplays(home, contest)) replays.add(id);
  }
  // Iterating over a Set also visits the paths that are added during the loop.
  const paths = new Set([fileOf("")]);
  for (const path of paths) {
    const route = path.replace(/^index\.html$|\.html$/, "");
    const { status, type, body } = await renderRoute({ ...home, route, replays });
    if (status === 403) warn(`${path} holds only a notice, as that game is still secret`);
    else if (status !== 200) {
      warn(`${path} holds only an error page; \`reprise verify\` may say why`);
    }
    yield [path, body];
    if (type !== "text/html") continue;
    // Every "<" in users' text has been escaped, so only reprise's own links match.
    for (const [, href] of body.matchAll(/<a [^<>]*?href="([\w./-]+)["#]/g)) {
      paths.add(posix.join(posix.dirname(path), href));
    }
  }
}
