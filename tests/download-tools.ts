// Downloads the tools that build a page's script, before tests use them in parallel and offline.

import { lowerSyntax, polyfillsForUsersGames } from "../cli/web/compatibility.ts";

await lowerSyntax(await polyfillsForUsersGames());
