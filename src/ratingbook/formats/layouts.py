"""The columns of each kind of table, and the headers that people give them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ratingbook.formats import card_columns, game_columns
from ratingbook.formats.file_options import FileOptions
from ratingbook.formats.questions import PLAYER_IN
from ratingbook.model.fields import field_name
from ratingbook.model.problems import Misused
from ratingbook.model.vocabulary import word_key, words
from ratingbook.model.wording import quoted

FIELD = f"{game_columns.OTHER}field "
_MOST_COLUMNS = 100
_OF_A_LIST = ("rank", "exact", "change", "page")  # our own lists come back as rosters


class Layout(NamedTuple):
    kind: str
    needed: tuple[str, ...]
    headers: Mapping[str, str]
    """Each column, with its other headers, best first, parted by spaces."""
    options: FileOptions = FileOptions()
    keeps_fields: bool = False
    """Whether the columns that are not ours are read too, each under FIELD and its name."""

    def with_columns(self, columns: Iterable[str]) -> "Layout":
        return self._replace(headers={**dict.fromkeys(columns, ""), **self.headers})

    def under(self, options: FileOptions) -> "Layout":
        """Return the layout with the officer's options, of whose columns it keeps those that are meant for it."""
        columns = {ours: theirs for ours, theirs in options.columns.items() if ours in self.headers}
        if self.kind != GAMES.kind and any(ours in GAMES.headers for ours in options.columns.keys() - columns):
            # One mapping serves all of a command's files, and the games' dates are not where an adjustment's are.
            columns = {ours: at for ours, at in columns.items() if ours not in GAMES.headers or not position(at)}
        return self._replace(options=options._replace(columns=columns))

    def named(self, header: Sequence[str]) -> dict[str, int]:
        """Return where each column stands that has one of its usual headers."""
        ranks, best = _ranks(tuple(self.headers.items())), dict[str, tuple[int, int]]()
        for at, cell in enumerate(header):
            meanings = ranks.get(word_key(cell), [])
            if "(" in cell and self.kind == GAMES.kind:
                hinted = ranks.get(game_columns.key_without_hint(cell), ())
                meanings = meanings + [(column, rank + len(ranks)) for column, rank in hinted]
            for column, rank in meanings:
                best[column] = min(best.get(column, (rank, at)), (rank, at))
        return {column: best[column][1] for column in self.headers if column in best} if best else {}

    def mapped(self, header: Sequence[str]) -> dict[str, int]:
        """Return where each column stands that the officer has mapped, as far as this header has them."""
        found = {ours: _find(theirs, header) for ours, theirs in self.options.columns.items() if theirs != ""}
        return {ours: at for ours, at in found.items() if at is not None}

    def positions(self, header: Sequence[str]) -> dict[str, int]:
        """Where each of our columns stands in this header."""
        found = self.named(header)
        if given := self.options.columns:
            mapped = self.mapped(header)
            found = {ours: at for ours, at in found.items() if at not in mapped.values() and given.get(ours) != ""}
            found |= mapped
        if self.kind == GAMES.kind:
            found = card_columns.with_teams(found, header, given) if found else found
            takes_logs = any(subject.startswith(PLAYER_IN) for subject in self.options.answers)
            return game_columns.in_use(found, header, given, takes_logs) if found else found
        if (
            "rating" in self.headers
            and "rating" not in found
            and len(likely := self.likely_ratings(header, found)) == 1
        ):
            found["rating"] = likely[0]
        if found.keys() & {"player", "first_name", "last_name"} == {"player", "first_name"} and "player" not in given:
            is_surname = word_key(header[found["player"]]) in words("name")
            if is_surname and word_key(header[found["first_name"]]) in ("vorname", "prenom", "voornaam"):
                found["last_name"] = found.pop("player")  # in these languages `Name` beside it is the surname
        is_beside_surname = found.keys() & {"player", "first_name", "last_name"} == {"player", "last_name"}
        if is_beside_surname and "player" not in given and word_key(header[found["player"]]) in ("nome", "nombre"):
            found["first_name"] = found.pop("player")
        return found | self._own_fields(header, found) if self.keeps_fields and not self.lacks(found) else found

    def _own_fields(self, header: Sequence[str], found: Mapping[str, int]) -> dict[str, int]:
        fields: dict[str, int] = {}
        for at, cell in enumerate(header[:_MOST_COLUMNS]):
            name = field_name(cell[:1000])
            if name and at not in found.values() and name not in (*self.headers, *_OF_A_LIST):
                fields.setdefault(FIELD + name, at)
        return fields

    def likely_ratings(self, header: Sequence[str], found: Mapping[str, int]) -> list[int]:
        """Columns such as `USCF Rating` or `Rating 2025`, which no list of spellings could cover."""
        if self.options.columns.get("rating") == "":
            return []
        keys = {at: word_key(cell) for at, cell in enumerate(header) if at not in found.values()}
        return [at for at, key in keys.items() if re.search(_RATING, key) and not re.search(_NOT_A_RATING, key)]

    def lacks(self, positions: Mapping[str, int]) -> list[str]:
        given = {*positions, *(whole for whole, parts in IN_TWO_COLUMNS.items() if set(parts) <= set(positions))}
        if self.kind == GAMES.kind:
            given |= game_columns.implied(positions)
        return [column for column in self.needed if column not in given]


