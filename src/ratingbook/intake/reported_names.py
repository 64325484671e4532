"""The names and ids in the reports, each distinct one examined once."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ratingbook.model import names
from ratingbook.model.arrays import PIECE, Flags, Ints, look_up, stable_order
from ratingbook.model.dictionaries import dictionary, first_texts, text_type
from ratingbook.model.names import tidied
from ratingbook.model.record import NOBODY

_NO_NAME = r"^(?:#[A-Z/0]+[!?]?|[Nn]/[Aa])$"  # a spreadsheet's error, such as #REF!
DETAILS = ("birth_year", "grade", "day", "club")
"""The last two are given only in a book for schools. `day` is the first of the school year."""
NEVER = np.iinfo(np.int64).max


class ReportedNames:
    """Made after all reports are read. A code stands for a name together with the ids and details beside it."""

    def __init__(self, tables: Sequence[pl.DataFrame], exact: bool) -> None:
        self.text = tidied(dictionary(*(rows[side] for rows in tables for side in ("white", "black"))))
        self.keys = names.name_keys(self.text, exact)
        self.letters = names.letters(self.text.str.to_lowercase() if exact else self.keys["literal"])
        self.blank: Flags = ((self.letters == "") | self.text.str.contains(_NO_NAME)).to_numpy()
        is_bye = self.letters.is_in(names.NOBODY_KEYS) | self.text.str.contains(names.BYE_WITH_REMARK)
        self.nobody: Flags = self.blank | is_bye.to_numpy()
        self.too_long: Flags = (self.text.str.len_bytes() > names.LONGEST_NAME).to_numpy()
        self._with_ids = pl.Series(dtype=text_type())  # its dictionary holds each name's code with its ids
        self._size = len(self.text)

    def with_ids(self, codes: Ints, id_codes: Ints, ids: pl.Series) -> Ints:
        """Return each row's code. Each of `ids` may be followed by the DETAILS, parted by tabs."""
        if not (ids != "").any():
            return codes
        # An id nearly always comes with one name, so only the other rows are looked at one by one.
        usual = np.full(len(ids), NOBODY, dtype=np.int32)
        usual[id_codes] = codes
        found = look_up(self._paired(usual, ids), id_codes)
        others = np.flatnonzero(look_up(usual, id_codes) != codes)
        found[others] = self._paired(codes[others], ids.gather(id_codes[others]))
        return found

    def _paired(self, codes: Ints, ids: pl.Series) -> Ints:
        at, found = np.flatnonzero((ids != "").to_numpy() & (codes != NOBODY)), codes.copy()
        pairs = (pl.Series(codes[at]).cast(pl.String) + " " + ids.gather(at)).cast(self._with_ids.dtype)
        found[at] = len(self.text) + pairs.to_physical().to_numpy()
        self._size = max(self._size, int(found.max(initial=NOBODY)) + 1)
        return found

    def in_use(self, white: Ints, black: Ints) -> pl.DataFrame:
        """Return the code, name, keys, id, DETAILS and first `row` of each name in a game, in order."""
        first = np.full(self._size + 1, NEVER)  # the last is for NOBODY
        for start in range(0, len(white), PIECE):
            seats = 2 * np.arange(start, min(start + PIECE, len(white)))
            np.minimum.at(first, white[start : start + PIECE], seats)
            np.minimum.at(first, black[start : start + PIECE], seats + 1)
        codes = np.flatnonzero(first[:-1] < NEVER)
        codes = codes[stable_order(first[codes])]
        pairs = first_texts(self._with_ids.dtype, self._size - len(self.text))
        name_codes, ids = pairs.str.splitn(" ", 2).struct.unnest()
        name_of = np.r_[np.arange(len(self.text)), name_codes.cast(pl.Int64).to_numpy()]
        ids = pl.repeat("", len(self.text), eager=True).append(ids).gather(codes)
        details = dict.fromkeys(DETAILS[:2], pl.lit(None, pl.Int32))
        if len(pairs) and ids.str.contains("\t", literal=True).any():
            ids, *figures, club = ids.str.splitn("\t", len(DETAILS) + 1).struct.unnest()
            details = {
                name: pl.lit(each.cast(pl.Int32, strict=False)) for name, each in zip(DETAILS, figures, strict=False)
            }
            if figures[-1].count():
                details["club"] = pl.lit(club)
            else:
                del details["day"]
        named: pl.DataFrame = self.keys.with_columns(name=self.text)[name_of[codes]]
        return named.with_columns(id=ids, **details, code=codes, row=first[codes] // 2)
