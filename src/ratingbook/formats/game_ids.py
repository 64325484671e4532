"""A playing site's own id for a game, which files give either bare or inside the game's URL."""

import polars as pl

_LICHESS = r"lichess\.org/(?:broadcast/(?:[^/]+/){3})?([A-Za-z0-9]{8})(?:/white|/black)?"
_OTHER_SITES = r"\S*/game(?:s|/live|/daily)?(?:/|\?id=)([0-9]+)"
_GAME_URL = rf"^https?://(?:(?:www\.)?{_LICHESS}|{_OTHER_SITES})/?(?:[?#]\S*)?$"
_ONLINE_GAME = r"^https?://(?:\w+\.)?(?:lichess\.org/[A-Za-z0-9]{8}(?:$|[/?#])|chess\.com/(?:[a-z/]+/)?game[/?])"


def is_game_url(text: pl.Expr) -> pl.Expr:
    return text.str.contains(_GAME_URL)


def is_online_game(url: pl.Expr) -> pl.Expr:
    """Whether the game was played on the site, under user names. A broadcast shows a game over the board."""
    return url.str.contains(_ONLINE_GAME)


def bare_id(text: pl.Expr) -> pl.Expr:
    """Reduce a game's URL to the id in it, so that both spellings name one game. Other text stays as it is."""
    return text.str.replace(_GAME_URL, "${1}${2}")
