"""Plain text or Markdown with a game on each line, such as `Ann Lee - Bob Day 1-0` or `Ann beat Bob`."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from ratingbook.formats import grids, layouts
from ratingbook.formats.crosstables import limits
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.pairing_column import BETWEEN_PLAYERS
from ratingbook.model.dates import is_date
from ratingbook.model.problems import Findings, Place
from ratingbook.model.report import Table
from ratingbook.model.results import Result, means_unplayed, read_match_score, read_result
from ratingbook.model.vocabulary import word_keys, words
from ratingbook.model.wording import count, quoted, some

_LONGEST, _GLANCE = 300, 500  # characters of a line, and lines that tell the format
_POINTS = r"(?:1/2|\d{1,3}(?:[.,][05]|½)?|½)F?"
_SCORE = re.compile(rf"(?<![^\s(])(?:{_POINTS} ?[-–—:] ?{_POINTS}|[+-][/:][+-])(?![^\s),.]|[,.]\d)")
_VERB = re.compile(
    r"(?i) (?:(?P<win>beats?|def\.?|defeat(?:s|ed)|(?:won|wins) (?:against|over|vs\.?)|>)"
    r"|(?P<loss>los(?:t|es) (?:to|against))|(?:drew|draws|tie[ds])(?: with| against)?) "
)
_REMARK = re.compile(r" (?:\((?![^)]*\d{3}(?:\)|,))|\(?(?=\d{4}-)|(?=by |on |in |with ))")
_RATED_PAIR = re.compile(r"(\D+?),? \(?\d{3,4}\)?,? (\D+?),? \(?\d{3,4}\)?")
_TAG = re.compile(r"</?([A-Za-z]\w*)[^<>]*>")
_ROUND_WORD = "|".join(words("round"))
_BULLET = re.compile(r"^(?:[-*+•] ?|\d{1,3}[.)] )")
_BOARD = re.compile(r"(?i)^(?:(?:board|bd|game|match|table)\.? ?#?)?\d{1,3}(?:[.):]| -)? (?![-–—:] )")
_ROUND = re.compile(rf"(?i)\b(?:{_ROUND_WORD}|rd)\.? ?(\d{{1,3}})\b(?![-/])")
_ORDINAL_ROUND = re.compile(rf"(?i)^(\d{{1,3}})(?:\.|st|nd|rd|th|e|a|ª) ?(?:{_ROUND_WORD})\b(?! \d{{1,3}}(?:$|[ :]))")
# A pairing list gives each player's number before the name, and the points so far behind it.
_NUMBER_OR_POINTS = re.compile(r"^\d{1,3}\. | \((?:\d\d?(?:[.,][05]| ?½)?|½)\)$")
_DAY, _MONTH = r"\d\d?(?:st|nd|rd|th|\.)?", r"[^\W\d]{3,9}\.?"
# Jan and May are names too, so a month with no year must stand alone or before a colon.
_DATE = re.compile(
    rf"(?<![\w/-])(?=((?:\d{{4}}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{{2,4}}"
    rf"|(?:{_DAY} {_MONTH}|{_MONTH} {_DAY}),? \d{{4}})"
    rf"(?:[ T]\d\d:\d\d(?::\d\d)?)?\b|(?:\d\d?/\d\d?|{_DAY} {_MONTH}|{_MONTH} {_DAY})(?=: |:?$)))"
)
_AROUND = " :,;|–—-"
_COLOUR = re.compile(r"(?i) \((?:w|white|b|black|n)\)")
_IN_DOUBT = re.compile(r"(?i)\?|rated|casual|friendly|void|cancel")
# A capital tells nothing at the start of a sentence, so words that are no part of a name have to be known.
_NO_NAME = re.compile(
    r"(?i)\b(?:yesterday|today|tonight|then|later|earlier|finally|also|again|meanwhile|afterwards?|next|last|this|"
    r"however|but|after|before|when|once|sadly|happily|luckily|surprisingly|unfortunately|eventually|recently|"
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b,? .|^(?:and|on|in|at|now|well|our) .|"
    r". (?:yesterday|today|tonight|again|twice|(?:mon|tues|wednes|thurs|fri|satur|sun)day)$"
)
_HEADER = ("challenger", "defender", "result", "colour", "termination", "date", "round")


class _Game(NamedTuple):
    first: str
    second: str
    result: str
    colour: str  # the first player's, or blank if the line does not tell
    remark: str = ""


def tables(file: InputFile) -> list[Table]:
    """Return the file's games, or nothing unless its first lines hold more games than results that are unclear."""
    top = [_without_date_and_round(_tidied(line))[0] for line in file.head.split("\n", _GLANCE)[:_GLANCE]]
    others = [text for text in top if not _game(text)]
    if len(top) - len(others) <= sum(map(_tells_of_a_game, others)):
        return []
    findings = Findings()
    rows = list(_rows(file, findings))
    used = [at for at in range(len(_HEADER)) if at < 4 or any(cells[at] for _, cells in rows)]
    numbered = ((line, [cells[at] for at in used]) for line, cells in [(0, _HEADER), *rows])
    table = grids.table_from_rows(file.name, numbered, layouts.GAMES.under(file.options._replace(columns={})))
    table.problems += findings.problems
    table.notes += findings.notes
    return [table]


