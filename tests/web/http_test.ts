import assert from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, connect } from "node:net";
import { listen } from "../../cli/web/server/http.ts";
import { within } from "../deadline.ts";

Deno.test("a client that stops reading is dropped, and its download is released", async () => {
  const released = Promise.withResolvers<void>();
  const endless = new ReadableStream({
    pull: (controller) => controller.enqueue(new Uint8Array(2 ** 16)),
    cancel: () => released.resolve(),
  });
  await using server = await listen("127.0.0.1", 0, () => new Response(endless), 200);
  const client = connect((server.address() as AddressInfo).port, "127.0.0.1");
  try {
    const request = once(server, "request");
    client.write("GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n");
    const [, response] = await within(request, "the request");
    await within(released.promise, "the download to be released");
    assert.ok(response.destroyed);
  } finally {
    client.destroy();
  }
});
