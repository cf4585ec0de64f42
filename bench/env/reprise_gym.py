"""The games of reprise as Gymnasium environments. docs/training.md is the manual.

    env = reprise_gym.Env("fury", options={"level": "hard"})
    envs = reprise_gym.VectorEnv("flappy", 1024)

Each of these runs one `reprise env GAME --envs N` process, and exchanges binary messages with it.
"""

from __future__ import annotations

import contextlib
import io
import json
import math
import operator
import os
import shlex
import struct
import subprocess
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, SupportsIndex

import gymnasium as gym
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

__all__ = ["Env", "Error", "VectorEnv"]

_Path = str | os.PathLike[str]
_Info = dict[str, Any]
_Observation = NDArray[np.float32]

_SEED_COUNT = 2**53
_HEADER = struct.Struct("<II")
_EXIT_TIMEOUT_SECONDS = 5
_METADATA: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 20}


class Error(gym.error.Error, RuntimeError):
    """reprise has refused a request, or could not be run. The message says why."""


def _to_json(value: Any) -> str:
    def plain(item: Any) -> Any:
        if isinstance(item, (np.generic, np.ndarray)):
            return item.tolist()
        raise TypeError(f"an option cannot hold a {type(item).__name__}")

    return json.dumps(value, default=plain, allow_nan=False)


class _Process:
    """One running `reprise env --envs`, which belongs to the Python process that started it."""

    def __init__(self, command: list[str]) -> None:
        try:
            # A new session keeps Ctrl-C from reaching the child, so it can store its episodes.
            self._child = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except OSError as error:
            raise Error(
                f"cannot run {command[0]!r}: {error.strerror}. Install reprise, or give its "
                'command, as in reprise=["deno", "run", "-A", "path/to/cli/main.ts"]'
            ) from None
        assert self._child.stdin and isinstance(self._child.stdout, io.BufferedReader)
        self._requests, self._replies = self._child.stdin, self._child.stdout
        self._owner = os.getpid()
        self._in_sync = False
        line = self._replies.readline()
        try:
            self.handshake: _Info = dict(json.loads(line))
        except (ValueError, TypeError):
            self.handshake = {}
        if "actions" not in self.handshake:
            self.close()
            why = f"it wrote {line[:200]!r}" if line else self._exit_message()
            raise Error(self.handshake.get("error", f"`{shlex.join(command)}` failed: {why}"))
        self._in_sync = True

    @property
    def usable(self) -> bool:
        """False in a forked copy, and after an exchange was interrupted (by Ctrl-C, say)."""
        return self._in_sync and self._owner == os.getpid()

    def exchange(self, binary: bytes = b"", text: bytes = b"") -> tuple[NDArray[np.uint8], _Info]:
        """Sends one request, and returns the binary part and the JSON of its reply."""
        self._in_sync = False
        try:
            self._requests.write(_HEADER.pack(len(binary), len(text)) + binary + text)
            self._requests.flush()
            size, text_size = _HEADER.unpack(self._replies.read(_HEADER.size))
            # Each reply gets a new buffer, so the caller can keep the arrays that are views of it.
            body = np.empty(size + text_size, np.uint8)
            if self._replies.readinto(body) < len(body):
                raise EOFError
        except (OSError, EOFError, struct.error):
            self.close()
            raise Error(f"reprise has stopped: {self._exit_message()}") from None
        self._in_sync = True
        reply: _Info = json.loads(str(body[size:], "utf-8")) if text_size else {}
        if "error" in reply:
            raise Error(reply["error"])
        return body, reply

    def close(self) -> None:
        try:
            # Closing the child's input is not enough: a forked worker may also have the pipe open.
            if self.usable and self._child.poll() is None:
                self.exchange(text=b'{"op": "close"}')
        finally:
            self._in_sync = False
            for pipe in self._requests, self._replies:
                with contextlib.suppress(OSError):
                    pipe.close()
            # In a forked copy this returns at once, since the process is not that copy's child.
            try:
                self._child.wait(_EXIT_TIMEOUT_SECONDS)
            except subprocess.TimeoutExpired:
                self._child.terminate()
                self._child.wait()

    def _exit_message(self) -> str:
        return f"it exited with code {self._child.returncode}; any message is on standard error"


class _State(NamedTuple):
    """The arrays of one reply, each with a row for every environment, and its JSON part."""

    seed: NDArray[np.int64]
    score: NDArray[np.float64]
    reward: NDArray[np.float32]
    observation: _Observation
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    refused: NDArray[np.bool_]
    action_mask: NDArray[np.int8]
    ended: _Info


