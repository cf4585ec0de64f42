"""The child process, and the framing of the messages that are exchanged with it."""

from __future__ import annotations

import contextlib
import io
import json
import os
import shlex
import struct
import subprocess
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

Info = dict[str, Any]

_HEADER = struct.Struct("<II")
_EXIT_TIMEOUT_SECONDS = 5


class Error(gym.error.Error, RuntimeError):
    """reprise has refused a request, or could not be run. The message says why."""


class Process:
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
            self.handshake: Info = dict(json.loads(line))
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

    def exchange(self, binary: bytes = b"", text: bytes = b"") -> tuple[NDArray[np.uint8], Info]:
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
        reply: Info = json.loads(str(body[size:], "utf-8")) if text_size else {}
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
