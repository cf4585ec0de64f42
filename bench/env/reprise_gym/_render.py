"""Shows a game's screen, which is text with colour codes, as an image or on a terminal."""

from __future__ import annotations

import re
import sys
import time
import unicodedata
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._font import CELL_HEIGHT, CELL_WIDTH, glyph

Picture = str | NDArray[np.uint8]
_Colour = tuple[int, ...]

RENDER_MODES = ["ansi", "rgb_array", "human"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 20}

# A video needs images of one size, so an image is a whole terminal, unless the screen is larger.
_COLUMNS, _LINES = 80, 24
# The sixteen basic colours of a terminal: black, red, green, yellow, blue, magenta, cyan and
# white, and then their bright forms.
_PALETTE = [
    tuple(bytes.fromhex(colour))
    for colour in "000000 d03030 30b050 d0b030 4070e0 c050c0 30b0c0 d0d0d0 "
    "707070 ff6060 60e080 ffe060 70a0ff f080f0 60e0f0 ffffff".split()
]
# The codes that each code for "normal" cancels: bold and dim, inverse, and the two colours.
_CANCELS = {0: (1, 2, 7, 38, 48), 22: (1, 2), 27: (7,), 39: (38,), 49: (48,)}


def show(screen: str) -> None:
    """Writes a screen to standard error. On a terminal, it replaces the last at a human pace."""
    if sys.stderr.isatty():
        print(f"\x1b[H\x1b[J{screen}", file=sys.stderr)
        time.sleep(1 / METADATA["render_fps"])
    else:
        print(screen, file=sys.stderr)


def to_image(screen: str) -> NDArray[np.uint8]:
    """Draws a screen as rows of RGB pixels."""
    lines = [list(_cells(line)) for line in screen.split("\n")]
    rows, columns = max(_LINES, len(lines)), max(_COLUMNS, *map(len, lines))
    image = np.zeros((rows, CELL_HEIGHT, columns, CELL_WIDTH, 3), np.uint8)
    for row, line in enumerate(lines):
        for column, (char, ink, paper) in enumerate(line):
            if char != " " or any(paper):
                image[row, :, column] = np.where(glyph(char)[..., None], ink, paper)
    return image.reshape(rows * CELL_HEIGHT, columns * CELL_WIDTH, 3)


def _cells(line: str) -> Iterator[tuple[str, _Colour, _Colour]]:
    """Yields each cell of a line: its character, its colour and its background."""
    style: dict[int, _Colour] = {}
    for i, part in enumerate(re.split(r"\x1b\[([\d;:]*)m", line)):
        if i % 2:
            _apply_codes(style, iter([int(code or 0) for code in re.split("[;:]+", part)]))
            continue
        ink, paper = style.get(38, _PALETTE[15 if 1 in style else 7]), style.get(48, _PALETTE[0])
        if 2 in style:
            ink = tuple(level * 3 // 5 for level in ink)
        if 7 in style:
            ink, paper = paper, ink
        for char in unicodedata.normalize("NFC", part):
            if unicodedata.category(char) not in ("Mn", "Me", "Cf"):
                yield char, ink, paper
            if unicodedata.east_asian_width(char) in ("W", "F"):
                yield " ", ink, paper


def _apply_codes(style: dict[int, _Colour], codes: Iterator[int]) -> None:
    """Applies SGR codes to a style, which holds the colour under 38 and the background under 48."""
    for code in codes:
        if code in _CANCELS:
            for cancelled in _CANCELS[code]:
                style.pop(cancelled, None)
        elif code in (38, 48) and next(codes, 0) == 5:
            style[code] = _indexed_colour(next(codes, 0) % 256)
        elif code in (38, 48):
            style[code] = tuple(next(codes, 0) % 256 for _ in "rgb")
        elif code // 10 in (3, 4, 9, 10) and code % 10 < 8:
            style[38 if code // 10 in (3, 9) else 48] = _PALETTE[code % 10 + 8 * (code >= 90)]
        else:
            style[code] = ()


def _indexed_colour(index: int) -> _Colour:
    """Returns one of a terminal's 256 colours: 16 basic ones, a cube of 216, and 24 greys."""
    if index < 16:
        return _PALETTE[index]
    if index >= 232:
        return (8 + 10 * (index - 232),) * 3
    steps = ((index - 16) // place % 6 for place in (36, 6, 1))
    return tuple(step and 55 + 40 * step for step in steps)
