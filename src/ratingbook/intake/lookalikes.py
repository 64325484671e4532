"""Names that may be one person's: a typo, a dropped accent, an initial, or words in another order.

Candidates are found by hashing, never by comparing all pairs, so half a million names take a fraction of a second.
"""

import re
from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ratingbook.intake.short_forms import short_form_pairs
from ratingbook.model import names
from ratingbook.model.arrays import PIECE, Ints

_SHORTEST_TYPO = 5  # Ann and Dan, Kit and Kim are different people
_TWO_TYPOS_FROM = 10
_MOST_ALIKE = 64
_PLAIN_LETTERS = {"ae": "a", "oe": "o", "ue": "u", "aa": "a", "æ": "a", "ø": "o", "ł": "l", "đ": "d"}


def folded(spellings: pl.Series) -> pl.Series:
    """Words in speaking order, in lower case, without accents."""
    return names.unless_plain(
        spellings,
        spellings.str.to_lowercase(),
        lambda name: names.folded_words(names.first_name_first(names.undecorated(name))),
    )


def close_pairs(spellings: pl.Series, short_forms: bool = False) -> list[tuple[int, int]]:
    """Pairs of rows, the lower first. With `short_forms`, also Jo and Joanna Reed, Mike and Michael Fox."""
    if len(spellings) < 2:
        return []
    words = folded(spellings)
    letters = words.str.replace_all(" ", "", literal=True)
    suspects = sorted(_one_letter_apart(letters))
    first, second = (words.gather([pair[side] for pair in suspects]) for side in (0, 1))
    typos = {pair for pair, a, b in zip(suspects, first, second, strict=True) if _is_typo(a, b)}
    return sorted(typos | _other_forms(words, short_forms))


