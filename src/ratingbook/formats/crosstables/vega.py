"""Vega's web pages, whose cells are made of boxes. Each is rewritten as one line of text."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ratingbook.formats.crosstables.notation import plain

_CLASSES = re.compile(r"""class=["']?(?:res|idn|idwhite|player-name-box2?)["' >]""")
_COLOURS = {"cw": "W", "cb": "B", "cf": "F"}  # by the class of the opponent's box
_SIGNS = {"1": "+", "½": "=", "0": "-", "+": "+", "-": "-", "=": "=", "": "?"}


def wrote(markup: str) -> bool:
    return bool(_CLASSES.search(markup))


def cells(page: LexborHTMLParser) -> dict[int, str]:
    """Return the text of each cell that is made of boxes, by the cell's `mem_id`."""
    found = {}
    for box in page.css(".res, .title, .notitle, .player-name-box, .player-name-box2"):
        cell = _cell_around(box)
        if not cell:
            continue
        classes = (box.attrs.get("class") or "").split()
        if "res" in classes:
            opponent = box.next
            while opponent and opponent.tag != "div":
                opponent = opponent.next
            if opponent and (colour := _COLOURS.get(opponent.attrs.get("class") or "")):
                found[cell.mem_id] = game_text(box.text(), opponent.text(), colour)
        elif "title" in classes or "notitle" in classes:
            found.setdefault(
                cell.mem_id, " ".join(part.text() for part in cell.iter(include_text=True) if part.mem_id != box.mem_id)
            )
        else:
            number, rating = (
                part.text() if (part := cell.css_first(each)) else "" for each in (".sort-num", ".rating")
            )
            found[cell.mem_id] = player_text(number, (box.css_first("span") or box).text(), rating)
    return found


@lru_cache(maxsize=4096)
def game_text(result: str, opponent: str, colour: str = "") -> str:
    """Return a round's cell as Vega's text crosstable has it, such as `+W12`."""
    written, opponent = plain(result.strip()).upper().strip("."), opponent.strip()
    mark = "F" if written.endswith("F") or written in ("+", "-") else colour
    sign = _SIGNS.get(written.removesuffix("F").strip(), written)
    return sign + (mark + opponent if opponent.isdigit() else "BYE")


def player_text(number: str, name: str, rating: str) -> str:
    """Return a player's cell as `12 Ida Marsh (1900)`."""
    return f"{number} {name} ({rating.strip()})" if number.strip() and rating.strip().isdigit() else f"{number} {name}"


def _cell_around(box: LexborNode) -> LexborNode | None:
    node = box.parent
    while node and node.tag != "td":
        node = node.parent
    return node
