"""The Gymnasium environments."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import gymnasium as gym
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._games import Games, Observation, Path, State
from ._process import Info
from ._render import METADATA, Picture


class Env(gym.Env[Observation, SupportsIndex]):
    """One game: flappy, fury, oregon, or the path of a module whose game has an observation.

    The `settings` are described in docs/bots/training.md. `reprise` is the command that runs reprise,
    `options` are the game's, and `render_mode` is "ansi", "rgb_array" or "human". `max_steps`,
    `reaction_ms`, `record`, `db`, `player` and `text` are the flags of `reprise env`.
    """

    metadata = METADATA

    def __init__(self, game: Path, **settings: Any) -> None:
        self._games = Games(game, 1, False, **settings)
        self.render_mode = self._games.render_mode
        self.action_names = self._games.actions
        self.action_space = self._games.action_space()
        self.observation_space = self._games.observation_space()
        # A spec lets Gymnasium's `check_env` create more instances, to test each render mode.
        self.spec = gym.envs.registration.EnvSpec(
            "reprise/Game-v0", "reprise_gym:Env", kwargs={"game": game, **settings}
        )

    def reset(
        self, *, seed: SupportsIndex | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Starts an episode on `seed`. `options` override those given to the constructor."""
        seed = None if seed is None else operator.index(seed)
        super().reset(seed=seed)
        state = self._games.reset([seed], self.np_random, options)
        info = self._info(state)
        if self._games.instructions is not None:
            info["instructions"] = self._games.instructions
        return state.observation[0], info

    def step(
        self, action: SupportsIndex, note: Any = None
    ) -> tuple[Observation, float, bool, bool, Info]:
        """Plays an action. An illegal action changes nothing, and sets `info["refused"]`.

        With `record`, the `note` is stored with the step.
        """
        if self._games.state.ended:
            raise gym.error.ResetNeeded("the episode has ended: call reset()")
        state = self._games.step(action, (), None if note is None else [note])
        ends = bool(state.terminated[0]), bool(state.truncated[0])
        return state.observation[0], float(state.reward[0]), *ends, self._info(state)

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns which actions are legal now."""
        mask: NDArray[np.int8] = self._games.state.action_mask[0]
        return mask.astype(np.bool_)

    def render(self) -> Picture | None:
        pictures = self._games.render()
        return pictures[0] if pictures else None

    def close(self) -> None:
        self._games.close()

    @staticmethod
    def _info(state: State) -> Info:
        return {
            "seed": int(state.seed[0]),
            "score": float(state.score[0]),
            "action_mask": state.action_mask[0],
            "refused": bool(state.refused[0]),
            **{key: values[0] for key, values in state.ended.items()},
            **({"screen": state.screen[0]} if state.screen else {}),
        }


class VectorEnv(gym.vector.VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """`num_envs` games that are stepped together. Each resets on the step after it ends.

    The `settings` are those of `Env`. `gymnasium.make_vec` may also pass two arguments that
    `gymnasium.make` would have kept for its wrappers. `max_episode_steps` is applied as
    `max_steps`, and `disable_env_checker` does nothing, as a vector has no checker.
    """

    metadata = {**METADATA, "autoreset_mode": gym.vector.AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        game: Path,
        num_envs: int,
        *,
        max_episode_steps: int | None = None,
        disable_env_checker: bool | None = None,
        **settings: Any,
    ) -> None:
        self.num_envs = operator.index(num_envs)
        if max_episode_steps not in (None, -1):
            limits = max_episode_steps, settings.get("max_steps")
            settings["max_steps"] = min(limit for limit in limits if limit is not None)
        self._games = Games(game, self.num_envs, False, **settings)
        self.render_mode = self._games.render_mode
        self.action_names = self._games.actions
        self.single_action_space = self._games.action_space()
        self.single_observation_space = self._games.observation_space()
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._all_true = np.ones(self.num_envs, np.bool_)

    def reset(
        self,
        *,
        seed: SupportsIndex | Sequence[SupportsIndex | None] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> tuple[Observation, Info]:
        """Starts episodes on `seed`, `seed + 1` and so on, or on a list of seeds.

        `options` apply until the next reset. If they include a "reset_mask", only the environments
        that it marks are reset.
        """
        seeds: list[int | None] = [None] * self.num_envs
        if isinstance(seed, (Sequence, np.ndarray)):
            seeds = [None if one is None else operator.index(one) for one in seed]
            if len(seeds) != self.num_envs or any(one and one < 0 for one in seeds):
                raise ValueError(f"a list of seeds has {self.num_envs} of them, none negative")
        elif seed is not None:
            first = operator.index(seed)
            super().reset(seed=first)
            seeds = list(range(first, first + self.num_envs))
        options = dict(options or {})
        mask = options.pop("reset_mask", None)
        if mask is not None:
            mask = np.asarray(mask)
            if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
                raise ValueError(f"reset_mask must be {self.num_envs} booleans")
        state = self._games.reset(seeds, self.np_random, options, mask)
        info = self._info(state)
        if self._games.instructions is not None:
            info["instructions"] = np.full(self.num_envs, self._games.instructions, object)
            info["_instructions"] = self._all_true.copy()
        return state.observation, info

    def step(
        self, actions: ArrayLike, notes: Sequence[Any] | None = None
    ) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_], Info]:
        """Plays an action in each game. An illegal one only sets `info["refused"]`.

        With `record`, each game's item of `notes` is stored with its step.
        """
        state = self._games.step(actions, (self.num_envs,), notes)
        return state.observation, state.reward, state.terminated, state.truncated, self._info(state)

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns which actions are legal now, with a row for each environment."""
        return self._games.state.action_mask.astype(np.bool_)

    def render(self) -> tuple[Picture, ...] | None:
        return self._games.render()

    def close_extras(self, **kwargs: Any) -> None:
        self._games.close()

    def __enter__(self) -> VectorEnv:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _info(self, state: State) -> Info:
        """Builds the info. Gymnasium pairs each key with "_key", a mask of where it is set."""
        info: Info = {}
        for key in "seed", "score", "action_mask", "refused":
            info[key], info["_" + key] = getattr(state, key), self._all_true.copy()
        for key, values in state.ended.items():
            ended = info["_" + key] = state.terminated | state.truncated
            info[key] = np.empty(self.num_envs, object)
            info[key][ended] = values
        if state.screen:
            info["screen"], info["_screen"] = np.array(state.screen, object), self._all_true.copy()
        return info
