"""Many games in one process, as a VecEnv of Stable-Baselines3. docs/bots/training.md is the manual."""

from __future__ import annotations

import operator
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike, NDArray
from stable_baselines3.common.vec_env import base_vec_env
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices

from ._games import Games, Observation, Path, State
from ._process import Info
from ._render import METADATA, Picture

__all__ = ["VecEnv"]


class VecEnv(base_vec_env.VecEnv):
    """`num_envs` games that are stepped together. Each resets in the step that ends it.

    The `settings` are those of `reprise_gym.Env`.
    """

    def __init__(self, game: Path, num_envs: int, **settings: Any) -> None:
        count = operator.index(num_envs)
        games = self._games = Games(game, count, False, **settings)
        self.render_mode = games.render_mode
        self.action_names = games.actions
        super().__init__(count, games.observation_space(), games.action_space())
        self.metadata["render_fps"] = METADATA["render_fps"]
        self._generator = np.random.default_rng()
        self._actions: ArrayLike = ()

    def reset(self) -> Observation:
        """Starts new episodes, with what `seed` and `set_options` have given since the last."""
        seeds = [None if seed is None else operator.index(seed) for seed in self._seeds]
        state = self._games.reset(seeds, self._generator, self._options[0])
        # A request has one set of options, so a game with others is started again on its seed.
        for i, options in enumerate(self._options):
            if options != self._options[0]:
                only = np.arange(self.num_envs) == i
                state = self._games.reset(state.seed.tolist(), self._generator, options, only)
        self._reset_seeds()
        self._reset_options()
        self._update_reset_infos(state, list(range(self.num_envs)))
        return state.observation

    def step_async(self, actions: ArrayLike) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], list[Info]]:
        state = self._games.step(self._actions, (self.num_envs,))
        dones = state.terminated | state.truncated
        infos = _infos(state, slice(None))
        for info, truncated in zip(infos, state.truncated.tolist()):
            info["TimeLimit.truncated"] = truncated
        if not state.ended:
            return state.observation, state.reward, dones, infos
        ended = dones.nonzero()[0].tolist()
        for nth, i in enumerate(ended):
            infos[i]["terminal_observation"] = state.observation[i]
            infos[i].update((key, values[nth]) for key, values in state.ended.items())
        begun = self._games.reset([None] * self.num_envs, self._generator, None, dones)
        self._update_reset_infos(begun, ended)
        return begun.observation, state.reward, dones, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns which actions are legal now, with a row for each game."""
        return self._games.state.action_mask.astype(np.bool_)

    def render(self, mode: str | None = None) -> Any:
        """Returns the games' images in a grid, or with render_mode="ansi", a text for each."""
        return super().render(mode) if self.render_mode == "rgb_array" else self._games.render()

    def get_images(self) -> list[Picture | None]:
        images = self._games.render() if self.render_mode == "rgb_array" else None
        return list(images or [None] * self.num_envs)

    def close(self) -> None:
        self._games.close()

    def __enter__(self) -> VecEnv:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # There is no Python object for each game, so the games share this object's attributes.

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError("the games share their attributes, so set_attr takes all of them")
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name not in ("action_masks", "render"):
            raise AttributeError(f'env_method takes "action_masks" or "render", not {method_name!r}')
        results = self.action_masks() if method_name == "action_masks" else self._games.render()
        return [None if results is None else results[i] for i in self._get_indices(indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gym.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _update_reset_infos(self, state: State, games: list[int]) -> None:
        for i, info in zip(games, _infos(state, games)):
            if self._games.instructions is not None:
                info["instructions"] = self._games.instructions
            self.reset_infos[i] = info


def _infos(state: State, games: slice | list[int]) -> list[Info]:
    """Returns the info that `reprise_gym.Env` would give for each of `games`."""
    seeds, scores, refusals = (a[games].tolist() for a in (state.seed, state.score, state.refused))
    infos = [
        {"seed": seed, "score": score, "action_mask": mask, "refused": refused}
        for seed, score, mask, refused in zip(seeds, scores, state.action_mask[games], refusals)
    ]
    if state.screen:
        for info, screen in zip(infos, np.array(state.screen, object)[games]):
            info["screen"] = screen
    return infos
