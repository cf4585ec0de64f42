"""A flappy bot that plays many games at once: reprise eval flappy --bot "python3 flappy_bot.py"."""

import json
import random
import sys

# In place of its first answer, it asks for many games a message, and only for what it reads.
sys.stdin.readline()
wish = {"games": 512, "view": ["high", "lifts", "rolls"], "ask": []}
print(json.dumps({"many": wish}), flush=True)

cruises = {}


def answer(slot, bot_seed, view):
    if bot_seed is not None:
        # A new game begins in this slot, so whatever belongs to a game is set up here.
        cruises[slot] = random.Random(bot_seed).randint(8, 10)
    gap = cruises[slot]
    for roll in view["rolls"]:
        if roll["column"] > 0:
            gap = roll["gap"]
            break
    return "flap" if view["lifts"] == 0 and view["high"] < gap else "wait"


for line in sys.stdin:
    request = json.loads(line)
    inputs = map(answer, request["slots"], request["botSeeds"], request["views"])
    print(json.dumps({"inputs": list(inputs)}), flush=True)
