"""The columns that make a table of games a match card: the two teams and the board."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from ratingbook.model.vocabulary import word_key, words

_TEAM = ("team", "club", "school", "side", "mannschaft", "verein", "equipe", "equipo", "ploeg")


def _teams(sides: Iterable[str]) -> str:
    return " ".join(f"{side}{team} {team}{side} {side}{team}name" for side in sides for team in _TEAM)


HEADERS = {
    "home_team": f"{_teams((*words('home'), 'host', 'h'))} hosts",
    "away_team": f"{_teams((*words('away'), 'visiting', 'visitor', 'guest'))} ateam visitors guests",
    "white_team": f"{_teams(words('white'))} team1 teama",
    "black_team": f"{_teams(words('black'))} team2 teamb",
    "board": "bd brd bo boardno boardnumber boardnum bdno brett echiquier tablero bord tabuleiro",
}
HOME_IS_WHITE = "home_is_white"
"""The column that says which player is the home team's, once the players stand as White and Black."""
_BY_PLACE, _BY_COLOUR = ("home_team", "away_team"), ("white_team", "black_team")


def with_teams(found: Mapping[str, int], header: Sequence[str], mapped: Collection[str]) -> dict[str, int]:
    """Keep the teams and the board only if the table shows which player is in which team."""
    if found.keys().isdisjoint((*HEADERS, "home_player")):
        return dict(found)
    columns, keys = dict(found), [word_key(cell) for cell in header]
    for side, team in zip(("home", "away"), _BY_PLACE, strict=True):
        # Beside `Home player` or `White team`, a bare `Home` is the team.
        bare = next((at for at, key in enumerate(keys) if key in words(side)), None)
        named = [side_word + word for side_word in words(side) for word in words("player", "name")]
        player = next((at for at, key in enumerate(keys) if key in named), None)
        if bare is None or team in columns or team in mapped or f"{side}_player" in mapped:
            continue
        if player is not None:
            columns |= {team: bare, f"{side}_player": player}
        elif "white_team" in columns and "white" in columns:
            columns[team] = bare
    teams = {name: columns.pop(name) for name in HEADERS if name in columns}
    by_place, by_colour = ([teams[name] for name in pair if name in teams] for pair in (_BY_PLACE, _BY_COLOUR))
    is_coloured = "white" in columns and "black" in columns
    is_numbered = "first_player" in columns and "second_player" in columns and not is_coloured
    if len(by_place) == 2 and is_numbered and "home_player" not in columns:
        columns |= {"home_player": columns.pop("first_player"), "away_player": columns.pop("second_player")}
        is_numbered = False
    if is_coloured or is_numbered:
        card = dict(zip(_BY_COLOUR, by_colour, strict=True)) if len(by_colour) == 2 else {}
        if len(by_place) == 2 and card:
            card["home_team"] = teams["home_team"]
        elif len(by_place) == 2 and "home_colour" in columns:
            card = {**dict(zip(_BY_PLACE, by_place, strict=True)), HOME_IS_WHITE: columns.pop("home_colour")}
    else:
        pair = by_place if len(by_place) == 2 else [at for at in by_colour if keys[at].startswith("team")]
        has_players = "home_player" in columns and "away_player" in columns
        card = dict(zip(_BY_PLACE, pair, strict=True)) if len(pair) == 2 and has_players else {}
    if not card:
        return {name: at for name, at in found.items() if name not in HEADERS}
    if "event" not in columns and "event" not in mapped and "league" in keys:
        card["event"] = keys.index("league")
    return columns | card | ({"board": teams["board"]} if "board" in teams else {})
