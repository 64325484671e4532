"""When two spellings are one name, and what counts as an id."""

import re
from collections.abc import Callable

import polars as pl

from ratingbook.model.vocabulary import words

LONGEST_NAME = 200
ID_SCHEMES = {"uschess": r"[0-9]{8}", "fide": r"[0-9]{4,10}", "local": r"\w[\w./# -]{0,39}"}
"""What an id looks like in each scheme. A scheme that is not listed takes the same ids as `local`."""
EXACT = "="
"""Begins the key of a name that is compared letter for letter."""
_BYE_WORTH = ("", "full", "half", "zero", "1", "12", "05", "0")
_BYE_KINDS = (
    *(worth + unit for worth in _BYE_WORTH for unit in ("", "point", "pt")),
    "requested", "request", "req", "allocated", "pairing", "forced", "unplayed",
)  # fmt: skip
NOBODY_KEYS = (
    *words("bye", "absent"), "exempté", "nonapparié", "tbc", "tbd", "tba", "noshow", "forfeit", "default", "walkover",
    *(key for kind in _BYE_KINDS if kind for key in (f"{kind}bye", f"bye{kind}")),
)  # fmt: skip
"""The letters and digits of what is written in place of an opponent."""
BYE_WITH_REMARK = (
    rf"(?i)^(?:{'|'.join(words('bye'))})\s*(?:[(\[:½]|[-–] )"
    rf"|^\W*(?:(?:{'|'.join(filter(None, _BYE_KINDS))}|point|½)[ -]){{1,4}}bye\W*(?:\(.*)?$"
)
_UNSEEN = r"\p{Cc}\u200b\ufeff\u202a-\u202e\u2066-\u2069"
CHESS_TITLE = r"(?:[WA]?(?:GM|IM|FM|CM)|W?NM|SIM|CCM)"
_RATING_BEHIND = r"\s*[(\[]\s*(?:[0-9]{3,4}(?:[Pp/][0-9]{0,2})?|(?i:unr\.?|unrated|seed [0-9]{1,3}))\s*[)\]]$"
_RATING_BESIDE_A_CLUB = r"\((?:([^(),]+),\s*[0-9]{3,4}\s*(?:,[^()]*)?|[0-9]{3,4},\s*([^()]+))\)$"
_NO_ID = ("", "-", "–", "—", "?", "N/A", "#N/A", "NA", "NEW", "NONE", "TBC", "TBA", "TBD", "NAN", "NULL", "UNKNOWN")
_SUFFIX = r"(?i),\s*(jr|sr|ii|iii|iv)\.?$"


def _is_plain(texts: pl.Series) -> pl.Series:
    return ~texts.str.contains(r"[^A-Za-z0-9 ]|^ | $|  ")


def unless_plain(texts: pl.Series, if_plain: pl.Series, treat: Callable[[pl.Expr], pl.Expr]) -> pl.Series:
    """Most texts are plain words with single spaces. The slow Unicode work is done only on the others."""
    others = (~_is_plain(texts)).arg_true()
    if others.is_empty():
        return if_plain
    return if_plain.clone().scatter(
        others, texts.gather(others).to_frame("text").select(treat(pl.col("text"))).to_series()
    )


def tidy(text: pl.Expr) -> pl.Expr:
    """Text as it is shown: one Unicode form, single spaces, no control characters or spreadsheet guard."""
    # These control characters are letters of some other encoding, so a mark is left where they stood.
    marked = text.str.normalize("NFC").str.replace_all(r"[\x80-\x84\x86-\x9f]", "\ufffd")
    spaced = marked.str.replace_all(rf"[\s{_UNSEEN}]{{2,}}|[^\S ]|[{_UNSEEN}]", " ")
    # A column of numbers with a gap in it comes as 7.0, which would have the key of 70.
    return spaced.str.strip_chars(" ").str.replace(r"^'([=+@-])|^([0-9]+)\.0$", "$1$2")


def tidied(texts: pl.Series) -> pl.Series:
    return unless_plain(texts, texts, tidy)


def one_line(text: object) -> str:
    """Return valid Unicode on one line. An argument in another encoding holds surrogates, which SQLite rejects."""
    shown = str(text).encode(errors="replace").decode()
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", shown).split())


def plain_key(text: pl.Expr) -> pl.Expr:
    """Letters and digits only, whatever their case or Unicode form. Accents stay."""
    lower = text.str.normalize("NFKC").str.to_lowercase().str.replace_many(["ß", "ς", " "], ["ss", "σ", ""])
    return lower.str.replace_all(r"[^\p{L}\p{N}\p{M}]+", "")


def folded_words(text: pl.Expr) -> pl.Expr:
    """Words in lower case, without accents or apostrophes, for finding a name that was typed loosely."""
    lower = text.str.normalize("NFKD").str.to_lowercase()
    return lower.str.replace_all(r"[\p{M}'’]+", "").str.replace_all(r"[^\p{L}\p{N}]+", " ").str.strip_chars(" ")


def first_name_first(name: pl.Expr) -> pl.Expr:
    return name.str.replace(_SUFFIX, " $1").str.replace(r"(?i)^([^,]+),(.+?)(\s(?:jr|sr|ii|iii|iv)\.?)?$", "$2 $1$3")


