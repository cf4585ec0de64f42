// The HTML document around every page: its head, its styles, and the elements that its script uses.

import type { ComponentChildren, JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import { toJson } from "../../../replays/formats/json.ts";
import { OLDEST_BROWSERS } from "../browsers.ts";
import type { PageData } from "../protocol.ts";

/** The style sheets, in the order in which they override each other. */
const SHEETS = [
  "theme",
  "pages",
  "forms",
  "cards",
  "lists",
  "home",
  "boards",
  "contests",
  "screen",
  "targets",
  "matches",
  "controls",
  "direction-pad",
  "notes",
  "play",
  "picture",
  "replay",
];
/** Comments and indents are left out, as they would be a kilobyte of every page. */
export const STYLE: string = SHEETS
  .map((name) => Deno.readTextFileSync(new URL(`styles/${name}.css`, import.meta.url))).join("\n")
  .replace(/\/\*[^]*?\*\/|^ +/gm, "");

/** Lets a page load scripts and styles from its own origin, and nothing from any other. */
export const CONTENT_SECURITY_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; " +
  "connect-src 'self'; form-action 'self'; base-uri 'none'";

const ICON = "data:image/svg+xml," + encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="3" fill="#0b100e"/>` +
    `<path d="M3 4h2v8H3zM13 4v8L6 8z" fill="#6ee787"/></svg>`,
);

/** Renders a complete HTML document. */
export function html(title: string, head: ComponentChildren, body: ComponentChildren): string {
  return "<!doctype html>\n" + renderToString(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <link rel="icon" href={ICON} />
        {head}
      </head>
      <body>{body}</body>
    </html>,
  );
}

/**
 * Embeds the script's data as JSON. Every "<" is escaped so that it cannot end the element. That is
 * safe because JSON has "<" only inside strings.
 */
export function PageDataScript({ data }: { data: PageData }): JSX.Element {
  const __html = toJson(data).replaceAll("<", "\\u003c");
  // deno-lint-ignore react-no-danger
  return <script id="data" type="application/json" dangerouslySetInnerHTML={{ __html }} />;
}

/**
 * The element that the page's script renders into, and a notice that shows while it is empty. The
 * notice needs no script, so it also shows if the script cannot be downloaded, parsed or started.
 */
export function Stage(): JSX.Element {
  const { Safari, Chrome, Firefox } = OLDEST_BROWSERS;
  return (
    <>
      <div id="stage" />
      <div class="not-started">
        <noscript>
          <p>The games need JavaScript, which is turned off.</p>
        </noscript>
        <p>
          This page has not started. If this message stays, reload it, or update your browser: it
          needs at least Safari {Safari} (iOS {Safari}), Chrome {Chrome} or Firefox {Firefox}.
        </p>
      </div>
    </>
  );
}
