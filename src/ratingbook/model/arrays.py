"""Column types, and sorting and grouping that stay quick at ten million rows."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
T = TypeVar("T", bound=np.generic)
PIECE = 2**15


def look_up(values: NDArray[T], codes: Ints) -> NDArray[T]:
    """`values[codes]`, in pieces that stay in the cache: NumPy would first widen all the codes to 64 bits."""
    if len(values) == 1:
        return np.full(len(codes), values[0]) if values[0] else np.zeros(len(codes), dtype=values.dtype)
    found = np.empty(len(codes), dtype=values.dtype)
    for start in range(0, len(codes), PIECE):
        values.take(codes[start : start + PIECE], out=found[start : start + PIECE], mode="wrap")
    return found


def in_order(*keys: Ints) -> bool:
    tied = np.ones(max(len(keys[0]) - 1, 0), dtype=np.bool_)
    for key in keys:
        if (tied & (key[1:] < key[:-1])).any():
            return False
        tied &= key[1:] == key[:-1]
    return True


def stable_order(*keys: Ints) -> Ints:
    """The rows sorted by the keys, first key first; ties keep their order."""
    size = len(keys[0])
    order = np.arange(size, dtype=np.int64)
    if in_order(*keys):
        return order
    # Keys and row number are packed into one integer, which NumPy sorts several times faster than it argsorts.
    # Keys that do not fit together take further passes, least significant first.
    row_bits = size.bit_length()
    waiting, first_pass = list(keys), True
    while waiting:
        packed, used = np.arange(size, dtype=np.int64), row_bits
        while waiting:
            low = int(waiting[-1].min())
            width = (int(waiting[-1].max()) - low).bit_length()
            if used + width > 63:
                break
            key = waiting.pop()
            if width:
                field = np.subtract(key if first_pass else key[order], low, dtype=np.int64)
                field <<= used
                packed |= field
                used += width
        if used == row_bits and waiting:
            return np.lexsort(keys[::-1])
        packed.sort()
        packed &= (1 << row_bits) - 1
        order, first_pass = (packed if first_pass else order[packed]), False
    return order


def run_starts(*keys: Ints) -> Ints:
    """The rows at which any key differs from the row before, row 0 included."""
    differs = np.zeros(len(keys[0]), dtype=np.bool_)
    differs[:1] = True
    for key in keys:
        differs[1:] |= key[1:] != key[:-1]
    return np.flatnonzero(differs)


def distinct(values: Ints) -> Ints:
    """The values in order, each once. `np.unique` takes many times as long on a large array."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def group(*keys: Ints) -> tuple[Ints, Ints]:
    """Each row's group, numbered by first appearance, and each group's first row."""
    starts = run_starts(*keys)
    heads = [key[starts] for key in keys]
    order = stable_order(*heads)
    edges = run_starts(*(head[order] for head in heads))
    first_run = order[edges]
    by_appearance = stable_order(first_run)
    numbers = np.empty(len(edges), dtype=np.int32)
    numbers[by_appearance] = np.arange(len(edges))
    of_run = np.empty(len(starts), dtype=np.int32)
    of_run[order] = np.repeat(numbers, np.diff(edges, append=len(starts)))
    return np.repeat(of_run, np.diff(starts, append=len(keys[0]))), starts[first_run[by_appearance]]


class Index:
    """The rows that hold each key, in their order. `among` flags the keys that will be asked for."""

    def __init__(self, keys: Ints, among: Flags | None = None) -> None:
        rows = np.arange(len(keys)) if among is None else np.flatnonzero(look_up(among, keys))
        self._rows = rows[stable_order(keys[rows])]
        self._keys = keys[self._rows].astype(np.int64)

    def __getitem__(self, key: int) -> Ints:
        return self._rows[self._keys.searchsorted(key) : self._keys.searchsorted(key, side="right")]