def undecorated(name: pl.Expr, any_case: bool = False) -> pl.Expr:
    """Take off a rating or a seeding in brackets behind a name, and a chess title in front.

    A title stays if only one word follows it, as `FM Smith` and `CM Smith` may be two people's initials.
    A club in the brackets stays, as it may tell namesakes apart.
    """
    title = f"(?i:{CHESS_TITLE})" if any_case else CHESS_TITLE
    bare = name.str.replace(_RATING_BEHIND, "").str.replace(_RATING_BESIDE_A_CLUB, "(${1}${2})")
    return bare.str.replace(rf"^{title}\.? (\S+[ ,].+)$", "$1")


def _words(name: pl.Expr) -> pl.Expr:
    lower = name.str.normalize("NFKC").str.to_lowercase().str.replace_many(["ß", "ς"], ["ss", "σ"])
    # A full stop between digits counts, so that version 1.7 is not version 17.
    stopped = lower.str.replace_all(r"([0-9])\.([0-9])", "${1}·$2").str.replace_all(r"\.(\p{L}{2})", " $1")
    return stopped.str.replace_all(r"[.'’‘`ʼ]+", "").str.replace_all(r"[\s,‐-―-]+", " ").str.strip_chars(" ")


def name_keys(names: pl.Series, exact: bool = False) -> pl.DataFrame:
    """Return two columns that are equal where names are the same.

    `key` reads `Last, First` as `First Last`, and `literal` keeps the words in their written order.
    """
    if exact:
        return pl.DataFrame({"literal": EXACT + names, "key": EXACT + names})
    quick = names.str.to_lowercase()
    others = (~_is_plain(names) | quick.str.contains(f"^{CHESS_TITLE.lower()} ")).arg_true()
    if others.is_empty():
        return pl.DataFrame({"literal": quick, "key": quick})
    bare = names.gather(others).to_frame("name").select(undecorated(pl.col("name"), any_case=True))
    literal = bare.select(_words(pl.col("name"))).to_series()
    with_comma = bare["name"].str.contains(",", literal=True).arg_true()
    turned = bare[with_comma].select(_words(first_name_first(pl.col("name")))).to_series()
    key = literal.clone().scatter(with_comma, turned)
    return pl.DataFrame({"literal": quick.clone().scatter(others, literal), "key": quick.clone().scatter(others, key)})


def letters(keys: pl.Series) -> pl.Series:
    """Return the letters and digits of names' keys, without spaces or symbols."""
    return unless_plain(keys, keys.str.replace_all(" ", "", literal=True), plain_key)


def read_id(text: str, scheme: str = "") -> str | None:
    """Return `scheme:id`, blank for a placeholder such as 0, or None if the id cannot be read.

    An id that names no scheme is in the given one, or else `local`. Its leading zeros stay as they were typed.
    """
    named, _, value = text.strip().removeprefix("=").strip("'\"’ ").rpartition(":")
    named = named.strip().lower() or scheme or "local"
    named, value = {"uscf": "uschess"}.get(named, named), re.sub(r"(?<=\d)\.0$", "", value.strip())
    if re.fullmatch(r"[0-9]{1,3}(?:,[0-9]{3})+", value):
        value = value.replace(",", "")
    if value.upper() in _NO_ID or re.fullmatch(r"0+|-1|-+|\?+", value):
        return ""
    pattern = ID_SCHEMES.get(named, ID_SCHEMES["local"])
    # Swiss Master writes stray bytes as the federation id of a player who has none.
    if pattern != ID_SCHEMES["local"] and (len(value) == 1 or not (value.isascii() and value.isprintable())):
        return ""
    # A spreadsheet drops leading zeros, so a shorter number may still be US Chess's.
    fits = re.fullmatch(pattern, value.zfill(8) if named == "uschess" and len(value) > 4 else value)
    is_rounded = re.fullmatch(r"[0-9]\.[0-9]+[Ee][0-9]+", value)
    return f"{named}:{value}" if fits and not is_rounded and re.fullmatch("[a-z]{2,12}", named) else None


def read_ids(texts: pl.Series, scheme: str = "") -> pl.Series:
    """Apply `read_id` to a column. Most ids are plain numbers, perhaps with their scheme, which need no reading."""
    meant = scheme or "local"
    others = (~(texts.str.contains(r"^[1-9][0-9]*$") & texts.str.contains(f"^{ID_SCHEMES[meant]}$"))).arg_true()
    rest, fits = texts.gather(others), "|".join(f"{name}:{pattern}" for name, pattern in ID_SCHEMES.items())
    unread = (~(rest.str.contains(r"^[a-z]+:[1-9][0-9]*$") & rest.str.contains(f"^(?:{fits})$"))).arg_true()
    read = pl.Series([read_id(text[:200], scheme) for text in rest.gather(unread)], dtype=pl.String)
    return (f"{meant}:" + texts).scatter(others, rest.scatter(unread, read))


def id_keys(ids: pl.Series) -> pl.Series:
    """Return ids in a form that is equal where they are the same: in lower case, without leading zeros."""
    lower = ids.str.to_lowercase()
    return lower.str.replace_all(r":0+", ":") if lower.str.contains(":0", literal=True).any() else lower


def written_id(player_id: str) -> str:
    return player_id.removeprefix("local:")