def check_names(columns: Iterable[str], roster: Layout) -> None:
    """Refuse a mapping of a column that no table has."""
    known = (*GAMES.headers, *roster.headers, *ADJUSTMENTS.headers, "status")
    if unknown := [name for name in columns if name not in known]:
        raise Misused(
            f"{quoted(str(unknown[0]))} is not one of our columns, such as white, black, result, winner, loser, date, "
            "player and rating; ours comes first, and then the file's"
        )


def position(theirs: str | int) -> int:
    """Return the position from 1 that a mapping gives, or 0 if it gives a header."""
    return int(theirs) if re.fullmatch(r"[0-9]{1,5}", str(theirs)) else 0


def _find(theirs: str | int, header: Sequence[str]) -> int | None:
    if number := position(theirs):
        return number - 1 if number <= len(header) else None
    for form in (str.strip, str.casefold, word_key):
        cells = [form(cell.strip()) for cell in header]
        if (wanted := form(str(theirs).strip())) and wanted in cells:
            return cells.index(wanted)
    return None


@cache
def _ranks(headers: tuple[tuple[str, str], ...]) -> dict[str, list[tuple[str, int]]]:
    """Return, for each header's key, the columns that it can mean and its rank among their headers."""
    ranks: dict[str, list[tuple[str, int]]] = {}
    for column, others in headers:
        own, spellings = word_key(column), others.split()
        for rank, spelling in enumerate(dict.fromkeys(spellings if own in spellings else (own, *spellings))):
            ranks.setdefault(spelling, []).append((column, rank))
    return ranks


def _or(*meanings: str) -> str:
    return " ".join(words(*meanings))


def _joined(sides: Iterable[str], details: Iterable[str]) -> str:
    """Return headers such as `White Player` and `Player White`."""
    return " ".join(f"{side}{detail} {detail}{side}" for detail in details for side in sides)


def _numbered(*marks: str) -> list[str]:
    """Return headers such as `Player 1`, `Spieler A` and `P1`."""
    return [
        *(player + mark for player in words("player") for mark in marks),
        *(short + marks[0] for short in ("p", "j")),
    ]


def _side(sides: Sequence[str]) -> str:
    return f"{' '.join(sides)} {_joined(sides, (*words('player', 'name'), 'playername', 'pieces', 'username', 'user'))}"


def _program(*sides: str) -> str:
    """Return headers such as `White Engine`, `P1 Strategy` and `Model A`."""
    plain = _joined(sides, words("program"))
    return " ".join((plain, *(f"{header}name" for header in plain.split())))


def _score(sides: Iterable[str]) -> str:
    return _joined(sides, words("points", "result"))


def _ids(sides: Iterable[str]) -> str:
    return _joined(sides, ("id",))


_RATING = r"rating|rtg|^elo|elo$|^(uscf|uschess|fide|ccla|regular|standard|dwz)$"
_NOT_A_RATING = r"date|change|diff|peak|high|floor|games|deviation|perf|quick|rapid|blitz|online"
_FIRST, _SECOND = _numbered("1", "a", "one"), _numbered("2", "b", "two")
_HAS_A_COLOUR = ("home", "your", "player", "winner", "player1", "p1", "first")
IN_TWO_COLUMNS = {"player": ("first_name", "last_name"), "result": ("white_score", "black_score")}

