import assert from "node:assert/strict";
import { fury } from "reprise";
import { ROOT, Sandbox } from "../sandbox.ts";
import { shellWords } from "../terminal.ts";

const PROGRAM = ["python3", `${ROOT}docs/examples/chat_bot.py`];
const EVAL = ["eval", "fury", "--bot", shellWords(PROGRAM), "--seeds", 1, "--timeout", "30s"];

interface Chat {
  model: string;
  messages: { role: string; content: string }[];
}

/**
 * A stand-in for a chat endpoint, on loopback. `reply` gives a message's text, or an HTTP status.
 */
function endpoint(reply: (chat: Chat, count: number) => string | number) {
  const requests: (Chat & { path: string; key: string | null })[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const chat = await request.json(), key = request.headers.get("authorization");
    const content = reply(
      chat,
      requests.push({ ...chat, key, path: new URL(request.url).pathname }),
    );
    return typeof content === "number"
      ? new Response("no", { status: content })
      : Response.json({ choices: [{ message: { role: "assistant", content } }] });
  });
  const CHAT_URL = `http://127.0.0.1:${server.addr.port}/v1/`;
  const env = { CHAT_URL, CHAT_MODEL: "stand-in", CHAT_KEY: "made-up" };
  return { requests, env, [Symbol.asyncDispose]: () => server.shutdown() };
}

/** Shoots at the first free cell of the latest screen. */
function firstFreeCell({ messages }: Chat) {
  const screen = messages.findLast(({ content }) => content.includes("F U R Y"))!.content;
  const [, row, cells] = /^ ([A-E]) │(.*?)~/m.exec(screen)!;
  return `Going along row ${row} – first free cell.\n**ANSWER:** ${row}${(cells.length + 1) / 3}`;
}

Deno.test("the chat bot reads the screen, tries again, and says why", async () => {
  using box = new Sandbox();
  await using chat = endpoint((chat, count) =>
    count === 2 ? 429 : count === 3 ? "Hmm." : firstFreeCell(chat)
  );
  await box.ok([...EVAL, "--text", "--retries", 1, "--record"], { env: chat.env });
  const { ending, inputs, notes } = await box.json(["show", "last"]);
  assert.ok(ending);
  assert.deepEqual([inputs[0].input, inputs[1].input, notes.length], ["A1", "A2", inputs.length]);
  assert.match(notes[1].note, /^Going along row A –/);
  assert.equal(notes[1].refused[0].answer, "Hmm");

  const [{ path, key, model, messages: [rules] }, , , retry] = chat.requests;
  assert.deepEqual([path, key, model], ["/v1/chat/completions", "Bearer made-up", "stand-in"]);
  assert.ok(rules.content.startsWith(fury.instructions!));
  assert.match(retry.messages.at(-1)!.content, /^That was refused: A shot is one row letter/);
  assert.equal(Math.max(...chat.requests.map(({ messages }) => messages.length)), 12);
});

Deno.test("the chat bot takes up a game's history, and says what it lacks", async () => {
  using box = new Sandbox();
  await using chat = endpoint((_, count) => count === 1 ? "**Answer:**\n`B2`." : 401);
  const step = { screen: "a screen", ask: { prompt: "Where?" } };
  const history = [{ ...step, input: "A1", note: "Corner.\nANSWER: A1" }];
  const stdin = [{ ...step, first: true, history }, { ...step, first: false }, { first: true }]
    .map((request) => `${JSON.stringify(request)}\n`).join("");
  const { stdout, stderr } = await box.exec(PROGRAM, { stdin, env: chat.env });
  assert.match(stdout, /^{"input": "B2".*\n{"error": "the endpoint failed: .*401.*: no"/);
  assert.equal(chat.requests[0].messages[2].content, history[0].note);
  assert.match(stderr, /run it with --text/);
  assert.match((await box.exec(PROGRAM, { stdin })).stderr, /^Set CHAT_URL/);
});
