"""The example package, with one mistake at a time: each must be found, and come with what to do."""

import pytest
from packages import EXAMPLE, lay_out, on_path

import ratingbook

SOURCE = (EXAMPLE / "valley_league/__init__.py").read_text("utf-8").replace("valley_league.tables", "valley_tables")
TABLES = (EXAMPLE / "valley_league/tables.py").read_text("utf-8")
BONUS = "    bonus = streak_bonus(player, game, terms)\n"
STREAK = '        self.held.streak[:] = self.from_roster("streak", blank=0)\n'
WORDS = "        if bonus:\n"


def problems(folder, old, new, **options):
    assert old in SOURCE
    lay_out(folder, "valley-league", "valley = valley:Valley", valley=SOURCE.replace(old, new), valley_tables=TABLES)
    with on_path(folder), pytest.raises(ratingbook.Refused) as refusal:
        ratingbook.check_rulebook("valley", **options)
    return {each.code: each.message for each in refusal.value.problems}


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("class Valley(", "class Vale(", "has no attribute 'Valley'"),
        ("class Valley(rb.Rulebook)", "class Valley", "must name a subclass of Rulebook"),
        ("from typing", "import not_installed\nfrom typing", "No module named 'not_installed' (valley.py, line 8)"),
        ('= "valley", "Valley', '= "vale", "Valley', "the class and the entry point must have the same name"),
        ("name, title, summary =", "name, title, about =", "give the class a `summary`"),
        ("default_start, classes", "default_stat, classes", "write `default_start`"),
        ("    steps = rb.ByGame(new_rating, player=Member)\n", "", "set `steps` to a ByGame"),
        ("    steps =", '    lists = ("open")\n    steps =', "needs a comma"),
        ("    def pool(", "    known_settings = known_settings[0]\n\n    def pool(", "needs a comma"),
        ('"K factor", "20"', '"K factor", 20', 'as text: "20"'),
        ('"K factor", "20"', '"K factor", "200"', "default settings: ValueError: a number from 0 to 100"),
        ('"bonus", "Bonus"', '"win-bonus", "Bonus"', "letters, digits and underscores"),
        ('{"streak":', '{"games":', "every roster has a column 'games' already"),
        ('"valley", "V[0-9]{3}"', '"Valley League", "V[0-9]{3}"', "2 to 12 lower-case letters"),
        ('"valley", "V[0-9]{3}"', 'None, "V[0-9]{3}"', "needs a `body`"),
        ("V[0-9]{3}", "V[0-9", "must be a regular expression"),
        ("V[0-9]{3}", "^V[0-9]{3}$", "leave out ^ and $"),
        ("@rb.state\n", "", "with @state on the line above it"),
        ("player=Member", "Member", "by keyword, as in player=Member"),
        ("@rb.rule\ndef new_rating", "def new_rating", "must be marked @rule"),
        (", trace: rb.Trace)", ")", "must take (player, opponent, game, terms, trace)"),
    ],
)
def test_a_wrong_declaration(tmp_path, old, new, advice):
    assert advice in problems(tmp_path, old, new)["broken-rulebook"]


@pytest.mark.parametrize(
    ("old", "new", "code", "advice"),
    [
        ("player.streak >= 3", "player.run >= 3", "fails", "(valley.py, line 46); mend the name, or declare the field"),
        ("@rb.noted\n", "", "fails", "put @noted on the line above Change"),
        ("    return player.rating + k", "    player.rating + k", "fails", "check that each step returns"),
        (BONUS, f"{BONUS}    k *= 1e303 if player.games > 9999 else 1\n    k *= k / 20\n", "not-finite", "limit it"),
        (
            STREAK,
            f"{STREAK}        self.finish = lambda: self.held.rating.fill(1)\n",
            "steps-do-not-add-up",
            "own step",
        ),
        ("self.terms =", "self.term =", "fails", "set `self.terms`"),
        (BONUS, f"{BONUS}    k += game.game_number % 2\n", "order-matters", "go by dates and rounds"),
        (
            STREAK,
            f"{STREAK}        rulebook.start += len(getattr(rulebook, 'seen', ''))\n"
            "        type(rulebook).seen = 'x' * (len(season.due) < 99)\n        self.newcomer = rulebook.start\n",
            "book-differs",
            "keep nothing from one replay to the next",
        ),
        (
            WORDS,
            f"        lines.append(f\"Born on day {{self.record.players['born'][step.slot]}}.\")\n{WORDS}",
            "age-not-private",
            "Figure(k, private=True)",
        ),
    ],
)
def test_a_fault_in_the_rules(tmp_path, old, new, code, advice):
    assert advice in problems(tmp_path, old, new, compiled=False)[code]


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        (BONUS, f"{BONUS}    k = [k, 2.0][0]\n", "(valley.py, line 38): a rule may only do arithmetic"),
        ("@rb.rule\ndef streak", "def streak", "(valley.py, line 37): streak_bonus must be a function marked @rule"),
        ("player.streak + 1 if", "player.streak + 1.5 if", "a float in an int field"),
    ],
)
def test_a_fault_that_shows_only_when_compiled(tmp_path, old, new, advice):
    found = problems(tmp_path, old, new)
    assert list(found) == ["compiled-differs"]
    assert advice in found["compiled-differs"]
