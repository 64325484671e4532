"""PGN counts time in seconds, but arbiters and broadcasts write `90+30` and mean minutes."""

import re

from ratingbook.model.time_controls import read_time_control

_LONGEST_PERIOD = 180  # a number from here is seconds, as in 180+2


def in_minutes(text: str, over_the_board: bool) -> str | None:
    """Return the time control with its unit spelt out, if its bare numbers are minutes. Not for a playing site's."""
    control = read_time_control(text)
    if control is None or control == read_time_control(text, in_seconds=True) or re.search(r"\d\.\d", text):
        return None
    if any(period.seconds >= 60 * _LONGEST_PERIOD for period in control.periods):
        return None
    # Engines play at 60+1, with an increment that is a small part of their time. Nobody plays 90 seconds plus 30.
    added = control.increment + control.delay
    is_for_people = added >= 5 or (added >= 2 and control.minutes <= 10 * added) or re.search("[A-Za-z]", text)
    return re.sub(r"/[\d.]+", r"\g<0> min", str(control)) if over_the_board or is_for_people else None
