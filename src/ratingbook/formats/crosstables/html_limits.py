"""HTML checked before it is parsed. The parser's time and memory grow with the tags times those that are left open."""

import re

from ratingbook.formats.input_file import InputFile

MOST_TAGS, DEEPEST = 1_000_000, 5000
_MOST_CARRIED = 5_000_000  # the sum, over the tags, of those that are open around each in its cell
_HIDDEN = re.compile(r"(?is)<(script|style|svg)(?=[\s>])[^<>]*(?<!/)>.*?(?:</\1[^<>]*>|\Z)|<!--.*?(?:-->|\Z)")
_TAG = re.compile(r"<(/?[a-z][a-z0-9]*)")
_LONG_TAG, _QUOTED, _MOST_ATTRIBUTES = re.compile(r"<[A-Za-z][^<>]{2000,}"), re.compile("\"[^\"]*\"|'[^']*'"), 1000
_NEEDS_NO_END = {"area", "base", "br", "col", "hr", "img", "input", "link", "meta", "option", "p", "source", "wbr"}
_ENDS_A_CELL = {end + name for name in ("td", "th", "tr", "tbody", "thead") for end in ("", "/")}


def shown_markup(file: InputFile) -> str:
    """Return the page without its scripts, styles, drawings and comments, or refuse it if it is past a limit."""
    if file.text.count("<") > MOST_TAGS:
        file.refuse(f"the page has more than {MOST_TAGS:,} tags; save the table alone, or as CSV")
    markup = _HIDDEN.sub("", file.text)
    if any(len(_QUOTED.sub(" ", tag).split()) > _MOST_ATTRIBUTES + 1 for tag in _LONG_TAG.findall(markup)):
        file.refuse(f"a tag has more than {_MOST_ATTRIBUTES:,} attributes; save the table alone")
    if markup.count("<") ** 2 > _MOST_CARRIED and _too_deep(_TAG.findall(markup.lower())):
        file.refuse("the page has too many tags that are not closed; save the table alone")
    return markup


def _too_deep(tags: list[str]) -> bool:
    """Return whether the tags nest too deeply. The end of a cell closes whatever is open in it, as in a browser."""
    around: list[list[str]] = []  # what is open outside each open table
    inside: list[str] = []
    outer = carried = 0
    for tag in tags:
        if tag in _ENDS_A_CELL and around:
            inside.clear()
            continue
        if tag == "table":
            around.append(inside)
            outer, inside = outer + len(inside) + 1, []
        elif tag == "/table" and around:
            inside = around.pop()
            outer -= len(inside) + 1
        elif tag[0] == "/":
            if tag[1:] in inside:
                inside.remove(tag[1:])
        elif tag not in _NEEDS_NO_END and not (tag == "li" and inside[-1:] == ["li"]):
            inside.append(tag)
        carried += len(inside)
        if outer + len(inside) > DEEPEST or carried > _MOST_CARRIED:
            return True
    return False
