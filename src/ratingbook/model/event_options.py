"""An event's own settings, such as its points or its due date, which it stores as one JSON object."""

import json
from collections.abc import Iterable

import polars as pl

from ratingbook.model.state import Draft
from ratingbook.model.tables import TABLES


def set_event_option(draft: Draft, events: Iterable[int], name: str, value: str | None) -> None:
    """Give the option this value in each of the events that lacks it. None clears it."""
    for event in draft.state.rows("events", list(events)).to_dicts():
        options = json.loads(event["options"] or "{}")
        if options.get(name) != value:
            kept = {key: each for key, each in (options | {name: value}).items() if each is not None}
            draft.put("events", pl.DataFrame([event | {"options": json.dumps(kept)}], TABLES["events"]))
