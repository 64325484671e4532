"""Writing names as `First Last`, as `Last, First`, or as initials."""

import polars as pl

from ratingbook.model.arrays import Flags
from ratingbook.model.names import first_name_first

WORD = r"\p{L}[\p{L}\p{M}]*(?:['’][\p{L}\p{M}]+)*"
MOST_INITIALS = 4
ROW_NUMBER = r" \(no\. [0-9]+\)$"
"""What is put after the names of a section's namesakes who have no ids."""
_SUFFIX = r"(?i:,? (jr\.?|sr\.?|ii|iii|iv))"
_PARTICLE = r"(?i:van|von|de|del|della|der|den|di|da|dos|du|la|le|ten|ter|bin|al|el|st\.?)"
_REMARK = r"\s*[(\[].*$"


def initials(name: pl.Expr) -> pl.Expr:
    words = first_name_first(name).str.extract_all(WORD).list.head(MOST_INITIALS)
    return words.list.eval(pl.element().str.head(1).str.to_uppercase() + ".").list.join(" ").replace("", "?")


def is_last_first(name: pl.Expr) -> pl.Expr:
    return name.str.replace(_REMARK, "").str.replace(f"{_SUFFIX}$", "").str.contains(r"^[^,]+,\s*[^,\s][^,]*$")


def _keeping_remark(name: pl.Expr, turned: pl.Expr) -> pl.Expr:
    return turned.str.strip_chars(" ") + name.str.extract(f"({_REMARK})").fill_null("")


def as_first_last(name: pl.Expr) -> pl.Expr:
    turned = first_name_first(name.str.replace(_REMARK, ""))
    return pl.when(is_last_first(name)).then(_keeping_remark(name, turned)).otherwise(name)


def as_last_first(name: pl.Expr) -> pl.Expr:
    """The surname is the last word, with any `van` or `de` before it. A name that has its comma stays as it is."""
    bare = name.str.replace(_REMARK, "")
    suffix = (" " + bare.str.extract(f"{_SUFFIX}$")).fill_null("")
    turned = bare.str.replace(f"{_SUFFIX}$", "").str.replace(rf"^(.+?) ((?:{_PARTICLE} )*\S+)$", "$2, $1")
    return pl.when(is_last_first(name)).then(name).otherwise(_keeping_remark(name, turned + suffix))


def in_one_order(names: pl.Series, exact: Flags) -> pl.Series:
    """Return names of which some are `Last, First` and some not, all as `First Last`. User names stay."""
    if not names.str.contains(",", literal=True).any():
        return names
    table, name = pl.DataFrame({"name": names, "exact": exact}), pl.col("name")
    if table.filter(~pl.col("exact"), ~is_last_first(name), name.str.contains(" ", literal=True)).is_empty():
        return names
    return table.select(pl.when("exact").then(name).otherwise(as_first_last(name)).alias(names.name)).to_series()
