"""The games of reprise as environments for training agents. docs/bots/training.md is the manual.

    env = reprise_gym.Env("fury", options={"level": "hard"})
    envs = reprise_gym.VectorEnv("flappy", 1024)

These two are Gymnasium's. `reprise_gym.pettingzoo` serves games with seats, and `reprise_gym.sb3`
serves Stable-Baselines3. Each of those needs its library, and is imported only on request.
"""

import gymnasium as gym

from ._gymnasium import Env, VectorEnv
from ._process import Error

__all__ = ["Env", "Error", "VectorEnv"]

# Tracebacks and pickles then use the public names.
Env.__module__ = Error.__module__ = VectorEnv.__module__ = __name__

for _id, _game in {"Flappy": "flappy", "Fury": "fury", "Oregon": "oregon", "Game": None}.items():
    gym.register(
        f"reprise/{_id}-v0",
        entry_point="reprise_gym:Env",
        vector_entry_point="reprise_gym:VectorEnv",
        kwargs={"game": _game} if _game else {},
    )
