"""A flappy bot that speaks JSON lines: reprise flappy --bot "python3 flappy_bot.py"."""

import json
import random
import sys

for line in sys.stdin:
    request = json.loads(line)
    if request["first"]:
        # One process plays many games, so whatever belongs to a game is set up here.
        rng = random.Random(request["botSeed"])
        cruise = rng.randint(8, 10)
    view = request["view"]
    gap = next((roll["gap"] for roll in view["rolls"] if roll["column"] > 0), cruise)
    flap = view["lifts"] == 0 and view["high"] < gap
    print(json.dumps({"input": "flap" if flap else "wait"}), flush=True)
