import { posix } from "node:path";
import type { Database } from "../../replays/store/db/database.ts";
import { fileOf, scriptPath, STYLE } from "./pages/layout.tsx";
import { renderRoute } from "./routes.ts";
import type { GameRegistry } from "./registry.ts";

/**
 * The path and the text of each file of a static site: the home page, and all that can be reached
 * from it. `warn` hears of a replay that is left out.
 */
export async function* siteFiles(
  db: Database,
  registry: GameRegistry,
  warn: (text: string) => void,
): AsyncGenerator<[string, string]> {
  const { games } = registry;
  yield ["assets/style.css", STYLE];
  const scripted = [undefined, ...games.filter(({ inPage }) => inPage)];
  const scripts = await Promise.all(scripted.map((entry) => registry.script(entry)));
  for (const [i, entry] of scripted.entries()) yield [scriptPath(entry), scripts[i]];
  // A set's loop also visits what is added to it meanwhile.
  const paths = new Set([fileOf("")]);
  for (const path of paths) {
    const route = path.replace(/^index\.html$|\.html$/, "");
    const { status, type, body } = await renderRoute({ route, games, db, query: {} });
    if (status !== 200) warn(`${path} holds only an error page; \`reprise verify\` may say why`);
    yield [path, body];
    if (type !== "text/html") continue;
    // Users' text has no "<" left in it, so only our own links match.
    for (const [, href] of body.matchAll(/<a [^<>]*?href="([\w./-]+)"/g)) {
      paths.add(posix.join(posix.dirname(path), href));
    }
  }
}
