"""Compact differences between two strings."""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

_SENTENCE_BOUNDARY = re.compile(r"(?<=[.\n。])")


class Splice(NamedTuple):
    """Replaces the characters from `start` to `end` with `text`."""

    start: int
    end: int
    text: str


def apply_splices(text: str, splices: Iterable[Splice]) -> str:
    """Apply `splices`, which are sorted and index the original `text`."""
    pieces, index = [], 0
    for start, end, replacement in splices:
        pieces += [text[index:start], replacement]
        index = end
    return "".join([*pieces, text[index:]])


def _get_common_prefix_length(first: str, second: str) -> int:
    """Binary search, since comparing slices is far quicker than a loop over characters."""
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if first[low:middle] == second[low:middle] else (low, middle - 1)
    return low


def find_splice(source: str, target: str) -> Splice:
    """Return the shortest single splice that turns `source` into `target`."""
    start = _get_common_prefix_length(source, target)
    suffix_length = _get_common_prefix_length(source[start:][::-1], target[start:][::-1])
    return Splice(start, len(source) - suffix_length, target[start : len(target) - suffix_length])


def find_splices(source: str, target: str) -> list[Splice]:
    """Return splices that turn `source` into `target`, one for each run of changed sentences."""
    outer = find_splice(source, target)
    old, new = _SENTENCE_BOUNDARY.split(source[outer.start : outer.end]), _SENTENCE_BOUNDARY.split(outer.text)
    if len(old) == 1 or len(new) == 1:
        return [outer]
    from rapidfuzz.distance import Indel  # Slow to import. difflib takes cubic time on repeated sentences.

    offsets, splices = list(accumulate(map(len, old), initial=outer.start)), []
    for opcode in Indel.opcodes(old, new):
        if opcode.tag != "equal":
            splices.append(
                Splice(
                    offsets[opcode.src_start],
                    offsets[opcode.src_end],
                    "".join(new[opcode.dest_start : opcode.dest_end]),
                )
            )
    return splices
