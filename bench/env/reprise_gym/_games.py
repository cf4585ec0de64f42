"""The games of one `reprise env GAME --envs N` process, which every environment is built on."""

from __future__ import annotations

import json
import math
import os
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._process import Error, Info, Process
from ._render import RENDER_MODES, Picture, show, to_image

Path = str | os.PathLike[str]
Observation = NDArray[np.float32]

_SEED_COUNT = 2**53
# One character more than reprise keeps of a note, so that it still marks a longer note as cut.
_NOTE_LENGTH = 65_537


def _plain(item: Any) -> Any:
    if isinstance(item, (np.generic, np.ndarray)):
        return item.tolist()
    raise TypeError(f"an option cannot hold a {type(item).__name__}")


def _to_json(value: Any) -> str:
    return json.dumps(value, default=_plain, allow_nan=False)


def _sendable(note: Any) -> Any:
    """Returns a note that reprise can read. One that is too long, or is not JSON, becomes text."""
    if isinstance(note, str):
        return note[:_NOTE_LENGTH]
    try:
        compact: Info = {"ensure_ascii": False, "separators": (",", ":")}
        text = json.dumps(note, default=_plain, allow_nan=False, **compact)
    except (TypeError, ValueError):
        return repr(note)[:_NOTE_LENGTH]
    return note if len(text) < _NOTE_LENGTH else text[:_NOTE_LENGTH]


class State(NamedTuple):
    """The arrays of one reply, each with a row for every environment, and its JSON part.

    In a game with seats, a row of `score`, `reward` or `observation` has an item for each seat.
    """

    seed: NDArray[np.int64]
    score: NDArray[np.float64]
    reward: NDArray[np.float32]
    observation: Observation
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    refused: NDArray[np.bool_]
    action_mask: NDArray[np.int8]
    ended: Info
    screen: list[str] | None
    seat: NDArray[np.uint8] | None = None


class Games:
    """The games of one reprise process. A forked or pickled copy starts a new process on reset.

    The keyword arguments are those of every environment, which docs/bots/training.md describes.
    """

    def __init__(
        self,
        game: Path,
        count: int,
        with_seats: bool,
        /,
        *,
        reprise: Path | Sequence[Path] = ("reprise",),
        options: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        max_steps: int | None = None,
        reaction_ms: int | None = None,
        record: bool = False,
        db: Path | None = None,
        player: str | Sequence[str] = (),
        text: bool = False,
    ) -> None:
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise ValueError(f"render_mode is None or one of {RENDER_MODES}, not {render_mode!r}")
        self.render_mode = render_mode
        program = [reprise] if isinstance(reprise, (str, os.PathLike)) else reprise
        self._command = [os.fspath(word) for word in (*program, "env", game, "--json")]
        flags = {"envs": count, "max-steps": max_steps, "reaction": reaction_ms, "db": db}
        self._command += [f"--{name}={value}" for name, value in flags.items() if value is not None]
        self._command += [flag for flag, on in (("--record", record), ("--text", text)) if on]
        for name in [player] if isinstance(player, str) else player or ():
            self._command.append(f"--player={name}")
        for key, value in (options or {}).items():
            self._command.append(f"--set={key}={_to_json(value)}")
        self._records = record
        self._process: Process | None = None
        self._state: State | None = None
        self._generator: np.random.Generator | None = None
        handshake = self._start().handshake
        self.actions: tuple[str, ...] = tuple(handshake["actions"])
        self.size: int = handshake["size"]
        self.seats: int = handshake.get("seats", 0)
        self.instructions: str | None = handshake.get("instructions")
        if bool(self.seats) != with_seats:
            self.close()
            raise Error(
                f"{handshake['game']} has {self.seats} seats, and this environment is for one "
                "player: use reprise_gym.pettingzoo.AECEnv"
                if self.seats
                else f"{handshake['game']} is for one player: use reprise_gym.Env"
            )
        # The shape, type and first byte of each array of a reply, in the order of State.
        self._layout: list[tuple[tuple[int, ...], np.dtype[Any], int]] = []
        rows = (count, self.seats) if self.seats else (count,)
        start = 0
        for shape, code in (
            ((count,), "<i8"),
            (rows, "<f8"),
            (rows, "<f4"),
            ((*rows, self.size), "<f4"),
            *[((count,), "?")] * 3,
            ((count, len(self.actions)), "i1"),
            *([((count,), "u1")] if self.seats else []),
        ):
            dtype = np.dtype(code)
            self._layout.append((shape, dtype, start))
            start += math.prod(shape) * dtype.itemsize

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_process": None, "_finalizer": None, "_state": None}

    def action_space(self) -> gym.spaces.Discrete:
        return gym.spaces.Discrete(len(self.actions))

    def observation_space(self) -> gym.spaces.Box:
        return gym.spaces.Box(-1, 1, (self.size,), np.float32)

    @property
    def state(self) -> State:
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
    ) -> State:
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

    def step(
        self, given: ArrayLike, shape: tuple[int, ...], notes: Sequence[Any] | None = None
    ) -> State:
        process = self._require_running()
        actions = np.asarray(given)
        if actions.shape != shape or actions.dtype.kind not in "iub":
            wanted = f"{shape[0]} whole numbers" if shape else "a whole number"
            raise ValueError(f"step takes {wanted}, not {actions.dtype} of shape {actions.shape}")
        # Negative numbers become huge when unsigned, so one pass checks both bounds.
        if actions.astype(np.uint64).max() >= len(self.actions):
            bad = next(a for a in actions.flat if not 0 <= a < len(self.actions))
            raise ValueError(f"an action is a number from 0 to {len(self.actions) - 1}, not {bad}")
        text = b""
        if notes is not None and (isinstance(notes, str) or len(notes) != actions.size):
            raise ValueError(f"notes must be a list of {actions.size}, with None for no note")
        if notes is not None and self._records:
            text = _to_json({"notes": [_sendable(note) for note in notes]}).encode()
        return self._read(*process.exchange(actions.astype("<u2").tobytes(), text))

    def render(self) -> tuple[Picture, ...] | None:
        """Returns each game's screen in the form that `render_mode` names."""
        if self.render_mode is None:
            gym.logger.warn('render() gives nothing without a render_mode, such as "ansi"')
        if self.render_mode in (None, "human"):
            return None
        frames = self._frames()
        return tuple(frames if self.render_mode == "ansi" else map(to_image, frames))

    def close(self) -> None:
        if self._process:
            self._process = self._state = None
            self._finalizer()

    def _start(self) -> Process:
        self.close()
        self._process = Process(self._command)
        self._finalizer = weakref.finalize(self, self._process.close)
        return self._process

    def _require_running(self) -> Process:
        if self._state is None or self._process is None:
            raise gym.error.ResetNeeded("no episode is running: call reset()")
        if not self._process.usable:
            raise gym.error.ResetNeeded("no episode outlives a fork or an interrupt: call reset()")
        return self._process

    def _frames(self) -> list[str]:
        _, reply = self._require_running().exchange(text=b'{"op": "render"}')
        return list(reply["frames"])

    def _read(self, body: NDArray[np.uint8], reply: Info) -> State:
        arrays = [np.ndarray(shape, dtype, body, start) for shape, dtype, start in self._layout]
        screen = reply.pop("screen", None)
        self._state = State(*arrays[:8], reply, screen, *arrays[8:])
        if self.render_mode == "human":
            show(self._frames()[0])
        return self._state