def alike(first: str, second: str) -> bool:
    """Whether two folded names that carry one id can be one person: each word of the shorter has its like."""
    from rapidfuzz.distance import OSA

    if re.findall(r"\d+", first) != re.findall(r"\d+", second):
        return False
    few, many = sorted((first.split(), second.split()), key=len)
    if OSA.distance("".join(few), "".join(many)) <= len(first) // 8:
        return True
    short = short_form_pairs()
    return all(
        any((a, b) in short or a.startswith(b) or b.startswith(a) or OSA.distance(a, b) <= len(a) // 4 for b in many)
        for a in few
    )


def _one_letter_apart(letters: pl.Series) -> set[tuple[int, int]]:
    """Pairs that are equal once at most one letter is left out of each, and that have the same digits."""
    lengths = letters.str.len_chars().to_numpy()
    digits = np.zeros(len(letters), dtype=np.uint64)
    numbered = letters.str.contains(r"\d").arg_true()
    digits[numbered] = letters.gather(numbered).str.replace_all(r"\D+", "").hash()
    weights = pl.int_range(int(lengths.max()) + 1, eager=True).hash().to_numpy() | np.uint64(1)
    row_bits = np.uint64(len(letters).bit_length())
    packed = np.empty(int(np.where(lengths >= _SHORTEST_TYPO, lengths + 1, lengths > 0).sum()), dtype=np.uint64)
    used = 0
    for length, rows in _by_length(lengths):
        text = letters.gather(rows).str.join().item().encode("utf-32-le")
        codes = np.frombuffer(text, dtype=np.uint32).reshape(-1, length).T.copy()
        size = len(rows) * (length + 1 if length >= _SHORTEST_TYPO else 1)
        hashes, used = packed[used : used + size].reshape(-1, len(rows)), used + size
        hashes[0] = sum((weight * code for weight, code in zip(weights, codes, strict=False)), digits[rows])
        if length >= _SHORTEST_TYPO:
            # Without the last letter; then each earlier letter in turn gives up its place to the one after it.
            hashes[1] = hashes[0] - weights[length - 1] * codes[length - 1]
            for row, at in enumerate(range(length - 2, -1, -1), 2):
                hashes[row] = hashes[row - 1] + weights[at] * codes[at + 1] - weights[at] * codes[at]
        hashes <<= row_bits
        hashes |= rows.astype(np.uint64)
    return _sharing_a_hash(packed, row_bits)


def _by_length(lengths: Ints) -> Iterator[tuple[int, Ints]]:
    """Rows whose names are equally long, few enough at a time to stay in the cache."""
    for length in (np.flatnonzero(np.bincount(lengths)[1:]) + 1).tolist():
        rows = np.flatnonzero(lengths == length)
        for start in range(0, len(rows), PIECE):
            yield length, rows[start : start + PIECE]


def _sharing_a_hash(packed: NDArray[np.uint64], row_bits: np.uint64) -> set[tuple[int, int]]:
    packed.sort()
    limit = np.uint64(1) << row_bits
    with_next = [packed[start : start + PIECE + 1] for start in range(0, len(packed) + 1, PIECE)]
    at = np.flatnonzero(np.concatenate([(piece[1:] ^ piece[:-1]) < limit for piece in with_next]))
    pairs: set[tuple[int, int]] = set()
    for step in range(1, _MOST_ALIKE):
        at = at[at + step < len(packed)]
        at = at[(packed[at] ^ packed[at + step]) < limit]
        if not len(at):
            break
        low, high = packed[at] % limit, packed[at + step] % limit
        pairs.update(zip(low[low != high].tolist(), high[low != high].tolist(), strict=True))
    return pairs


def _is_typo(first: str, second: str) -> bool:
    from rapidfuzz.distance import OSA

    differing = set(first.split()) ^ set(second.split())
    if len(differing) == 2 and all(len(word) == 1 for word in differing):
        return False  # A Smith and B Smith
    a, b = first.replace(" ", ""), second.replace(" ", "")
    same_digits = re.findall(r"\d", a) == re.findall(r"\d", b)
    return same_digits and OSA.distance(a, b) <= (2 if min(len(a), len(b)) >= _TWO_TYPOS_FROM else 1)


def _other_forms(words: pl.Series, short_forms: bool) -> set[tuple[int, int]]:
    """Pairs in which one name is the other shortened, turned round, or with its accents spelt out."""
    whole = words.to_frame("form").with_row_index("other")
    name = pl.col("form")
    parts = whole.select(name.str.splitn(" ", 2).struct.rename_fields(["first", "rest"]), row="other").unnest("form")
    parts = parts.filter(pl.col("rest").is_not_null())
    first, rest = pl.col("first"), pl.col("rest")
    forms = [parts.select("row", form=rest + " " + first)]
    spelt_out = whole.filter(name.str.contains("[aou]e|aa|[æøłđ]"))
    forms.append(spelt_out.select(row="other", form=name.str.replace_many(_PLAIN_LETTERS)))
    if short_forms:
        forms.append(parts.filter(first.str.contains(f"^{names.CHESS_TITLE.lower()}$")).select("row", form=rest))
        full = pl.DataFrame(list(short_form_pairs()), ["first", "short"], orient="row")
        forms.append(parts.join(full, on="first").select("row", form=pl.col("short") + " " + rest))
    for size in range(1, 7) if short_forms else (1,):
        if words.str.contains(rf"^\D{{{size}}} ").any():
            forms.append(parts.filter(~first.str.contains(r"\d")).select("row", form=first.str.head(size) + " " + rest))
    if words.str.contains(r" \D$").any():
        forms.append(parts.filter(~rest.str.contains(r"\d")).select("row", form=first + " " + rest.str.head(1)))
        forms.append(parts.filter(~first.str.contains(r"\d")).select("row", form=rest + " " + first.str.head(1)))
    long = parts.filter(rest.str.contains(" ", literal=True)).with_columns(last=rest.str.extract(r"(\S+)$"))
    long = long.filter(~(first + rest).str.contains(r"\d"))
    for form in (
        first + " " + pl.col("last"),
        first.str.head(1) + " " + pl.col("last"),
        first + " " + rest.str.replace(r" \S+$", ""),
    ):
        forms.append(long.select("row", form=form))
    found = pl.concat(forms).join(whole, on="form").filter(pl.col("row") != pl.col("other"))
    return {(min(pair), max(pair)) for pair in found.select("row", "other").iter_rows()}
