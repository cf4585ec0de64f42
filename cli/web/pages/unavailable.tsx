// The page that answers every request while the server has no database.

import { html, STYLE } from "./document.tsx";

const RETRY_SECONDS = "5";

/** The page holds its own styles, because nothing else is served meanwhile. */
export function unavailableResponse(reason: string): Response {
  const page = html(
    "The server has paused",
    // deno-lint-ignore react-no-danger
    <style dangerouslySetInnerHTML={{ __html: STYLE }} />,
    <main>
      <h1>The server has paused</h1>
      <p role="alert">{reason}</p>
      <p>This page will load by itself once the file is back, and games go on where they were.</p>
    </main>,
  );
  return new Response(page, {
    status: 503,
    headers: {
      "Content-Type": "text/html; charset=utf-8",
      "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
      "Cache-Control": "no-store",
      "Retry-After": RETRY_SECONDS,
      Refresh: RETRY_SECONDS,
    },
  });
}
