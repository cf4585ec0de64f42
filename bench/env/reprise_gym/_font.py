"""A small bitmap font for ASCII, lines and blocks, so that drawing a screen needs no library."""

import functools
import unicodedata

import numpy as np
from numpy.typing import NDArray

CELL_WIDTH, CELL_HEIGHT = 8, 12

# Each character is followed by its five rows, from the top. A row is an octal digit, whose three
# bits are its pixels.
_GLYPHS = {
    entry[0]: entry[1:]
    for entry in r"""
    !22202 "55000 #57575 $36236 %51245 &25253 '22000 (12221 )42224 *05250 +02720 ,00024 -00700
    .00002 /11244 075557 126227 271747 371317 455711 574717 674757 771222 875757 975717 :02020
    ;02024 <12421 =07070 >42124 ?61202 @25743 A25755 B65656 C34443 D65556 E74647 F74644 G34553
    H55755 I72227 J11152 K55655 L44447 M57755 N75555 O25552 P65644 Q25573 R65655 S34216 T72222
    U55557 V55522 W55775 X55255 Y55222 Z71247 [64446 \44211 ]31113 ^25000 _00007 `42000 a03553
    b46556 c03443 d13553 e02743 f12722 g03516 h46555 i20222 j10116 k45665 l62223 m07775 n06555
    o02552 p06564 q03531 r03444 s03636 t27223 u05553 v05522 w05777 x05225 y05316 z07367 {32423
    |22222 }62126 ~03600 ·00200 ×05250 −00700 …00005 ●02720 •00200 †27222
    """.split()
}
_UNKNOWN = "77777"


@functools.cache
def glyph(char: str) -> NDArray[np.bool_]:
    """Returns the pixels of a character's cell. An accent is left out."""
    pixels = np.zeros((6, 4), bool)
    name = unicodedata.name(char, "")
    if name.startswith("BOX DRAWINGS"):
        pixels[:3, 1] |= "UP" in name or "VERTICAL" in name
        pixels[2:, 1] |= "DOWN" in name or "VERTICAL" in name
        pixels[2, :2] |= "LEFT" in name or "HORIZONTAL" in name
        pixels[2, 1:] |= "RIGHT" in name or "HORIZONTAL" in name
    elif name.endswith(("BLOCK", "SHADE")):
        pixels[:] = True
    elif not char.isspace():
        rows = _GLYPHS.get(unicodedata.normalize("NFD", char)[0], _UNKNOWN)
        pixels[:5, :3] = [[int(row) & bit for bit in (4, 2, 1)] for row in rows]
    return pixels.repeat(2, axis=0).repeat(2, axis=1)