def _rows(file: InputFile, findings: Findings) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yield each game with its line. A heading's date and round hold for the games below it."""
    date = round_ = ""
    is_date_of_round = False
    others: dict[int, str] = {}
    for number, line in enumerate(limits.lines_of(file.name, file.text), 1):
        text, own_date, own_round = _without_date_and_round(_tidied(line))
        if len(line) <= _LONGEST and (game := _game(text)):
            yield number, (*game, own_date or date, own_round or round_)
            continue
        is_heading = line.lstrip().startswith(("#", "<h")) or len(text.split()) < 2
        if own_date or (own_round and is_date_of_round):
            date, is_date_of_round = own_date if is_heading or own_round else "", bool(own_round)
        round_ = own_round or round_
        if not is_heading or _SCORE.search(text) or _VERB.search(text):
            others[number] = text
    unread = [number for number, text in others.items() if _tells_of_a_game(text)]
    findings.at_rows(
        unread,
        lambda lines: [Place(file.name, line) for line in lines],
        lambda line: f"{quoted(others[line])} is not clear as one game; write it like Ann Lee - Bob Day 1-0",
    )
    if others and not unread:
        findings.notes.append(
            f"{file.name}: {count(len(others), 'line')} with no result passed over (line {some(list(others))})."
        )


def _tidied(line: str) -> str:
    """Return the line without its markup. Some programs write a backslash before each comma."""
    text = _TAG.sub(lambda tag: " | " if tag[1].lower() in ("td", "th") else " ", line[: 2 * _LONGEST])
    text = unescape(text).replace("\\,", ", ").replace("**", "").lstrip("#> ").replace("\xa0", " ")
    return _BULLET.sub("", _ORDINAL_ROUND.sub(r"Round \1", re.sub(" +", " ", text).strip()))


def _without_date_and_round(text: str) -> tuple[str, str, str]:
    date = next((found[1] for found in _DATE.finditer(text) if is_date(found[1]) and found[1] != "1/2"), "")
    if date:
        text = re.sub(rf"(?:\bon )?[(\[]?{re.escape(date)}[)\]]?", "", text, count=1)
    round_ = _ROUND.search(text)
    return (
        _ROUND.sub("", text).replace("()", "").strip(_AROUND[:-1]).removeprefix("- "),
        date,
        round_[1] if round_ else "",
    )


def _tells_of_a_game(text: str) -> bool:
    if _VERB.search(text) or _SCORE.search(re.sub(r"\b\d\d?:[0-5]\d\b", "", text)):
        return True
    says_result = not set(word_keys(text)).isdisjoint(words("win", "loss", "draw", "forfeit"))
    return bool(re.search(BETWEEN_PLAYERS, text) and (says_result or re.search(r" [01½](?:\W\S*)?$", text)))


