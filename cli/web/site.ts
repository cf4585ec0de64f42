import { posix } from "node:path";
import type { Database } from "../../replays/store/database.ts";
import { fileOf, scriptPath, STYLE } from "./pages/layout.tsx";
import { replyAt } from "./routes.ts";
import type { Shelf } from "./shelf.ts";

/**
 * The path and the text of each file of a static site: the home page, and all that can be reached
 * from it. `warn` hears of a replay that is left out.
 */
export async function* siteFiles(
  db: Database,
  shelf: Shelf,
  warn: (text: string) => void,
): AsyncGenerator<[string, string]> {
  const { games } = shelf;
  yield ["assets/style.css", STYLE];
  const scripted = [undefined, ...games.filter(({ inPage }) => inPage)];
  const scripts = await Promise.all(scripted.map((shelved) => shelf.script(shelved)));
  for (const [i, shelved] of scripted.entries()) yield [scriptPath(shelved), scripts[i]];
  // A set's loop also visits what is added to it meanwhile.
  const paths = new Set([fileOf("")]);
  for (const path of paths) {
    const route = path.replace(/^index\.html$|\.html$/, "");
    const { status, type, body } = await replyAt({ route, games, db, query: {} });
    if (status !== 200) warn(`${path} holds only an error page; \`reprise verify\` may say why`);
    yield [path, body];
    if (type !== "text/html") continue;
    // Users' text has no "<" left in it, so only our own links match.
    for (const [, href] of body.matchAll(/<a [^<>]*?href="([\w./-]+)"/g)) {
      paths.add(posix.join(posix.dirname(path), href));
    }
  }
}
