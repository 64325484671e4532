"""A game in a few words, for questions, previews and the log."""

from collections.abc import Mapping
from typing import Any

from ratingbook.model import dates, results, rounds
from ratingbook.model.people import People
from ratingbook.model.state import State


def described(state: State, people: People, game: Mapping[str, Any], other: Mapping[str, Any] | None = None) -> str:
    """Return the game's date, event, round, players and result, and any lesser detail in which the other differs.

    A stored game is shown in its event, and a report's row under the name that it gives.
    """
    event = (
        state["events"].row(game["event"] - 1, named=True)
        if game.get("event")
        else state["headings"].row(game["heading"] - 1, named=True)
    )
    white, black = (people.name(people.of_alias[game[side]]) for side in ("white", "black"))
    round_ = rounds.written(game["round"])
    words = [
        " ".join(filter(None, (dates.written(game["day"], game["precision"]), dates.written_time(game["time"])))),
        event["name"],
        event["section"] or ("" if event["name"] else event["label"]),
        round_ and f"round {round_}",
        f"{white} {results.WRITTEN[game['result']]} {black}",
    ]
    if other is not None:
        for column in ("control", "termination"):
            if game[column] and game[column] != other[column]:
                words.append(state[f"{column}s"]["text"][game[column] - 1])
        if game["rated"] != other["rated"]:
            words.append("rated" if game["rated"] else "not rated")
    return ", ".join(filter(None, words))
