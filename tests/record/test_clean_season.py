"""A season with nothing wrong in it raises no question, however it is sent."""

import random
from datetime import date, timedelta

import pytest
from clubs import opened, report

NAMES = ["Ann Lee", "Bob Day", "Cy Fox", "Di Orr", "Ed Ray", "Flo Kim", "Gus Nye", "Hal Poe"]
ROSTER = "player,rating,games; " + "; ".join(f"{name},{1400 + 50 * at},30" for at, name in enumerate(NAMES))
HEADINGS = {
    "no event": lambda week: ",",
    "one long event": lambda week: f"Championship,{week + 1}",
    "a name used again": lambda week: f"Monthly Swiss,{week % 4 + 1}",
    "a night with one round": lambda week: "Club night,1",
}


def weeks(heading):
    chance = random.Random(5)
    for week in range(12):
        day, seats = date(2025, 1, 7) + timedelta(weeks=week), chance.sample(NAMES, len(NAMES))
        yield "; ".join(
            f"{day},{heading(week)},{white},{black},{chance.choice(['1-0', '0-1', '1/2-1/2'])}"
            for white, black in zip(seats[::2], seats[1::2], strict=True)
        )


@pytest.mark.parametrize(("heading", "events"), list(zip(HEADINGS, (12, 1, 3, 12), strict=True)))
@pytest.mark.parametrize("growing", [False, True])
def test_weekly_imports_under_one_file_name_ask_nothing(club_with, heading, events, growing):
    club, rows = club_with(rules="uschess", roster=ROSTER), list(weeks(HEADINGS[heading]))
    reports = [report("; ".join(rows[0 if growing else at : at + 1]), "results.csv") for at in range(len(rows))]
    for each in reports[:-1]:
        change = club.book.import_results(opened([each]))
        assert (change.counts["added"], len(change.differences)) == (4, 0)
    club.reports += reports[:-1]
    club.send(reports[-1])
    assert (len(club.event_ids()), len(set(club.event_ids()))) == (48, events)
