"""The options for reading results, as a form gives them."""

from typing import Any

from ratingbook.web.forms import WebForm

_WORDS = ("date", "time_control", "events", "overlap")
_TICKS = ("date_is_end", "use_printed", "partial")


def reading_options(form: WebForm) -> dict[str, Any]:
    """Only those that were set, so that the book's own settings stand for the rest."""
    options: dict[str, Any] = {**form.given(_WORDS)}
    options |= {name: True for name in _TICKS if form[name]}
    if form["order"] in ("day_first", "month_first"):
        options[form["order"]] = True
    return options
