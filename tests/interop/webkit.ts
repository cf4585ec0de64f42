// Drives WebKitGTK's MiniBrowser over WebDriver. Playwright drives only its own build of WebKit.

import assert from "node:assert/strict";
import { DEADLINE_MS } from "../deadline.ts";
import { type Sandbox, until } from "../sandbox.ts";

export class WebKit {
  readonly #driver: Deno.ChildProcess;
  #url: string;

  private constructor(box: Sandbox) {
    const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    const { port } = listener.addr;
    listener.close();
    this.#url = `http://127.0.0.1:${port}`;
    // `timeout` passes a signal on to the driver, the browser and the X server.
    this.#driver = new Deno.Command("timeout", {
      args: ["600", "xvfb-run", "--auto-servernum", "WebKitWebDriver", `--port=${port}`],
      clearEnv: true,
      env: { ...box.env, TMPDIR: box.dir, WEBKIT_DISABLE_COMPOSITING_MODE: "1" },
      stdout: "null",
      stderr: "null",
    }).spawn();
  }

  static async start(box: Sandbox) {
    const browser = new WebKit(box);
    try {
      await until(() => browser.#send("GET", "status").catch(() => false), "WebKitWebDriver");
      const { sessionId } = await browser.#send("POST", "session", { capabilities: {} });
      browser.#url += `/session/${sessionId}`;
      return browser;
    } catch (error) {
      await browser[Symbol.asyncDispose]();
      throw error;
    }
  }

  async #send(method: string, command: string, body?: unknown) {
    const response = await fetch(command ? `${this.#url}/${command}` : this.#url, {
      method,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(DEADLINE_MS),
    });
    const { value } = await response.json();
    assert.ok(response.ok, `${command}: ${JSON.stringify(value)}`);
    return value;
  }

  goto(url: string) {
    return this.#send("POST", "url", { url });
  }

  evaluate(expression: string) {
    return this.#send("POST", "execute/sync", { script: `return ${expression}`, args: [] });
  }

  /** The visible text of the first element that matches `selector`, if there is one. */
  text(selector: string): Promise<string | null> {
    return this.evaluate(`document.querySelector(${JSON.stringify(selector)})?.innerText ?? null`);
  }

  /** Waits for an element that matches `selector` to show some text, and returns that. */
  async see(selector: string) {
    await until(async () => (await this.text(selector))?.trim(), selector).catch(async (error) => {
      throw new Error(`${error.message}, in:\n${await this.text("body")}`);
    });
    return (await this.text(selector))!;
  }

  async type(keys: string) {
    const actions = [...keys.replaceAll("\n", "\uE007")]
      .flatMap((value) => [{ type: "keyDown", value }, { type: "keyUp", value }]);
    await this.#send("POST", "actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  /**
   * Clicks the first element that matches `selector`, unless the page has just removed it, or has
   * covered it against a double tap.
   */
  async click(selector: string) {
    const found = await this.#send("POST", "elements", { using: "css selector", value: selector });
    if (!found.length) return;
    await this.#send("POST", `element/${Object.values(found[0])[0]}/click`, {})
      .catch((error) => assert.match(error.message, /stale element|not interactable|intercepted/));
  }

  async [Symbol.asyncDispose]() {
    await this.#send("DELETE", "").catch(() => {});
    await this.#driver[Symbol.asyncDispose]();
  }
}
