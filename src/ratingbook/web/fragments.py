"""The pieces of HTML that a page repeats hundreds of times, which a template would take far longer over.

Every text that comes from the book passes through `escape` here.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import lru_cache
from html import escape
from itertools import chain
from typing import Any

from markupsafe import Markup

from ratingbook.model.record import whole

_FIGURES = re.compile(r"[-+−±\d.,½%*†\n]*")
_MONTHS = ("", "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def signed(change: float) -> str:
    return f"+{change:g}" if change > 0 else f"−{-change:g}" if change else "0"


def day(when: date | None) -> str:
    return f"{when.day} {_MONTHS[when.month]} {when.year}" if when else ""


def moved(change: float | None) -> Markup:
    return Markup(_moved(change))


def _moved(change: float | None) -> str:
    if not change:
        return "" if change is None else "0"
    return f'<span class="{"up" if change > 0 else "down"}">{signed(change)}</span>'


def _escaped(texts: Iterable[str]) -> list[str]:
    """Escape all the texts in one pass, for speed. A stray separator in a text could only cut it in two."""
    return escape("\0".join(texts), quote=False).split("\0")


@lru_cache(256)
def _table_parts(label: str, columns: tuple[str, ...], figures: tuple[bool, ...], style: str) -> tuple[str, str]:
    """Return the HTML that comes before the rows, and the pattern of a row."""
    kinds = [' class="n"' * figure for figure in figures]
    head = "".join(f'<th scope="col"{kind}>{escape(name)}</th>' for kind, name in zip(kinds, columns, strict=True))
    return (
        f'<div class="sheet" role="group" aria-label="{escape(label)}" tabindex="0"><table class="{style}">\n'
        f"<thead><tr>{head}</tr></thead>\n<tbody>",
        f"<tr>{''.join(f'<td{kind}>{{}}</td>' for kind in kinds)}</tr>\n",
    )


def table(label: str, columns: Sequence[str], rows: Sequence[Sequence[str]], style: str = "") -> Markup:
    """Return a table with its figures aligned right. It can take the focus, so that a keyboard can scroll it."""
    figures = [bool(_FIGURES.fullmatch("\n".join(cells[1:]))) for cells in zip(columns, *rows, strict=True)]
    opening, row = _table_parts(label, tuple(columns), tuple(figures), style)
    return Markup(f"{opening}{(row * len(rows)).format(*_escaped(chain(*rows)))}</tbody></table></div>")


def steps(rated: Iterable[Any], opened: int, event_link: str = "", working_link: str = "") -> Markup:
    """Return a rating's steps, the first few open to show their working. `event_link` has {} for the event's id.

    A step that comes without its working has `working_link` in its place.
    """
    parts = []
    for number, step in enumerate(rated):
        before, after, working = whole(step.before), whole(step.after), step.working
        parts.append(
            f"<details{' open' * (number < opened)}><summary><time>{day(step.date)}</time>"
            f'<span>{escape(step.title)}</span><span class="n">{"unrated" if before is None else before} → '
            f"{'unrated' if after is None else after}</span>"
            f"<b>{_moved(None if before is None or after is None else after - before)}</b></summary>\n"
            '<div class="working">'
        )
        if working is None:
            parts.append(f'<p><a href="{escape(working_link)}" data-working>Show the working</a></p>')
        else:
            parts.append(table("Working", working.columns, working.rows, "tight") if working.rows else "")
            parts.append(f"<p>{'</p><p>'.join(_escaped(working.lines))}</p>")
        if event_link and step.event is not None:
            parts.append(f'<p><a href="{event_link.format(step.event)}">See the crosstable</a></p>')
        parts.append("</div></details>\n")
    return Markup(f'<div class="sheet steps">\n{"".join(parts)}</div>')


def opponent_rows(opponents: Iterable[tuple[str, int, int, int, int]], player_link: str) -> Markup:
    rows = [
        f'<tr><th scope="row"><a href="{player_link.format(key)}">{escape(name)}</a></th>'
        f'<td class="n">{won}</td><td class="n">{drawn}</td><td class="n">{lost}</td></tr>'
        for name, key, lost, drawn, won in opponents
    ]
    return Markup("\n".join(rows))


def list_rows(rows: Iterable[Any], has: Mapping[str, bool], player_link: str) -> Markup:
    """Return the rows of a rating list. `has` says which of the columns that a list may lack are there."""
    cells = {
        "change": '<td class="n">{3}</td>',
        "class": '<td class="roomy">{4}</td>',
        "games": '<td class="n roomy">{5}</td>',
        "peak": '<td class="n roomy">{6}</td>',
        "club": '<td class="roomy">{7}</td>',
    }
    pattern = '<tr><td class="rank">{0}</td><th scope="row">{1}</th><td class="n strong">{2}</td>'
    pattern += "".join(cell for column, cell in cells.items() if has[column]) + "</tr>\n"
    lines = []
    for rank, player, key, rating, change, games, status, rating_class, peak, club, marks in rows:
        name = f'<a href="{player_link.format(key)}">{escape(player)}</a>' if key else escape(player)
        for mark in marks:
            name += f' <span class="badge">{escape(mark)}</span>'
        shown = '<abbr title="unrated">–</abbr>' if rating is None else rating
        if status == "provisional":
            shown = f'{rating}<abbr class="p" title="provisional">p</abbr>'
        rest = (escape(rating_class or ""), "" if games is None else games, peak or "", escape(club) if club else "")
        lines.append(pattern.format(rank or "", name, shown, _moved(change or None), *rest))
    return Markup("".join(lines))
