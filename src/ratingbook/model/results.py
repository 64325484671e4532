"""The result of a game, in all the ways that people write it."""

import re
import unicodedata
from enum import IntEnum

from ratingbook.model.vocabulary import word_key, word_keys, words


class Result(IntEnum):
    """A played game's value is White's score in half points."""

    BLACK_WINS = 0
    DRAW = 1
    WHITE_WINS = 2
    WHITE_BY_FORFEIT = 3
    BLACK_BY_FORFEIT = 4
    DOUBLE_FORFEIT = 5
    PENDING = 6


WRITTEN = ("0-1", "1/2-1/2", "1-0", "+/-", "-/+", "-/-", "*")
SIDES_SWAPPED = (2, 1, 0, 4, 3, 5, 6)
AS_FORFEIT = (4, 5, 3, 3, 4, 5, 6)
NO_RESULT = "is not a result; write 1-0, 0-1 or 1/2-1/2, +/-, -/+ or -/- for a forfeit, or * if pending"
HALF_POINT_BYE = "half-point bye"
"""No result gives half a point without a game, so this termination does."""
WITHDRAWAL = "withdrawal"
"""The termination of a game that was open when one of its players left the event."""

_UNPLAYED = r"f|ff|forf(?:eit(?:ed)?)?|def(?:ault(?:ed)?)?|w/?o|walkover|bye|unplayed|notplayed|nomoves?(?:made)?|k"
_UNPLAYED += "|" + "|".join(words("forfeit"))
_PLAYED = r"t|(?:on|loss|lost)*time(?:out|forfeit)?|adj(?:udicat(?:ed|ion))?\.?|resign(?:s|ed|ation)?|(?:check)?mate"
# A spreadsheet turns 1-0 into January 2000, 1/2 into a day in January or February, and 1:0 into a time of day.
_WHOLE = {
    Result.WHITE_WINS: r"1|1[.,]0*|w|white(?:wins?|won)?|jan-00|(?:0?1[-/.]){2}2000|2000-01-01(?:00:00:00)?"
    r"|0?1-jan-00|(?:1899-12-3[01])?0?1:00(?::00)?(?:am)?",
    Result.BLACK_WINS: r"0|0[.,]0*|b|black(?:wins?|won)?|(?:1899-12-3[01])?0?0:01(?::00)?|12:01(?::00)?am",
    Result.DRAW: rf"1/2|0?[.,]50*|=|d|{'|'.join(words('draw'))}|1/2/1/2|0?2-jan|0?1-feb|jan-0?2|feb-0?1"
    r"|(?:(?:19|20)\d\d-(?:01-02|02-01)|(?:0?1[-/.]0?2|0?2[-/.]0?1)[-/.](?:19|20)\d\d)(?:00:00:00)?",
    Result.WHITE_BY_FORFEIT: r"\+[/:-]?-|\+|bye",
    Result.BLACK_BY_FORFEIT: r"-[/:-]?\+",
    Result.DOUBLE_FORFEIT: r"-[/:-]?-|double(?:forfeit|default)|cancell?ed|void|unplayed|notplayed",
    Result.PENDING: r"|\*|-|\.{3}|\?+|tb[acd]|pending|adjourned|ongoing|inprogress|unfinished|n/?a|nan|null|reportée?|"
    + "|".join(words("postponed")),
}
_NEVER_CAME = r"noshow|(?:didnot|didnt|failedto)(?:show|appear|turnup|arrive)|^absent|absent$|absence|nichtangetreten"
_AFTER_MOVES = (
    r"time|temps|tiempo|tijd|zeit|flag|clock|adjourn|phone|illegal|move\d|\dmoves|resign|mate|abandon|^not?forfeit"
)
_POINTS = r"[0-9]{1,3}(?:[.,][05]|½)?|½"
_SIDE = rf"1/2|0?[.,]50*|=|[01](?:[.,]0+)?f?|{_UNPLAYED}"


def read_result(text: str) -> Result | None:
    """None if the text is no result."""
    if text in WRITTEN:  # spares a club's run the compiling of the patterns below
        return Result(WRITTEN.index(text))
    if text == "--":  # a blank, unlike the `- -` and `-:-` of a double forfeit
        return Result.PENDING
    text = unicodedata.normalize("NFKC", text).lower().replace("⁄", "/")
    if (parts := re.fullmatch(r"([^a-z,(]+[-–:][^a-z,(]+)[,(]\s*([a-z].*)", text)) and tells_of_play(parts[2]):
        text = parts[1]
    text = re.sub(r"\s|^'|^=\"|\"$", "", re.sub(r"[‐-―−]", "-", text))
    for result, pattern in _WHOLE.items():
        if re.fullmatch(pattern, text):
            return result
    sides = re.fullmatch(rf"({_SIDE})[-:x]({_SIDE})(?:\(?(?:by)?(?:({_UNPLAYED})|{_PLAYED})\)?)?", text)
    if not sides:
        return None
    white, black = _half_points(sides[1]), _half_points(sides[2])
    if sides[3] or re.search("[a-z]", sides[1] + sides[2]):
        if white == black:
            return Result.DOUBLE_FORFEIT if white < 2 else None
        if max(white, black) < 2:
            return Result.DOUBLE_FORFEIT
        return Result.WHITE_BY_FORFEIT if white > black else Result.BLACK_BY_FORFEIT
    if white + black == 0:
        return Result.DOUBLE_FORFEIT
    return Result(white) if white + black == 2 else None


def read_match_score(text: str) -> tuple[float, float] | None:
    """Return each side's points in a score such as 3-1, 21:15 or 2½-1½."""
    sides = re.fullmatch(rf"({_POINTS})\s*[-–—:x]\s*({_POINTS})", text.strip())
    if not sides:
        return None
    first, second = (float(side.replace("½", ".5").replace(",", ".")) for side in sides.groups())
    return first, second


def gives_half_a_point(text: str) -> bool:
    """Whether a bye with this result is worth half a point: a draw, or one such as `½-bye`."""
    return read_result(text) == Result.DRAW or bool(re.search(r"½|1/2|[.,]5", text))


def _half_points(side: str) -> int:
    if re.fullmatch(r"1/2|0?[.,]50*|=", side):
        return 1
    return 2 if side[0] in "1w" else 0


def tells_of_play(remark: str) -> bool:
    """Whether a remark says how a game ended on the board, as `checkmate (31. Qe8#)` does."""
    keys = set(word_keys(remark))
    return not keys.isdisjoint(words("ending")) and keys.isdisjoint(words("forfeit", "no")) and "?" not in remark


def means_unplayed(termination: str) -> bool:
    """Whether a stated cause says that no move was made. A loss on time or after an adjournment does not."""
    if re.fullmatch(rf"(?:by)?(?:{_UNPLAYED})", re.sub(r"\s", "", termination.lower())):
        return True
    whole = word_key(termination)
    is_said = not {whole, *word_keys(termination)}.isdisjoint(words("forfeit")) or re.search(_NEVER_CAME, whole)
    return bool(is_said) and not re.search(_AFTER_MOVES, whole)
