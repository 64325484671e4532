"""The options for reading results, as a form gives them."""

from typing import Any

from ratingbook.web.forms import WebForm
from ratingbook.web.questions import OF_DATES

_WORDS = ("date", "time_control", "event", "events")
_TICKS = ("date_is_end", "exact_names", "use_printed")


def reading_options(form: WebForm) -> dict[str, Any]:
    """Only those that were set, so that the book's own settings stand for the rest."""
    options: dict[str, Any] = {**form.given(_WORDS)}
    options |= {name: True for name in _TICKS if form[name]}
    if form["order"] in OF_DATES:
        options[form["order"]] = True
    pairs = (line.partition("=") for line in form["same"].splitlines())
    return options | {"same": {name.strip(): player.strip() for name, _, player in pairs if name.strip()}}