GAMES = Layout(
    "games",
    ("white", "black", "result"),
    {
        "white": f"{_side(words('white'))} whoplayedwhite whowaswhite wplayer wname wuser wusername "
        f"{_program('white')}",
        "black": f"{_side(words('black'))} whoplayedblack whowasblack bplayer bname buser busername "
        f"{_program('black')}",
        "pairing": f"{_or('pairing')} whiteblack whitevsblack whitevblack",
        "first_player": f"{_side(_FIRST)} name1 {_program('1', 'a', 'p1', 'player1')} {_ids(_FIRST)}",
        "second_player": f"{_side(_SECOND)} name2 {_program('2', 'b', 'p2', 'player2')} {_ids(_SECOND)}",
        "home_player": f"{_side(words('home'))} challenger {_or('player', 'name')} playername yourname",
        "away_player": f"{_side(words('away'))} {_or('opponent')} opponentname opponentsname defender challenged "
        "oppname opponentusername",
        "home_colour": f"{_or('colour')} {_joined(_HAS_A_COLOUR, ('colour', 'color'))} "
        f"{_joined(['1'], words('colour'))}",
        "result": f"result results res outcome score gameresult {_or('result')} matchresult wl wld wdl winloss",
        "white_score": _score((*words("white", "home"), *_FIRST, "1", "a", "w")) + " wres",
        "black_score": _score((*words("black", "away"), *_SECOND, "2", "b")) + " bres zres",
        "white_won": "whitewin whitewins player1won p1won",
        "black_won": "blackwin blackwins player2won p2won",
        "winner": f"{_side(words('winner'))} whowon winningplayer winningside winningcolour winningcolor "
        f"{_ids(words('winner'))}",
        "loser": f"{_side(words('loser'))} wholost losingplayer {_ids(words('loser'))}",
        "draw": f"{_or('draw')} isdraw wasdraw istie",
        "forfeit": f"{_or('forfeit')} isforfeit",
        "date": "enddate dateended ended finished datefinished date dateplayed gamedate played playedon "
        f"{_or('date')} matchdate gamedates dateofgame playedat utcdate datetime dateandtime timestamp createdat "
        "enddatetime",
        "time": f"timeofday endtime timeended finishtime starttime timestarted utctime {_or('time')}",
        "game_id": "gameurl gamelink url link",
        "event": f"eventname tournament tournamentname {_or('event')}",
        "section": "sectionname division",
        "round": f"round rd rnd roundno roundnumber {_or('round')}",
        "time_control": f"tc timectl timectrl control {_or('time_control')} incrementcode",
        "white_id": "idwhite whiteplayerid",
        "black_id": "idblack blackplayerid",
        "white_fide_id": "",
        "black_fide_id": "",
        "white_uschess_id": "whiteuscfid",
        "black_uschess_id": "blackuscfid",
        "white_rating": "whiteelo whitertg",
        "black_rating": "blackelo blackrtg",
        "termination": "victorystatus endreason winmethod",
        "rated": "israted",
        "event_start": "eventstartdate",
        "event_end": "eventenddate",
        "kind": "eventkind",
        "validated": "",
        "half_k": "",
        "online": "",
        "list_month": "",
        **card_columns.HEADERS,
    },
)
ROSTER = Layout(
    "roster",
    ("player",),
    {
        "player": f"player name playername fullname member {_or('player', 'name')} username",
        "first_name": _or("first_name"),
        "last_name": _or("last_name"),
        "rating": f"rating rtg elo currentrating startrating startingrating initialrating prerating {_or('rating')}",
        "games": f"games gamesplayed gamecount ratedgames played n {_or('games')}",
        "list": "ratinglist system",
        "as_of": "ratingdate",
        "details_as_of": "",
        "id": "playerid memberid membernumber memberno",
        "fide_id": "",
        "uschess_id": "uscfid",
        "peak": "peakrating highest highestrating lifetimehigh",
        "floor": "ratingfloor",
        "born": f"{_or('born')} dob birthday birthyear yearofbirth birth geburtsjahr",
        "adult": "",
        "joined": "datejoined joindate membersince",
        "title": "",
        "club": _or("club"),
        "grade": "schoolgrade yeargroup gr",
        "left": "dateleft leftdate lefton leavingdate",
        "initials_only": "",
    },
)
ADJUSTMENTS = Layout(
    "adjustments",
    ("date", "player", "kind", "value"),
    {
        "date": "",
        "player": "name playername",
        "kind": "type adjustment",
        "value": "",
        "list": "ratinglist system",
        "reason": "why note comment",
        "event": "eventname tournament",
        "amount": "prizeamount",
    },
)
