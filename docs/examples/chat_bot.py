"""Plays any reprise game through an OpenAI-compatible chat endpoint. See docs/bots/agents.md.

CHAT_URL is the address that /chat/completions is added to, and CHAT_MODEL is the model's name.
CHAT_KEY, if it is set, is sent as a bearer token.
"""

import json
import os
import re
import sys
import time
import urllib.error
import urllib.request

URL, MODEL, KEY = (os.environ.get(f"CHAT_{name}") for name in ("URL", "MODEL", "KEY"))
FORMAT = "Think briefly. Then end with one line of the form: ANSWER: your answer"
MARKUP = " \t\r*`\"'"
# How many earlier screens, with their replies, the model is sent again.
MEMORY = 5
# The seconds to wait before asking a busy endpoint again.
PAUSES = [1, 4, 15]


def complete(messages):
    body = json.dumps({"model": MODEL, "messages": messages}).encode()
    request = urllib.request.Request(f"{URL.rstrip('/')}/chat/completions", body)
    request.add_header("Content-Type", "application/json")
    if KEY:
        request.add_unredirected_header("Authorization", f"Bearer {KEY}")
    for pause in [*PAUSES, None]:
        try:
            with urllib.request.urlopen(request) as response:
                return json.load(response)["choices"][0]["message"]["content"] or ""
        except urllib.error.HTTPError as error:
            if pause is None or (error.code != 429 and error.code < 500):
                # The body says why, such as a wrong model name or too long a prompt.
                raise OSError(f"{error}: {error.read().decode(errors='replace')}") from None
            print(f"{error}; asking again in {pause} s", file=sys.stderr)
            time.sleep(pause)


def answer_in(text):
    """Returns what follows the last "ANSWER:", or else the last line, without Markdown or a full stop."""
    found = re.findall(r"ANSWER\W*?:[\s*]*(.*)", text, re.IGNORECASE) or text.strip().splitlines()
    answer = found[-1].strip(MARKUP) if found else ""
    return answer.rstrip("." + MARKUP) or answer


def question(step):
    return {"role": "user", "content": f"{step['screen']}\n\n{step['ask']['prompt']}"}


if not URL or not MODEL:
    sys.exit("Set CHAT_URL to your endpoint's address, and CHAT_MODEL to the model's name.")

for line in sys.stdin.buffer:
    step = json.loads(line)
    if "screen" not in step:
        sys.exit("This bot reads the screen: run it with --text.")
    if step["first"]:
        rules = {"role": "system", "content": f"{step.get('instructions', '')}\n\n{FORMAT}".strip()}
        chat = []
        # A batch that was interrupted goes on in mid-game, and tells the bot its earlier steps.
        for earlier in step.get("history", []):
            reply = earlier.get("note") or f"ANSWER: {earlier['input']}"
            chat += [question(earlier), {"role": "assistant", "content": reply}]
    if "refused" in step:
        chat.append({"role": "user", "content": f"That was refused: {step['refused']} Try again."})
    else:
        chat = [*chat[-2 * MEMORY :], question(step)]
    try:
        text = complete([rules, *chat])
    except (OSError, ValueError, LookupError, TypeError) as error:
        print(json.dumps({"error": f"the endpoint failed: {error}"}), flush=True)
        continue
    chat.append({"role": "assistant", "content": text})
    print(json.dumps({"input": answer_in(text), "note": text}), flush=True)
