"""What a cell says of a game's outcome, where that depends on the table's headers."""

import re
from collections.abc import Collection
from enum import IntEnum

from ratingbook.model.results import Result, read_result, tells_of_play
from ratingbook.model.vocabulary import word_key, word_keys, words

UNREAD, BLANK = -1, -2
FIRST_WINS, SECOND_WINS = Result.WHITE_WINS, Result.BLACK_WINS
_DRAWN_BY = ("agreed", "agreement", "repetition", "insufficient", "timevsinsufficient", "50move", "threefold")
_LOST_BY = ("checkmated", "resigned", "timeout", "abandoned")
_NOBODY = ("", "none", "nobody", "na", "nan", "null")
_VERB, _REMARK = f"(?:{'|'.join(words('win'))}|checkmates|mates)", r"(\s*\(.*\)|\s(?:by|on|-)\s.*)"
_LABEL = re.compile(r"(?i)^(?:(?:termination|result|winner):?\s+)?(?:game\s+(?=drawn))?")
_VERB_FIRST = re.compile(rf"(?i)^{_VERB}[\s:]+")
_WITH_VERB, _WITH_REMARK = re.compile(rf"(?i)(.+?)[\s_-]{_VERB}{_REMARK}?"), re.compile(rf"(?i)(.+?){_REMARK}")


class View(IntEnum):
    """For whom a result is given."""

    FIRST = 0  # the player who is named first
    WHITE = 1
    EITHER = 2  # a score such as 1-0, which may be meant for either of them
    WORD = 3  # `win` or `loss`, which is taken for the first player's


def says_draw(text: str) -> bool:
    """Whether a text is `draw`, `tie (both bad)`, `Draw by repetition` or the like."""
    keys = word_keys(_LABEL.sub("", text[:200]))
    is_said = word_key(text) in (*words("draw"), *_DRAWN_BY) or (bool(keys) and keys[0] in words("draw"))
    is_said |= keys[-1:] == ["draw"] and word_key("".join(keys[:-1])) in _DRAWN_BY
    return is_said and not {"break", "breaks", "breaker", "offer", "offered", "declined", "odds"} & set(keys)


def says_yes(text: str) -> bool | None:
    if text.lower() in ("x", "t", "1", "1.0", "✓", "✔") or word_key(text) in words("yes"):
        return True
    return False if text.lower() in ("", "-", "f", "0", "0.0") or word_key(text) in words("no") else None


def parted(text: str, is_winner: bool) -> tuple[str, str]:
    """Return `Ann` and the remark, for `Ann wins`, `White won by forfeit` and `Ganan blancas`.

    Only a winner needs no verb before a remark, as `White (resigned)` among results is White's loss.
    """
    text, has_verb = _VERB_FIRST.subn("", _LABEL.sub("", text[:200]).rstrip("!"))
    parts = _WITH_VERB.fullmatch(text) or (_WITH_REMARK.fullmatch(text) if is_winner or has_verb else None)
    if not parts and is_winner and tells_of_play(text.partition(",")[2]):
        return text.partition(",")[0], ""
    return (parts[1], parts[2] or "") if parts else (text, "")


class OutcomeWords:
    def __init__(self, first_header: str, second_header: str) -> None:
        self._sides = {"player1": FIRST_WINS, "p1": FIRST_WINS, "player2": SECOND_WINS, "p2": SECOND_WINS}
        self._colours = dict.fromkeys(words("white"), FIRST_WINS) | dict.fromkeys(words("black"), SECOND_WINS)
        keys = {word_key(first_header): FIRST_WINS, word_key(second_header): SECOND_WINS}
        self._sides |= {key: side for key, side in keys.items() if key}
        # B is White under the header `Blancs`, and the second player under `Player B`.
        initials = {word[0]: side for key in keys for word, side in self._colours.items() if word in key}
        self.has_colours = bool(initials)
        self._letters = {"w": FIRST_WINS, "b": SECOND_WINS} | initials
        self.is_numbered = [key[-1:] for key in keys] == ["1", "2"]
        if [key[-1:] for key in keys] == ["a", "b"]:
            self._sides |= {"a": FIRST_WINS, "b": SECOND_WINS}

    def side(self, text: str, is_winner: bool) -> tuple[int, View]:
        """Read a cell that names a side by its colour or its header, or says that the game was drawn."""
        key = word_key(parted(text, is_winner)[0])
        if key in self._colours:
            return self._colours[key], View.WHITE
        if key in self._sides:
            return self._sides[key], View.FIRST
        if key in self._letters and len(text) == 1:
            return self._letters[key], View.WHITE
        return Result.DRAW if says_draw(text) else UNREAD, View.FIRST

    def winner(self, text: str, column: Collection[str]) -> tuple[int, View]:
        """Read a cell of a column that names the winner. `column` are all its texts."""
        if "?" in text or len(text) > 200:
            return _score(text)
        if re.fullmatch(r"[012](?:\.0)?", text):
            # A 0 that could mean anything else has been asked about.
            zero = Result.DRAW if "2" in column or "2.0" in column else UNREAD
            return (zero, FIRST_WINS, SECOND_WINS)[int(text[0])], View.FIRST
        if text.lower() == "x":
            return Result.DRAW, View.FIRST
        if text.strip("-–— ") == "" or (text.isascii() and word_key(text) in _NOBODY[1:]):
            return BLANK, View.FIRST
        found = self.side(text, True)
        return found if found[0] != UNREAD else _score(text)

    def result(self, text: str, column: Collection[str]) -> tuple[int, View]:
        """Read a cell of a column of results. `column` are all its texts."""
        if "?" in text or len(text) > 200:
            return _score(text)
        key, halves = word_key(text), [word_key(half) for half in text.split("-")]
        if key in words("win") or (text in ("w", "W") and not {"b", "B"} & set(column)):
            return FIRST_WINS, View.WORD
        if key in words("loss") or text in ("l", "L") or (key in _LOST_BY and "win" in column):
            return SECOND_WINS, View.WORD
        if len(halves) == 2:  # from two columns, as in `win` and `resigned`
            lost = [half in ("l", *words("loss"), *_LOST_BY) for half in halves]
            won = [half in ("w", *words("win")) for half in halves]
            if any(won) and won == lost[::-1]:
                return (FIRST_WINS if won[0] else SECOND_WINS) if won[0] != won[1] else UNREAD, View.FIRST
            if all(half == "d" or says_draw(half) for half in halves):
                return Result.DRAW, View.FIRST
            if any(map(says_draw, halves)):
                return _score(text)
        found = self.side(text, False)
        return found if found[0] != UNREAD else _score(text)


def _score(text: str) -> tuple[int, View]:
    result = read_result(text) if len(text) <= 200 else None
    return UNREAD if result is None else result, View.FIRST if re.fullmatch(r"[\d.,]+", text) else View.EITHER