class _Games:
    """The games of one reprise process. A forked or pickled copy starts a new process on reset."""

    def __init__(
        self,
        game: _Path,
        count: int,
        reprise: _Path | Sequence[_Path],
        options: Mapping[str, Any] | None,
        record: bool,
        flags: Mapping[str, Any],
    ) -> None:
        program = [reprise] if isinstance(reprise, (str, os.PathLike)) else reprise
        self._command = [os.fspath(word) for word in (*program, "env", game, "--json")]
        self._command += [f"--envs={count}", *(["--record"] if record else [])]
        self._command += [f"--{name}={value}" for name, value in flags.items() if value is not None]
        for key, value in (options or {}).items():
            self._command.append(f"--set={key}={_to_json(value)}")
        self._count = count
        self._process: _Process | None = None
        self._state: _State | None = None
        self._generator: np.random.Generator | None = None
        handshake = self._start().handshake
        self.actions: tuple[str, ...] = tuple(handshake["actions"])
        self.size: int = handshake["size"]
        # The shape, type and first byte of each array of a reply, in the order of _State.
        self._layout: list[tuple[tuple[int, ...], np.dtype[Any], int]] = []
        rows = {"observation": (self.size,), "action_mask": (len(self.actions),)}
        start = 0
        for field, code in zip(_State._fields, ("<i8", "<f8", "<f4", "<f4", "?", "?", "?", "i1")):
            shape, dtype = (count, *rows.get(field, ())), np.dtype(code)
            self._layout.append((shape, dtype, start))
            start += math.prod(shape) * dtype.itemsize

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_process": None, "_finalizer": None, "_state": None}

    @property
    def state(self) -> _State:
        """The latest reply."""
        self._require_running()
        assert self._state
        return self._state

    def reset(
        self,
        seeds: list[int | None],
        generator: np.random.Generator,
        options: Mapping[str, Any] | None,
        mask: NDArray[np.bool_] | None = None,
    ) -> _State:
        """Starts new episodes, and a new process if there is no usable one.

        A seed of None is derived from that environment's previous seed. It is drawn from
        `generator` instead on a process's first reset, or if the generator has changed.
        """
        process = self._process if self._process and self._process.usable else self._start()
        if self._state is None or generator is not self._generator:
            seeds = [
                int(generator.integers(_SEED_COUNT)) if seed is None else seed for seed in seeds
            ]
        request = {
            "op": "reset",
            "seeds": [None if seed is None else seed % _SEED_COUNT for seed in seeds],
            "mask": mask,
            "options": None if options is None else dict(options),
        }
        state = self._read(*process.exchange(text=_to_json(request).encode()))
        self._generator = generator
        return state

    def step(self, given: ArrayLike, shape: tuple[int, ...]) -> _State:
        process = self._require_running()
        actions = np.asarray(given)
        if actions.shape != shape or actions.dtype.kind not in "iub":
            wanted = f"{shape[0]} whole numbers" if shape else "a whole number"
            raise ValueError(f"step takes {wanted}, not {actions.dtype} of shape {actions.shape}")
        # Negative numbers become huge when unsigned, so one pass checks both bounds.
        if actions.astype(np.uint64).max() >= len(self.actions):
            bad = next(a for a in actions.flat if not 0 <= a < len(self.actions))
            raise ValueError(f"an action is a number from 0 to {len(self.actions) - 1}, not {bad}")
        return self._read(*process.exchange(actions.astype("<u2").tobytes()))

    def render(self) -> tuple[str, ...]:
        _, reply = self._require_running().exchange(text=b'{"op": "render"}')
        return tuple(reply["frames"])

    def close(self) -> None:
        if self._process:
            self._process = self._state = None
            self._finalizer()

    def _start(self) -> _Process:
        self.close()
        self._process = _Process(self._command)
        self._finalizer = weakref.finalize(self, self._process.close)
        return self._process

    def _require_running(self) -> _Process:
        if self._state is None or self._process is None:
            raise gym.error.ResetNeeded("no episode is running: call reset()")
        if not self._process.usable:
            raise gym.error.ResetNeeded("no episode outlives a fork or an interrupt: call reset()")
        return self._process

    def _read(self, body: NDArray[np.uint8], ended: _Info) -> _State:
        arrays = [np.ndarray(shape, dtype, body, start) for shape, dtype, start in self._layout]
        self._state = _State._make([*arrays, ended])
        return self._state


def _check_render_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "ansi"):
        raise ValueError(f'render_mode is None or "ansi", not {render_mode!r}')
    return render_mode


def _renders(render_mode: str | None) -> bool:
    if render_mode is None:
        gym.logger.warn('render() gives nothing without render_mode="ansi"')
    return render_mode is not None


