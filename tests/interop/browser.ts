import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import process from "node:process";
import { type Sandbox, until } from "../sandbox.ts";

const FLAGS = [
  ...["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
  ...["--disable-background-networking", "--disable-component-update"],
  ...["--remote-debugging-port=0", "--window-size=1100,850"],
  // Chromium does not start as root with its sandbox on.
  ...process.getuid?.() === 0 ? ["--no-sandbox"] : [],
];

/** One tab of a headless Chromium, driven over the DevTools protocol. */
export async function openBrowser(box: Sandbox) {
  const profile = box.path("chromium");
  const child = new Deno.Command("chromium", {
    args: [...FLAGS, `--user-data-dir=${profile}`, "about:blank"],
    env: { HOME: box.dir },
    stdout: "null",
    stderr: "null",
  }).spawn();
  const portFile = `${profile}/DevToolsActivePort`;
  const port = await until(
    () => existsSync(portFile) && parseInt(Deno.readTextFileSync(portFile)),
    "Chromium to start",
  );
  const tab = await until(async () => {
    const targets = await (await fetch(`http://127.0.0.1:${port}/json/list`)).json();
    return targets.find((target: { type: string }) => target.type === "page");
  }, "a tab");
  const socket = new WebSocket(tab.webSocketDebuggerUrl);
  await new Promise((resolve) => socket.onopen = resolve);

  const requests: string[] = [], errors: string[] = [];
  const replies = new Map<number, string>();
  socket.onmessage = ({ data }) => {
    const { id, method, params } = JSON.parse(data);
    if (id) replies.set(id, data);
    if (method === "Network.requestWillBeSent") requests.push(params.request.url);
    if (method === "Runtime.exceptionThrown" || params?.entry?.level === "error") errors.push(data);
  };
  let calls = 0;
  async function send(method: string, params = {}) {
    const id = ++calls;
    socket.send(JSON.stringify({ id, method, params }));
    const { result, error } = JSON.parse(await until(() => replies.get(id), method));
    assert.equal(error, undefined);
    return result;
  }
  for (const domain of ["Network", "Runtime", "Log"]) await send(`${domain}.enable`);

  return {
    /** Every address that a page asked for. */
    requests,
    /** Uncaught exceptions, and whatever the page's security policy blocked. */
    errors,
    send,
    /** The value of a JavaScript expression, or nothing if it throws. */
    async evaluate(expression: string) {
      const options = { expression, awaitPromise: true, returnByValue: true };
      return (await send("Runtime.evaluate", options)).result.value;
    },
    async [Symbol.asyncDispose]() {
      const closed = new Promise((resolve) => socket.onclose = resolve);
      socket.send(JSON.stringify({ id: ++calls, method: "Browser.close" }));
      await Promise.all([closed, child.status]);
    },
  };
}
