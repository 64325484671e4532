"""The columns of each kind of table, and the headers that people give them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple


class Layout(NamedTuple):
    kind: str
    needed: tuple[str, ...]
    headers: Mapping[str, str]
    """Each column, with its other headers, best first, parted by spaces."""

    def with_columns(self, columns: Iterable[str]) -> "Layout":
        return self._replace(headers={**dict.fromkeys(columns, ""), **self.headers})

    def positions(self, header: Sequence[str]) -> dict[str, int]:
        """Where each of our columns stands in this header."""
        keys = [header_key(cell) for cell in header]
        found = {}
        for column, others in self.headers.items():
            spellings = others.split()
            for spelling in spellings if header_key(column) in spellings else (header_key(column), *spellings):
                if spelling in keys:
                    found[column] = keys.index(spelling)
                    break
        if (
            "rating" in self.headers
            and "rating" not in found
            and len(likely := self.likely_ratings(header, found)) == 1
        ):
            found["rating"] = likely[0]
        return found

    def likely_ratings(self, header: Sequence[str], found: Mapping[str, int]) -> list[int]:
        """Columns such as `USCF Rating` or `Rating 2025`, which no list of spellings could cover."""
        keys = {at: header_key(cell) for at, cell in enumerate(header) if at not in found.values()}
        return [at for at, key in keys.items() if re.search(_RATING, key) and not re.search(_NOT_A_RATING, key)]

    def lacks(self, positions: Mapping[str, int]) -> list[str]:
        given = {*positions, *(whole for whole, parts in IN_TWO_COLUMNS.items() if set(parts) <= set(positions))}
        return [column for column in self.needed if column not in given]


@lru_cache(maxsize=512)
def header_key(cell: str) -> str:
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", cell[:80].casefold()))


_RATING = r"rating|rtg|^elo|elo$|^(uscf|uschess|fide|ccla|regular|standard|dwz)$"
_NOT_A_RATING = r"date|change|diff|peak|high|floor|games|deviation|perf|quick|rapid|blitz|online"
IN_TWO_COLUMNS = {"player": ("first_name", "last_name"), "result": ("white_score", "black_score")}

GAMES = Layout(
    "games",
    ("white", "black", "result"),
    {
        "white": "whiteplayer whitename playerwhite whitepieces weiss blancas blancs player1 playera",
        "black": "blackplayer blackname playerblack blackpieces schwarz negras noirs player2 playerb",
        "result": "results res outcome score gameresult ergebnis resultado resultat",
        "white_score": "whiteresult",
        "black_score": "blackresult",
        "date": "enddate dateended ended finished datefinished date dateplayed gamedate played playedon "
        "datum fecha datetime timestamp",
        "time": "timeofday endtime timeended finishtime starttime timestarted utctime time uhrzeit hora heure",
        "game_id": "gameurl gamelink url link",
        "event": "eventname tournament tournamentname competition turnier torneo",
        "section": "sectionname division",
        "round": "rd rnd roundno roundnumber runde ronda ronde",
        "time_control": "tc timectl timectrl control timelimit rateofplay",
        "white_id": "idwhite whiteplayerid",
        "black_id": "idblack blackplayerid",
        "white_fide_id": "",
        "black_fide_id": "",
        "white_uschess_id": "whiteuscfid",
        "black_uschess_id": "blackuscfid",
        "termination": "",
        "rated": "israted",
        "event_start": "eventstartdate",
        "event_end": "eventenddate",
        "kind": "eventkind",
        "validated": "",
        "half_k": "",
        "online": "",
        "list_month": "",
    },
)
ROSTER = Layout(
    "roster",
    ("player",),
    {
        "player": "name playername fullname member spieler",
        "first_name": "first forename givenname",
        "last_name": "last surname familyname",
        "rating": "rtg elo currentrating startrating startingrating initialrating prerating",
        "games": "gamesplayed gamecount ratedgames played n",
        "list": "ratinglist system",
        "as_of": "ratingdate",
        "id": "playerid memberid membernumber memberno",
        "fide_id": "",
        "uschess_id": "uscfid",
        "peak": "peakrating highest highestrating",
        "floor": "ratingfloor",
        "born": "birthdate dateofbirth dob birthday birthyear yearofbirth birth",
        "adult": "",
        "joined": "datejoined joindate membersince",
        "title": "",
        "club": "team school",
        "grade": "schoolgrade yeargroup gr",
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