class Env(gym.Env[_Observation, SupportsIndex]):
    """One game: flappy, fury, oregon, or the path of a module whose game has an observation.

    `reprise` is the command that runs reprise, and `options` are the game's. `max_steps`,
    `reaction_ms`, `record` and `db` are the flags of `reprise env`.
    """

    metadata = _METADATA

    def __init__(
        self,
        game: _Path,
        *,
        reprise: _Path | Sequence[_Path] = ("reprise",),
        options: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        max_steps: int | None = None,
        reaction_ms: int | None = None,
        record: bool = False,
        db: _Path | None = None,
    ) -> None:
        self.render_mode = _check_render_mode(render_mode)
        flags = {"max-steps": max_steps, "reaction": reaction_ms, "db": db}
        self._games = _Games(game, 1, reprise, options, record, flags)
        self.action_names = self._games.actions
        self.action_space = gym.spaces.Discrete(len(self.action_names))
        self.observation_space = gym.spaces.Box(-1, 1, (self._games.size,), np.float32)
        # A spec lets Gymnasium's `check_env` create more instances, to test each render mode.
        given: _Info = {"reprise": reprise, "options": options, "render_mode": render_mode}
        given |= {"max_steps": max_steps, "reaction_ms": reaction_ms, "record": record, "db": db}
        self.spec = gym.envs.registration.EnvSpec(
            "reprise/Game-v0", "reprise_gym:Env", kwargs={"game": game, **given}
        )

    def reset(
        self, *, seed: SupportsIndex | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[_Observation, _Info]:
        """Starts an episode on `seed`. `options` override those given to the constructor."""
        seed = None if seed is None else operator.index(seed)
        super().reset(seed=seed)
        state = self._games.reset([seed], self.np_random, options)
        return state.observation[0], self._info(state)

    def step(self, action: SupportsIndex) -> tuple[_Observation, float, bool, bool, _Info]:
        """Plays an action. An illegal action changes nothing, and sets `info["refused"]`."""
        if self._games.state.ended:
            raise gym.error.ResetNeeded("the episode has ended: call reset()")
        state = self._games.step(np.asarray(action), ())
        ends = bool(state.terminated[0]), bool(state.truncated[0])
        return state.observation[0], float(state.reward[0]), *ends, self._info(state)

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns which actions are legal now."""
        mask: NDArray[np.int8] = self._games.state.action_mask[0]
        return mask.astype(np.bool_)

    def render(self) -> str | None:
        return self._games.render()[0] if _renders(self.render_mode) else None

    def close(self) -> None:
        self._games.close()

    @staticmethod
    def _info(state: _State) -> _Info:
        return {
            "seed": int(state.seed[0]),
            "score": float(state.score[0]),
            "action_mask": state.action_mask[0],
            "refused": bool(state.refused[0]),
            **{key: values[0] for key, values in state.ended.items()},
        }


class VectorEnv(gym.vector.VectorEnv[_Observation, ArrayLike, NDArray[Any]]):
    """`num_envs` games that are stepped together. Each resets on the step after it ends.

    The other arguments are those of `Env`.
    """

    metadata = {**_METADATA, "autoreset_mode": gym.vector.AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        game: _Path,
        num_envs: int,
        *,
        reprise: _Path | Sequence[_Path] = ("reprise",),
        options: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        max_steps: int | None = None,
        reaction_ms: int | None = None,
        record: bool = False,
        db: _Path | None = None,
    ) -> None:
        self.num_envs = operator.index(num_envs)
        self.render_mode = _check_render_mode(render_mode)
        flags = {"max-steps": max_steps, "reaction": reaction_ms, "db": db}
        self._games = _Games(game, self.num_envs, reprise, options, record, flags)
        self.action_names = self._games.actions
        self.single_action_space = gym.spaces.Discrete(len(self.action_names))
        self.single_observation_space = gym.spaces.Box(-1, 1, (self._games.size,), np.float32)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._all_true = np.ones(self.num_envs, np.bool_)

    def reset(
        self,
        *,
        seed: SupportsIndex | Sequence[SupportsIndex | None] | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> tuple[_Observation, _Info]:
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
        return state.observation, self._info(state)

    def step(
        self, actions: ArrayLike
    ) -> tuple[_Observation, NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_], _Info]:
        """Plays an action in each game. An illegal one only sets `info["refused"]`."""
        state = self._games.step(actions, (self.num_envs,))
        return state.observation, state.reward, state.terminated, state.truncated, self._info(state)

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns which actions are legal now, with a row for each environment."""
        return self._games.state.action_mask.astype(np.bool_)

    def render(self) -> tuple[str, ...] | None:
        return self._games.render() if _renders(self.render_mode) else None

    def close_extras(self, **kwargs: Any) -> None:
        self._games.close()

    def __enter__(self) -> VectorEnv:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _info(self, state: _State) -> _Info:
        """Builds the info. Gymnasium pairs each key with "_key", a mask of where it is set."""
        info: _Info = {}
        for key in "seed", "score", "action_mask", "refused":
            info[key], info["_" + key] = getattr(state, key), self._all_true.copy()
        for key, values in state.ended.items():
            ended = info["_" + key] = state.terminated | state.truncated
            info[key] = np.empty(self.num_envs, object)
            info[key][ended] = values
        return info


for _id, _game in {"Flappy": "flappy", "Fury": "fury", "Oregon": "oregon", "Game": None}.items():
    gym.register(
        f"reprise/{_id}-v0",
        entry_point="reprise_gym:Env",
        vector_entry_point="reprise_gym:VectorEnv",
        kwargs={"game": _game} if _game else {},
    )