def _game(text: str) -> _Game | None:
    text = _BOARD.sub("", text)
    scores, verb = list(_SCORE.finditer(text)), _VERB.search(text)
    if len(scores) > 1:
        return None
    if verb:
        game = _by_verb(text, verb, scores[0] if scores else None)
    else:
        game = _by_score(text, scores[0]) if scores else _by_last_words(text)
    if game is None:
        return None
    first, second = (re.sub(r"(?<=\D) (\d{3,4})$", r" (\1)", name.strip(_AROUND)) for name in game[:2])
    if _NUMBER_OR_POINTS.search(second) and (_NUMBER_OR_POINTS.search(first) or second[0].isdigit()):
        first, second = (_NUMBER_OR_POINTS.sub("", name) for name in (first, second))
    remark = game.remark.strip(_AROUND + "().")
    game = _with_colours(game._replace(first=first, second=second, remark=remark))
    return game if game and _is_name(game.first) and _is_name(game.second) and not _IN_DOUBT.search(remark) else None


def _with_colours(game: _Game) -> _Game | None:
    """Read `(W)` and `(B)` behind the names. `(B)` alone could be White in French, or a second team."""
    marks = [found[0][2].lower() if (found := _COLOUR.search(name)) else "" for name in game[:2]]
    if not any(marks):
        return game
    if sorted(marks) not in (["b", "w"], ["", "w"]):
        return None
    first, second = (_COLOUR.sub("", name) for name in game[:2])
    return game._replace(first=first, second=second, colour="white" if marks[0] == "w" else "black")


def _by_score(text: str, score: re.Match[str]) -> _Game | None:
    before, after = text[: score.start()].rstrip(_AROUND + "(=>→"), text[score.end() :]
    pair = re.split(BETWEEN_PLAYERS, before)
    if len(pair) == 1 and (rated := _RATED_PAIR.fullmatch(before)):
        pair = [rated[1], rated[2]]
    if len(pair) == 2:
        return _Game(pair[0], pair[1], score[0], "white", after)
    second, remark = _parted(after, before)
    return _Game(before, second, score[0], "white", remark) if len(pair) == 1 and after.startswith(" ") else None


def _by_verb(text: str, verb: re.Match[str], score: re.Match[str] | None) -> _Game | None:
    if score and score.start() < verb.end():
        return None
    second, remark = _parted(text[verb.end() : score.start() if score else None].rstrip(" (.!"), text[: verb.start()])
    remark += text[score.end() :] if score else ""
    high, low = "1", "0"
    if score and (points := read_match_score(score[0])) and read_result(score[0]) is None:
        high, low = (f"{each:g}" for each in sorted(points, reverse=True))
    elif score and read_result(score[0]) in (Result.WHITE_BY_FORFEIT, Result.BLACK_BY_FORFEIT):
        remark = "forfeit"
    points_of = (high, low) if verb["win"] else (low, high) if verb["loss"] else ("½", "½")
    # The colours are unknown, so the name that sorts first stands as White, as in a sheet of winners and losers.
    sides = sorted(zip((text[: verb.start()], second), points_of, strict=True), key=lambda side: side[0].lower())
    result = f"{sides[0][1]}-{sides[1][1]}"
    return _Game(sides[0][0], sides[1][0], {"1-0": "win", "0-1": "loss"}.get(result, result), "", remark)


def _by_last_words(text: str) -> _Game | None:
    """Read a line such as `Ann vs Bob: Ann won`, whose result is read as a table's would be."""
    pairing, _, result = text.rpartition(": ")
    pair = re.split(BETWEEN_PLAYERS, pairing)
    return _Game(pair[0], pair[1], result.strip(".*_"), "white") if len(pair) == 2 else None


def _parted(text: str, opponent: str) -> tuple[str, str]:
    """Return the name with which a text begins, and any remark behind it.

    Brackets belong to the name if they hold a rating, or if the opponent's name has some too.
    """
    start = text.find(")") + 1 if opponent.endswith(")") and not means_unplayed(text.partition("(")[2]) else 0
    remark = _REMARK.search(text, start)
    return (text[: remark.start()], text[remark.end() :]) if remark else (text, "")


def _is_name(text: str) -> bool:
    """A sentence is longer than a name, has a word such as `then`, or begins with a capital and ends without one."""
    parts = text.partition(" (")[0].split()
    if not 1 <= len(parts) <= 5 or re.search(r"[:;|=\t\"{]| (?:and|&) ", text) or re.search(BETWEEN_PLAYERS, text):
        return False
    is_sentence = (parts[0][0].isupper() and parts[-1].islower()) or _NO_NAME.search(" ".join(parts))
    return any(map(str.isalpha, parts[0])) and not is_sentence and not (len(parts) > 1 and means_unplayed(parts[-1]))
