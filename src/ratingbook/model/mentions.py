"""Taking one person's name out of free text, and leaving other people's. docs/erasing.md states the rules."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from enum import IntEnum
from itertools import pairwise

import polars as pl

from ratingbook.model.names import first_name_first, undecorated

# Chinese, Japanese and Korean are written without spaces, so each of their characters counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+|\d+")
_WITHIN_A_NAME = re.compile(r"[^;:()/\n]{0,3}")
_SHORTEST_RUN_TOGETHER = 6  # letters; a shorter name is some other word by chance
Words = tuple[str, ...]


class About(IntEnum):
    """How closely a text concerns the person."""

    OTHERS = 0
    THEM_TOO = 1
    """They are among those concerned, so a name that they share with a namesake is theirs."""
    THEM = 2
    """Everything that it describes is theirs, so a first name or a surname alone is theirs too."""


def folded(text: str) -> str:
    """Return the text without letter case or accents."""
    if text.isascii():
        return text.lower()
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


def words_of(text: str) -> Words:
    return tuple(map(folded, _WORD.findall(text)))


class _Spellings:
    """The ways in which some names may be written."""

    def __init__(self, names: Iterable[str]) -> None:
        bare = undecorated(pl.col("name")).str.replace(r"(.)\s*[(\[].*[)\]]$", "$1")
        turned = pl.DataFrame({"name": list(names)}, {"name": pl.String}).select(first_name_first(bare))
        self.whole: set[Words] = set()
        self.with_initial: set[Words] = set()
        for words in filter(None, map(words_of, turned.to_series())):
            self.whole |= {words[at:] + words[:at] for at in range(len(words))}
            if len(words) > 1 and "".join(words).isalpha():
                first, last = words[0], words[-1]
                self.whole |= {(first, last), (last, first)}
                self.with_initial |= {(first[0], last), (last, first[0])}
        self.run_together = {text for each in self.whole if len(text := "".join(each)) >= _SHORTEST_RUN_TOGETHER}

    def fit(self, words: Words, in_capitals: bool) -> int:
        """Return how surely these words are one of the names, from 0 to 3."""
        if words in self.whole:
            return 3
        return 2 if "".join(words) in self.run_together else int(in_capitals and words in self.with_initial)


class Mentions:
    def __init__(
        self, names: Collection[str], label: str, others: Iterable[str] = (), details: Collection[str] = ()
    ) -> None:
        """`others` are everybody else's names. `details`, such as ids, go wherever they stand."""
        self.label, self._own = label, _Spellings(names)
        self.words = {word for each in self._own.whole for word in each}
        self._clues = {word for word in self.words if len(word) > 1 or not word.isascii()} or self.words
        self._others = _Spellings(name for name in others if self.may_be_in(name))
        self._longest = 1 + max(map(len, self._own.whole | self._others.whole), default=0)
        longest_first = sorted(map(re.escape, details), key=len, reverse=True)
        self._details = re.compile(rf"(?i)(?<![^\W_])(?:{'|'.join(longest_first)})(?![^\W_])") if details else None

    def may_be_in(self, text: str) -> bool:
        plain = folded(text)
        return any(clue in plain for clue in self._clues)

    def may_concern(self, text: str) -> bool:
        """Whether `removed` could alter the text."""
        return self.may_be_in(text) or bool(self._details and self._details.search(text))

    def is_scattered_in(self, text: str) -> bool:
        """Whether every word of one of the names is somewhere in the text."""
        said = set(words_of(text))
        return any(said.issuperset(words) for words in self._own.whole)

    def removed(
        self, text: str, about: About = About.OTHERS, beside: Iterable[str] = (), any_case: bool = False
    ) -> str:
        """Return the text with the label in place of each mention.

        A word alone needs a capital, unless `any_case` is set. It stays if it is in a name of those `beside` them.
        """
        text = self._details.sub("(erased)", text) if self._details else text
        if not self.may_be_in(text):
            return text
        alone = self.words - {word for name in beside for word in words_of(name)} if about == About.THEM else set()
        found, pieces, done, at = list(_WORD.finditer(text)), [], 0, 0
        while at < len(found):
            size, is_theirs = self._name_at(text, found[at : at + self._longest], about)
            if not size:
                word, size = found[at][0], 1
                is_theirs = folded(word) in alone and len(word) > 1 and (word[0].isupper() or any_case)
                is_theirs &= word.isalpha()
            if is_theirs:
                pieces += [text[done : found[at].start()], self.label]
                done = found[at + size - 1].end()
            at += size
        return "".join([*pieces, text[done:]])

    def _name_at(self, text: str, found: list[re.Match[str]], about: About) -> tuple[int, bool]:
        """Return the number of words in the longest name that begins here, and whether it is this person's."""
        joined = [_WITHIN_A_NAME.fullmatch(text, a.end(), b.start()) for a, b in pairwise(found)]
        written = [each[0] for each in found[: [*joined, None].index(None) + 1]]
        for size in range(len(written), 0, -1):
            words, in_capitals = tuple(map(folded, written[:size])), all(each[0].isupper() for each in written[:size])
            own, other = self._own.fit(words, in_capitals), self._others.fit(words, in_capitals)
            if own or other:
                # A name of one word may be an ordinary word too.
                is_doubtful = own == other or (size == 1 and own == 3)
                return size, own >= other and (about > About.OTHERS or not is_doubtful)
        return 0, False
