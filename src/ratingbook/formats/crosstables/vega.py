"""Vega's web pages, whose cells are made of boxes. Each is rewritten as one line of text."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ratingbook.formats.crosstables.notation import plain

_CLASSES = re.compile(r"""class=["']?(?:res|idn|idwhite|player-name-box2?)["' >]""")
_SIGNS = {"1": "+", "½": "=", "0": "-", "+": "+", "-": "-", "=": "=", "": "?"}


def wrote(markup: str) -> bool:
    return bool(_CLASSES.search(markup))


def cells(page: LexborHTMLParser) -> dict[int, str]:
    """Return the text of each cell that is made of boxes, by the cell's `mem_id`."""
    for title in page.css("td > span.title, td > span.notitle"):
        title.decompose()
    found = {}
    for colour in "WBF":  # the class of the opponent's box, which follows the result's
        for opponent in page.css(f"div.res + div.c{colour.lower()}"):
            result = opponent.prev
            while result and result.tag != "div":
                result = result.prev
            if result and (cell := _cell_around(opponent)):
                found[cell.mem_id] = game_text(result.text(), opponent.text(), colour)
    for name in page.css(".player-name-box, .player-name-box2"):
        if cell := _cell_around(name):
            number, rating = (box.text() if (box := cell.css_first(each)) else "" for each in (".sort-num", ".rating"))
            found[cell.mem_id] = player_text(number, (name.css_first("span") or name).text(), rating)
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
