"""Prints, as JSON, the steps per second of flappy and of CartPole, timed in alternating rounds."""

import json
import sys
import time

import gymnasium as gym
import numpy as np
import reprise_gym

ENVS, STEPS, WARM_UP, ROUNDS = 1024, 200, 10, 51
ACTIONS = np.random.default_rng(1).integers(2, size=(STEPS, ENVS))


def rate(envs: gym.vector.VectorEnv) -> float:
    start = time.perf_counter()
    for actions in ACTIONS:
        envs.step(actions)
    return ACTIONS.size / (time.perf_counter() - start)


both = (
    reprise_gym.VectorEnv("flappy", ENVS, reprise=sys.argv[1:]),
    gym.make_vec("CartPole-v1", ENVS, vectorization_mode="vector_entry_point"),
)
for envs in both:
    envs.reset(seed=1)
rounds = [[rate(envs) for envs in both] for _ in range(WARM_UP + ROUNDS)][WARM_UP:]
print(json.dumps(list(zip(*rounds))), file=sys.stderr)
