"""Evolves a small network that plays flappy, and writes it to policy.json for policy-bot.ts.

    python train_flappy.py [the command that runs reprise]
"""

import json
import sys

import numpy as np
from reprise_gym import VectorEnv

BIRDS, ELITE, HIDDEN, GENERATIONS, TICKS = 512, 48, 8, 45, 1500

rng = np.random.default_rng(1)
envs = VectorEnv("flappy", BIRDS, reprise=sys.argv[1:] or ["reprise"])
inputs = envs.single_observation_space.shape[0]
# A network has a row for each hidden unit: a weight for each input, a bias, and its vote to flap.
mean = np.zeros((HIDDEN, inputs + 2))
spread = np.ones_like(mean)

for generation in range(GENERATIONS):
    birds = rng.normal(mean, spread, (BIRDS, *mean.shape)).astype(np.float32)
    weights, biases, votes = birds[..., :-2], birds[..., -2], birds[..., -1]
    # All fly the same course, so that luck counts for less. It is far from the seeds of `eval`.
    observations, _ = envs.reset(seed=[10**9 + generation] * BIRDS)
    fitness = np.zeros(BIRDS)
    for _ in range(TICKS):
        hidden = np.tanh(np.einsum("bhi,bi->bh", weights, observations) + biases)
        flaps = np.einsum("bh,bh->b", hidden, votes) > 0
        observations, rolls, crashed, _, _ = envs.step(flaps)
        fitness += rolls - 5 * crashed
    # The cross-entropy method: the next generation is drawn around the best of this one.
    elite = np.argsort(fitness)[-ELITE:]
    mean, spread = birds[elite].mean(axis=0), birds[elite].std(axis=0) + 0.02
    print(f"generation {generation + 1}: the elite's fitness is {fitness[elite].mean():.1f}")

envs.close()
with open("policy.json", "w") as file:
    json.dump(mean.tolist(), file)
