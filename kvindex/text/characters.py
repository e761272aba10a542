"""Text as an array of code points, and the part that each character plays in tokenising."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from kvindex.base.arrays import Array, distinct, expand, mix, offsets_of, owners

# Roles are bits, so that a run of characters can be summed up with one OR.
SPACE, NEWLINE, PAUSE, STOP, LETTER, CAPITAL, MARK, UNSPACED = (1 << bit for bit in range(8))
IN_WORD = LETTER | CAPITAL | MARK | UNSPACED

_UNSPACED_SCRIPTS = ("CJK ", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")
_roles = np.zeros(0x110000, np.uint8)
_POSITION_HASHES = mix(np.arange(256))


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def roles_of(codes: Array) -> Array:
    roles = _roles.take(codes)
    if not roles.all():
        # Classifying all of Unicode would take a second, so the table fills as characters turn up.
        unknown = np.flatnonzero(roles == 0)
        for code in distinct(codes[unknown]).tolist():
            _roles[code] = _role(chr(code))
        roles[unknown] = _roles[codes[unknown]]
    return roles


def span_keys(codes: Array, starts: Array, ends: Array) -> Array:
    """Equal numbers for equal spans, within one call. Several times as fast as `hash_spans`, which is for storing."""
    narrow = np.zeros(len(codes) + 8, np.min_scalar_type(codes.max()))
    narrow[: len(codes)] = codes
    # Eight bytes are read at a time, from any character on, and those past the span's end are shifted out.
    blocks, width = np.ndarray(len(codes), "<u8", narrow, strides=narrow.strides), 8 // narrow.itemsize

    def read(at: Array, left: Array) -> Array:
        return np.asarray(blocks[at] << (np.maximum(width - left, 0) * (64 // width)).view(np.uint64))

    left = ends - starts
    keys, longer = read(starts, left), np.flatnonzero(left > width)
    for done in range(width, left.max(initial=0), width):
        rest = left[longer] - done
        keys[longer] = mix(keys[longer]) + read(starts[longer] + done, rest)
        longer = longer.compress(rest > width)
    return keys


def texts_of(codes: Array, starts: Array, ends: Array) -> list[str]:
    """The spans as strings. None may hold a zero, or reach the last code."""
    chosen = codes[expand(starts, ends + 1)[1]]
    chosen[np.cumsum(ends + 1 - starts) - 1] = 0
    return chosen.tobytes().decode("utf-32-le").split("\0")[:-1]


def hash_runs(codes: Array, offsets: Array) -> Array:
    """A 64-bit hash of each run of code points. No run may be empty."""
    # Positions wrap around at 256, as the table does.
    positions = np.arange(len(codes), dtype=np.int32).astype(np.uint8)
    positions -= offsets.astype(np.uint8).take(owners(offsets))
    weighted = _POSITION_HASHES.take(positions)
    weighted *= codes
    return mix(np.add.reduceat(weighted, offsets[:-1]))


def hash_spans(codes: Array, starts: Array, ends: Array) -> Array:
    return hash_runs(codes[expand(starts, ends)[1]], offsets_of(ends - starts))


def as_runs(words: Sequence[str]) -> tuple[Array, Array]:
    """The code points of the words, each closed by a zero, and the offsets of the words in them."""
    codes = code_points("\0".join([*words, ""]))
    return codes, np.append(0, np.flatnonzero(codes == 0) + 1)


def _role(character: str) -> int:
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if category[0] == "M" or character in "\u00ad\u200c\u200d\u2060ﾞﾟ" or name.startswith(("HANGUL JU", "HANGUL JO")):
        return MARK
    if category[0] in "LN":
        return UNSPACED if name.startswith(_UNSPACED_SCRIPTS) else CAPITAL if category in ("Lu", "Lt") else LETTER
    if character in "\n\v\f\x85\u2028":
        return NEWLINE
    if character in ".!?。！？।؟…\u2029":
        return STOP
    if category in ("Zs", "Pi", "Pf", "Cf") or character in "\t\r'\"-\u2010\u2011\u2012\u2013\u2212_*&":
        return SPACE
    return PAUSE
