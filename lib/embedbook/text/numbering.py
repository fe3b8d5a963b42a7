"""Turn a long text into word ids without making a Python string of every token.

A million tokens have only some tens of thousands of different spellings, such as "The" and "dog,".
A compiled loop numbers the spellings, and only the different ones go through the tokenizer.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain

import numpy as np
from numba import njit

_SPACE, _TAB, _RETURN = 32, 9, 13  # the codes from tab to return are all white space
_EMPTY = -1
_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)  # a string hash


@njit(cache=True, nogil=True)
def _number_spellings(
    text: np.ndarray,
    ends: np.ndarray,
    table: np.ndarray,
    numbers: np.ndarray,
    spelled: np.ndarray,
    starts: np.ndarray,
) -> int:
    """Fill `numbers` with the number of each spelling in `text`, and say how many differ.

    Spelling n is written to `spelled[starts[n]:starts[n + 1]]`, with a space after it, and `table`
    is a hash table of these n. Line k ends with a space just before byte `ends[k]`, which is
    overwritten with how much of `numbers` is filled at that point.
    """
    mask = np.uint64(len(table) - 1)
    at, count, different = 0, 0, 0
    for line in range(len(ends)):
        while at < ends[line]:
            start, code = at, _FNV_START
            while not (text[at] == _SPACE or _TAB <= text[at] <= _RETURN):
                code = (code ^ np.uint64(text[at])) * _FNV_PRIME
                at += 1
            length, at = at - start, at + 1
            if not length:
                continue
            slot = (code ^ (code >> np.uint64(32))) & mask
            while table[slot] != _EMPTY:
                known, same = starts[table[slot]], 0
                while same < length and spelled[known + same] == text[start + same]:
                    same += 1
                if same == length and spelled[known + length] == _SPACE:
                    break
                slot = (slot + np.uint64(1)) & mask
            if table[slot] == _EMPTY:
                table[slot], free = different, starts[different]
                for k in range(length):
                    spelled[free + k] = text[start + k]
                spelled[free + length] = _SPACE
                different += 1
                starts[different] = free + length + 1
            numbers[count] = table[slot]
            count += 1
        ends[line] = count
    return different


def _spellings(lines: Sequence[str]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The different spellings, the text as their numbers, and where each line ends in those."""
    encoded = [line.encode(errors="surrogatepass") + b" " for line in lines]
    text, ends = np.frombuffer(b"".join(encoded), np.uint8), np.cumsum(list(map(len, encoded)))
    most = len(text) // 2 + 1
    table = np.full(1 << most.bit_length(), _EMPTY, np.int32)
    numbers, starts = np.empty(most, np.int32), np.zeros(most + 1, np.int32)
    spelled = np.empty(len(text), np.uint8)
    different = _number_spellings(text, ends, table, numbers, spelled, starts)
    listed = spelled[: starts[different]].tobytes().decode(errors="surrogatepass")
    return listed.split(" ")[:-1], numbers[: ends[-1]], ends


def number_words(
    lines: Sequence[str], split: Callable[[str], list[str]], id_of: Mapping[str, int]
) -> tuple[np.ndarray, np.ndarray]:
    """The ids of all the words that `split` finds in `lines`, and where each line ends in those.

    `split` must cut a spelling in the same way wherever it stands. `id_of` is asked about the
    words in the order in which they first appear.
    """
    spellings, numbers, ends = _spellings(lines)
    words = list(map(split, spellings))  # a spelling may hold several words, or none
    ids = np.fromiter(map(id_of.__getitem__, chain.from_iterable(words)), np.int32)
    sizes = np.fromiter(map(len, words), np.int32, len(words))
    firsts = np.cumsum(sizes, dtype=np.int32) - sizes
    bounds = np.zeros(len(numbers) + 1, np.int32)  # of each spelling of the text, in the result
    np.cumsum(sizes[numbers], out=bounds[1:])
    shifts = np.repeat(firsts[numbers] - bounds[:-1], sizes[numbers])
    return ids[shifts + np.arange(len(shifts), dtype=np.int32)], bounds[ends]
