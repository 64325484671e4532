"""When two spellings of an event's name and section are one title."""

import json

import polars as pl

from ratingbook.model.names import unless_plain


def title_keys(rows: pl.DataFrame) -> pl.Series:
    """Return each row's `name|section` without regard to letter case and punctuation. Blank if it has neither."""

    def words(text: pl.Expr) -> pl.Expr:
        return text.str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}]+", " ").str.strip_chars(" ")

    name = unless_plain(rows["name"], rows["name"].str.to_lowercase(), words)
    if (rows["section"] == "").all():
        return name.alias("title")
    section = unless_plain(rows["section"], rows["section"].str.to_lowercase(), words)
    return (name + "|" + section).str.strip_suffix("|").alias("title")


def other_titles(stored: str | None) -> list[str]:
    """Return the titles in an event's column `other_titles`."""
    return list(json.loads(stored or "[]"))


def is_unnamed(title: str) -> bool:
    return title[:1] in ("", "|")


def is_part_of(title: str, whole: str) -> bool:
    """Whether a title is blank, or is another's name alone, its section alone, or the two run together."""
    name, _, section = whole.partition("|")
    return not title or (bool(section) and title in (name, section, f"|{section}", f"{name} {section}"))


def may_be_cut_short(first: str, second: str) -> bool:
    """Whether the words of one title are the first words of the other."""
    short, long = sorted((first.replace("|", " ").split(), second.replace("|", " ").split()), key=len)
    return bool(short) and long[: len(short)] == short


def may_be_one_title(first: str, second: str) -> bool:
    """Whether one title may be the other left out or cut short, as crosstables do."""
    if is_unnamed(first) or is_unnamed(second):
        return True
    (name, _, section), (other, _, other_section) = first.partition("|"), second.partition("|")
    # Some formats run the name and the section together.
    short, long = sorted((first.replace("|", " "), second.replace("|", " ")), key=len)
    return long.startswith(short) or (section == other_section and (name.startswith(other) or other.startswith(name)))
