"""A flappy bot that plays many games at once: reprise eval flappy --bot "python3 flappy_bot.py"."""

import json
import random
import sys

FIELDS = ["view.high", "view.lifts", "view.rolls.0.column", "view.rolls.0.gap", "view.rolls.1.gap"]
cruises = {}


def answer(slot, bot_seed, high, lifts, column, gap, next_gap):
    if bot_seed is not None:
        # A new game begins in this slot, so whatever belongs to a game is set up here.
        cruises[slot] = random.Random(bot_seed).randint(8, 10)
    aim = (gap if column else next_gap) or cruises[slot]
    return "flap" if lifts == 0 and high < aim else "wait"


# In place of its first answer, it asks for many games a message, and for only what it reads.
sys.stdin.readline()
print(json.dumps({"many": {"games": 128, "fields": FIELDS}}), flush=True)

for line in sys.stdin:
    request = json.loads(line)
    inputs = map(answer, request["slots"], request["botSeeds"], *request["values"])
    print(json.dumps({"inputs": list(inputs)}), flush=True)
