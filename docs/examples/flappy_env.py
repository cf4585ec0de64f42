"""Flappy as a Gymnasium environment, over `reprise env flappy`."""

import json
import subprocess
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np

INPUTS = ["wait", "flap"]


class FlappyEnv(gym.Env):
    """Observes the bird's height, pull and lifts, and the next roll's distance and gap."""

    def __init__(self, reprise: Sequence[str] = ("reprise",), max_steps: int = 100_000) -> None:
        self.action_space = gym.spaces.Discrete(len(INPUTS))
        self.observation_space = gym.spaces.Box(0, 1, shape=(5,), dtype=np.float32)
        self.process = subprocess.Popen(
            [*reprise, "env", "flappy", "--max-steps", str(max_steps)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        # Gymnasium's seeds have any size, and one of them fixes all the episodes that follow.
        game_seed = int(self.np_random.integers(2**53))
        reply = self._send(op="reset", seed=game_seed, options=options)
        return observe(reply["view"]), {"score": reply["score"]}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        reply = self._send(op="step", input=INPUTS[action])
        ends = reply["terminated"], reply["truncated"]
        return observe(reply["view"]), float(reply["reward"]), *ends, {"score": reply["score"]}

    def close(self) -> None:
        if self.process.returncode is None:
            self.process.communicate()

    def _send(self, **request: Any) -> dict[str, Any]:
        print(json.dumps(request), file=self.process.stdin, flush=True)
        reply = json.loads(self.process.stdout.readline() or '{"error": "reprise has exited"}')
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply


def observe(view: dict[str, Any]) -> np.ndarray:
    width, height = view["width"], view["height"]
    no_roll = {"column": width, "gap": height / 2}
    roll = next((roll for roll in view["rolls"] if roll["column"] > 0), no_roll)
    values = [view["high"], view["pull"], view["lifts"], roll["column"], roll["gap"]]
    # The bird can fly above the field.
    return np.clip(np.divide(values, [2 * height, 4, 2, width, height]), 0, 1).astype(np.float32)


gym.register("Flappy-v0", entry_point=FlappyEnv)
