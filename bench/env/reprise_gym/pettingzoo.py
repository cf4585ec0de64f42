"""Games with seats as PettingZoo environments. docs/bots/training.md is the manual."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from typing import Any, SupportsIndex

import gymnasium as gym
import numpy as np
import pettingzoo
from gymnasium.utils.seeding import np_random
from numpy.typing import NDArray

from ._games import Games, Path, State
from ._render import METADATA, Picture

__all__ = ["AECEnv"]


class AECEnv(pettingzoo.AECEnv[str, dict[str, NDArray[Any]], SupportsIndex | None]):
    """One match: the duel, or the path of a module whose game has seats and an observation.

    The agent "player_0" has seat 0, and so on. The `settings` are those of `reprise_gym.Env`.
    """

    metadata = {**METADATA, "name": "reprise_v0", "is_parallelizable": False}

    def __init__(self, game: Path, **settings: Any) -> None:
        super().__init__()
        games = self._games = Games(game, 1, True, **settings)
        self.render_mode = games.render_mode
        self.action_names = games.actions
        self.possible_agents = [f"player_{seat}" for seat in range(games.seats)]
        self.agents = []
        self.action_spaces = {agent: games.action_space() for agent in self.possible_agents}
        self.observation_spaces = {
            agent: gym.spaces.Dict(
                observation=games.observation_space(),
                action_mask=gym.spaces.Box(0, 1, (len(games.actions),), np.int8),
            )
            for agent in self.possible_agents
        }
        self._generator = np_random()[0]

    def action_space(self, agent: str) -> gym.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> gym.Space[Any]:
        return self.observation_spaces[agent]

    def reset(
        self, seed: SupportsIndex | None = None, options: Mapping[str, Any] | None = None
    ) -> None:
        """Starts a match on `seed`. `options` override those given to the constructor."""
        if seed is not None:
            seed = operator.index(seed)
            self._generator = np_random(seed)[0]
        # PettingZoo's `api_test` passes this placeholder, which a game would refuse as unknown.
        if options == {"options": 1}:
            options = None
        state = self._games.reset([seed], self._generator, options)
        self.agents = self.possible_agents.copy()
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._update(state, None)

    def step(self, action: SupportsIndex | None, note: Any = None) -> None:
        """Plays the action of `agent_selection`. With `record`, the `note` is stored with it.

        An illegal action changes nothing: the same agent is selected, with `info["refused"]` set.
        """
        if not self.agents:
            raise gym.error.ResetNeeded("no episode is running: call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            return self._was_dead_step(action)
        state = self._games.step(action, (), None if note is None else [note])
        self._cumulative_rewards[agent] = 0.0
        self._update(state, agent)
        self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """Returns what `agent`'s seat may know. Its mask is all 0 while it is another's turn."""
        state, seat = self._games.state, self.possible_agents.index(agent)
        may_act = bool(state.ended) or seat == _seat_to_act(state)
        # Copies, since the arrays of a reply share their memory with the other seats' secrets.
        observation, mask = state.observation[0, seat].copy(), state.action_mask[0] * may_act
        return {"observation": observation, "action_mask": mask}

    def render(self) -> Picture | None:
        """Returns what a spectator sees."""
        pictures = self._games.render()
        return pictures[0] if pictures else None

    def close(self) -> None:
        self._games.close()

    def __enter__(self) -> AECEnv:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _update(self, state: State, actor: str | None) -> None:
        self.agent_selection = self.possible_agents[_seat_to_act(state)]
        self.rewards = dict(zip(self.agents, state.reward[0].tolist()))
        self.terminations = dict.fromkeys(self.agents, bool(state.terminated[0]))
        self.truncations = dict.fromkeys(self.agents, bool(state.truncated[0]))
        self.infos = {}
        for seat, agent in enumerate(self.agents):
            info = self.infos[agent] = {
                "seed": int(state.seed[0]),
                "score": float(state.score[0, seat]),
                "refused": agent == actor and bool(state.refused[0]),
                **{key: values[0] for key, values in state.ended.items()},
            }
            if state.screen:
                info["screen"] = state.screen[seat]
            # An agent's first turn may come long after the reset, so every info has these.
            if self._games.instructions is not None:
                info["instructions"] = self._games.instructions


def _seat_to_act(state: State) -> int:
    assert state.seat is not None
    return int(state.seat[0])
