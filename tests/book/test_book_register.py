"""Issued ids, school years, leaving, the club's own fields, top lists and the directors' file."""

import json
from datetime import date

import polars as pl
import pytest
from books import enter_draw, games
from tiny import file

import ratingbook
from ratingbook import Book, Misused, Refused
from ratingbook.model.grades import grades_meant
from ratingbook.model.name_order import as_first_last, as_last_first
from ratingbook.office.transaction import change
from ratingbook.views.public.public_book import PublicBook, downloadable
from ratingbook.views.public.public_fields import fields_in
from ratingbook.views.public.top_lists import public_top

ROSTER = """Name,Rating,Grade,School,As of,Gender,Parent E-mail
Ann Lee,900,K,Oak,2023-09-01,F,ann@example.org
Bob Ray,800,3,Oak,2023-09-01,M,
Cy van Dam,800,3,Elm,2023-09-01,M,
Di Fox,700,12,Elm,2023-09-01,F,"""


@pytest.fixture
def book(tmp_path):
    book = Book.create(tmp_path / "schools.ratingbook", "elo")
    book.configure(issue_ids=100, school_year="08-15")
    book.import_results(roster=file(ROSTER, "roster.csv"))
    return book


def column(book, name, as_of=None, **which):
    return dict(book.ratings(as_of, **which).table.select("player", name).rows())


def asked(*arguments, **options):
    with pytest.raises(Refused) as refusal:
        enter_draw(*arguments, **options)
    return [each.code for each in refusal.value.problems]


def test_ids_pass_over_typed_ones_and_are_never_used_again(book):
    assert column(book, "id") == {"Ann Lee": "100", "Bob Ray": "101", "Cy van Dam": "102", "Di Fox": "103"}
    book.enrol("Ed Orr", id="00104")
    preview = enter_draw(book, "2023-10-01", "Flo Kim,,2,OAK", dry_run=True)
    done = enter_draw(book, "2023-10-01", "Flo Kim,,2,OAK", expect=preview.based_on)
    assert preview.newcomers.equals(done.newcomers)
    assert done.newcomers.select("id", "player", "club").rows() == [("105", "Flo Kim", "Oak")]
    assert "105  Flo Kim  Oak" in str(done)
    book.undo()
    assert book.enrol("Gus Poe").newcomers["id"].to_list() == ["106"]
    book.merge("Gus Poe", "Ed Orr")
    book.edit("Di Fox", id="7")
    assert book.enrol("Hal Yu").newcomers["id"].to_list() == ["107"]
    assert book.player("106").name == "Ed Orr"


def test_a_newcomer_who_outlasts_an_undo_keeps_id_school_and_grade(book):
    first = enter_draw(book, "2023-10-01", "Flo Kim,,2,Oak")
    enter_draw(book, "2023-11-01", "Flo Kim,,2,Oak", "Ann Lee,100,,")
    book.undo(first.id)
    assert book.ratings("2023-12-01").table.filter(player="Flo Kim").select("id", "club", "grade").rows() == [
        ("104", "Oak", "2")
    ]


@pytest.mark.parametrize(
    ("day", "grades"),
    [
        ("2024-08-14", ["K", "3", "12"]),
        ("2024-08-15", ["1", "4", None]),
        ("2026-01-01", ["2", "5", None]),
    ],
)
def test_grades_move_up_on_the_first_day_of_the_school_year(book, day, grades):
    assert [column(book, "grade", day)[name] for name in ("Ann Lee", "Bob Ray", "Di Fox")] == grades


def test_the_live_list_has_the_grades_of_today_and_a_published_one_its_own(book):
    book.publish("2024-01-01")
    years = date.today().year - 2023 - (date.today() < date(date.today().year, 8, 15))
    assert column(book, "grade")["Ann Lee"] == (str(years) if years <= 12 else None)
    book.edit("Ann Lee", grade="1", club="Elm", from_date="2024-03-01")
    assert column(book, "grade", published="last")["Ann Lee"] == "K"
    assert column(book, "grade", "2024-01-01")["Ann Lee"] == "1"  # a grade is corrected for its whole year
    assert [column(book, "club", day)["Ann Lee"] for day in ("2024-02-29", "2024-03-01")] == ["Oak", "Elm"]


def test_an_undated_copy_of_an_old_roster_puts_nobody_back(book):
    was = column(book, "grade")
    done = book.import_results(roster=file("Name,Id,Grade\nAnn Lee,100,K", "old.csv"))
    assert column(book, "grade") == was
    assert done.changed_details.select("player", "now", "outcome").rows() == [("Ann Lee", "K", "needs update")]


def test_a_grade_kept_with_the_player_shows_and_is_dated_by_the_log(tmp_path):
    book = Book.create(tmp_path / "old.ratingbook", "elo")
    book.enrol("Ann Lee", rating=900)
    change(
        book._file,
        "edit",
        {},
        lambda each: each.draft.put("players", each.draft.state["players"].with_columns(grade=pl.lit("3rd"))),
    )
    assert column(book, "grade", grade="K-3") == {"Ann Lee": "3rd"}
    book.configure(school_year="01-01")
    assert column(book, "grade") == {"Ann Lee": "3"}
    assert column(book, "grade", f"{date.today().year + 2}-06-01") == {"Ann Lee": "5"}


def test_another_school_is_shown_then_applied_and_a_late_crosstable_moves_nobody_back(book):
    held = enter_draw(book, "2024-03-01", "Ann Lee,100,K,Elm")
    assert held.changed_details.select("was", "now", "outcome").rows() == [("Oak", "Elm", "needs update")]
    assert column(book, "club")["Ann Lee"] == "Oak"
    enter_draw(book, "2024-03-01", "Ann Lee,100,K,Elm", update=True)
    enter_draw(book, "2024-06-01", "Ann Lee,100,K,El")  # cut short, and so the same
    for day, outcome in (("2024-01-01", "a later one stands"), ("2024-04-01", "has played since")):
        late = enter_draw(book, day, "Ann Lee,100,K,Ash", update=True)
        assert late.changed_details["outcome"].to_list() == [outcome]
    assert [column(book, "club", day)["Ann Lee"] for day in ("2024-02-01", "2024-05-01", None)] == ["Oak", "Elm", "Elm"]


def test_several_moves_in_one_import_each_hold_from_their_day(book):
    def crosstable(day, school):
        text = f"Open {day}\nDate: {day}\n#,Name,ID,Team,Rd 1\n1,Ann Lee,100,{school},D2\n2,Bob Ray,101,Oak,D1"
        return file(text, f"{day}.csv")

    moves = {"2024-01-10": "Elm", "2024-02-10": "Elm", "2024-03-10": "Oak", "2024-04-10": "Ash"}
    done = book.import_results([crosstable(*each) for each in reversed(moves.items())], update=True)
    assert done.changed_details["now"].to_list() == ["Elm", "Oak", "Ash"]
    assert {day: column(book, "club", day)["Ann Lee"] for day in moves} == moves


def test_a_name_is_compared_with_the_grade_of_the_reports_date(book):
    other = "Cy van Dam,,,"
    assert enter_draw(book, "2026-10-01", "Ann Lee,,3,Oak", other, dry_run=True).newcomers.is_empty()
    assert asked(book, "2026-10-01", "Ann Lee,,K,Oak", other) == ["contradicted-player"]
    assert asked(book, "2023-10-01", "Ann Lee,,3,Oak", other) == ["contradicted-player"]


def test_one_grade_away_is_asked_about_unless_the_whole_crosstable_is_a_year_old(book):
    names = ["Bob Ray", "Cy van Dam", "Ed Orr", "Flo Kim", "Gus Poe", "Hal Yu"]

    def send(day, grades):
        cells = ("D2", "D1", "D4", "D3", "D6", "D5")
        rows = (
            f"{at + 1},{name},{grade},{cells[at]}" for at, (name, grade) in enumerate(zip(names, grades, strict=True))
        )
        return book.import_results(file("\n".join(["#,Name,Grade,Rd 1", *rows]), f"{day}.csv"), date=day, event=day)

    send("2023-10-01", "333333")
    assert send("2024-10-01", "333333").changed_details["outcome"].to_list() == ["needs update"] * 6
    with pytest.raises(Refused, match="'Hal Yu' is in grade 5"):
        send("2024-11-01", "444445")


def test_among_entries_with_ids_a_namesake_from_another_school_and_grade_is_new(book):
    text = "#,Name,ID,Grade,Team,Rd 1\n1,Ann Lee,,4,Elm,D2\n2,Bob Ray,101,,,D1\n3,Di Fox,103,,,B"
    assert book.import_results(file(text, "a.csv"), date="2023-10-01").newcomers["id"].to_list() == ["104"]


def test_a_name_at_another_school_is_asked_about_once(book):
    assert asked(book, "2023-10-01", "Ann Lee,,K,Elm") == ["contradicted-player"]
    enter_draw(book, "2023-10-01", "Ann Lee,,K,Elm", same={"Ann Lee": "100"})
    assert enter_draw(book, "2023-11-01", "Ann Lee,,K,Elm").newcomers.is_empty()
    assert column(book, "club")["Ann Lee"] == "Elm"


def test_namesakes_in_one_section_are_compared_with_the_known_child(book):
    both = ("Ann Lee,,K,Oak", "Ann Lee,,1,Elm")
    assert asked(book, "2023-10-01", *both) == ["close-name"] * 2
    enter_draw(book, "2023-10-01", *both, answers={"Ann Lee (no. 1)": "100", "Ann Lee (no. 2)": None})
    assert enter_draw(book, "2023-11-01", "Ann Lee,,1,Elm").newcomers.is_empty()
    assert book.player("104").opponents["opponent"].to_list() == ["Ann Lee", "Bob Ray"]
    assert asked(book, "2023-12-01", *reversed(both)) == ["close-name"] * 2


@pytest.mark.parametrize(
    ("text", "grades"),
    [("K-3", [0, 1, 2, 3]), ("pre-K-1", [-1, 0, 1]), ("Pre-K", [-1]), ("9 to 10", [9, 10]), ("4th", [4]), ("3B", [])],
)
def test_ranges_of_grades(text, grades):
    assert list(grades_meant(text) or ()) == grades


def test_a_repeated_filter_means_either_value(book, run):
    def listed(*options):
        code, out, err = run("list", "--as-of", "2023-10-01", *options, "--format", "json", "--book", book.path)
        assert code == 0, err
        return sorted(row["player"][0] for row in json.loads(out))

    assert listed("--grade", "K", "--grade", "9-12") == ["A", "D"]
    assert listed("--club", "oak", "--club", "elm", "--grade", "K-3") == ["A", "B", "C"]
    assert listed("--where", "gender=f", "--where", "Gender=M", "--where", "parent e-mail=") == ["B", "C", "D"]
    enter_draw(book, "2023-10-01", "Ann Lee,100,,")
    assert book.season(to_date="2024-01-01", grade=[0, "7"], where={"gender": ["F", "X"]}).table[
        "player"
    ].to_list() == ["Ann Lee"]
    with pytest.raises(Misused, match="it has gender, parent_e_mail"):
        book.ratings(where={"state": "OR"})


def test_leaving_and_coming_back(book):
    book.publish("2024-01-01")
    book.edit("Ann Lee", left="2023-12-01")
    assert [("Ann Lee" in column(book, "rank", day)) for day in ("2023-11-30", "2023-12-01", None)] == [
        True,
        False,
        False,
    ]
    assert column(book, "rank")["Bob Ray"] == 1
    assert "Ann Lee" in column(book, "rank", published="last")
    assert "Ann Lee" not in book.publish("2024-02-01").listed["player"]
    public = PublicBook(book.snapshot())
    assert public.table.select("player", "rank").row(0) == ("Bob Ray", 1)
    assert book.player("Ann Lee").ratings["rating"].to_list() == [900]

    enter_draw(book, "2023-11-01", "Ann Lee,100,,")  # late news of an old game
    assert "Ann Lee" not in column(book, "rank")
    assert any("Back on the list" in note for note in enter_draw(book, "2024-05-01", "Ann Lee,100,,").notes)
    assert [("Ann Lee" in column(book, "rank", day)) for day in ("2024-04-30", "2024-05-01")] == [False, True]
    with pytest.raises(Refused, match="has played since"):
        book.edit("Ann Lee", left="2024-04-01")
    book.undo()
    book.edit("Ann Lee", back="2024-03-01")
    assert [("Ann Lee" in column(book, "rank", day)) for day in ("2024-02-29", None)] == [False, True]


def test_a_roster_says_who_left_and_a_mistake_is_taken_back(book):
    roster = "Name,Left\nAnn Lee,2024-01-01\nBob Ray,yes\nDi Fox,no"
    book.import_results(roster=file(roster, "left.csv"))
    assert not book.import_results(roster=file(roster, "left.csv")).changes_book
    assert list(column(book, "rank")) == ["Cy van Dam", "Di Fox"]
    book.edit("Ann Lee", left="2024-06-01")
    assert "Ann Lee" in column(book, "rank", "2024-03-01")
    book.edit("Ann Lee", left="")
    assert "Ann Lee" in column(book, "rank")


def test_fields_go_through_undo_merge_export_and_rebuild(book, tmp_path):
    done = book.import_results(roster=file("Name,Class,State\nAnna Leigh,3B,OR", "more.csv"), accept_new=True)
    assert "more.csv: columns kept as the club's own fields: 'class', 'state'." in done.notes
    book.merge("Anna Leigh", "Ann Lee")
    assert book.edit("Ann Lee", fields={"State": "WA"}).summary == "edit Ann Lee: state OR → WA"
    book.undo()
    book.edit("Di Fox", left="2024-06-01")
    assert book.player("Ann Lee").fields == {
        "class": "3B",
        "gender": "F",
        "parent_e_mail": "ann@example.org",
        "state": "OR",
    }
    book.export_book(tmp_path / "out")
    assert pl.read_csv(tmp_path / "out/roster.csv")["state"].to_list() == ["OR", None, None, None]
    copy = Book.rebuild(tmp_path / "copy.ratingbook", tmp_path / "out")
    for day in ("2024-01-01", None):
        assert copy.ratings(day, show="all").table.equals(book.ratings(day, show="all").table)
    assert column(copy, "class_field", show="class")["Ann Lee"] == "3B"
    with pytest.raises(Misused, match="column of the roster"):
        book.edit("Ann Lee", fields={"rating": "5"})


def test_undoing_a_roster_takes_its_fields_from_those_who_stay(book):
    roster = book.version
    enter_draw(book, "2023-10-01", "Ann Lee,,,", "Bob Ray,,,")
    book.undo(roster)
    assert (book.player("Ann Lee").fields, book.player("Ann Lee").ids) == ({}, ["100"])


def test_a_column_that_may_be_the_ratings_is_still_asked_about(book):
    with pytest.raises(Refused, match="the ratings could be in 'Ratng'"):
        book.import_results(roster=file("Name,Ratng,State\nEd Orr,1200,OR\nFlo Kim,1350,WA", "more.csv"))


def test_a_field_is_private_until_the_officer_says_otherwise(book, tmp_path):
    book.edit("Di Fox", initials_only=True)
    book.publish("2024-01-01")
    public = PublicBook(book.snapshot())
    for table in (public.table, public.published_table(date(2024, 1, 1)), book.ratings().table):
        assert "example.org" not in table.select(pl.col(pl.String)).write_csv()
    assert fields_in(public.table) == []
    for per in ("gender", "grade", "age"):
        with pytest.raises(Misused, match="private"):
            book.export_list(tmp_path / "top.html", per=per)
    book.edit("Bob Ray", fields={"honours": "bob@example.org"})  # as another rulebook calls a public column
    book.export_list(tmp_path / "all.html", show="all")
    assert "example.org" not in (tmp_path / "all.html").read_text()

    book.configure(public_fields="Gender")
    public = PublicBook(book.snapshot())
    assert downloadable(public.table)["gender"].to_list() == ["F", "M", "M", None]
    top = public_top(public.table, 5, "gender")
    assert top.select("group", "player").rows() == [("F", "Ann Lee"), ("M", "Bob Ray"), ("M", "Cy van Dam")]
    assert "parent_e_mail" not in downloadable(top).columns
    book.export_list(tmp_path / "top.html", per="gender", top=1)
    assert "Gender M" in (tmp_path / "top.html").read_text()


def test_top_lists_keep_all_who_tie_for_the_last_place(book):
    assert column(book, "rank", top=2) == {"Ann Lee": 1, "Bob Ray": 2, "Cy van Dam": 2}
    assert column(book, "rank", top=1, per="school") == {"Cy van Dam": 1, "Ann Lee": 1}
    assert book.ratings("2023-10-01", top=1, per="grade").table["grade"].to_list() == ["K", "3", "3", "12"]
    book.edit("Ann Lee", born="2018-10-02")
    assert column(book, "age", "2023-10-01", per="age") == {"Ann Lee": 4}
    with pytest.raises(Misused):
        book.ratings(top=0)


@pytest.mark.parametrize(
    ("usual", "turned"),
    [
        ("Ann Marie Lee", "Lee, Ann Marie"),
        ("Cy van der Berg", "van der Berg, Cy"),
        ("Bob Ray Jr.", "Ray, Bob Jr."),
        ("Sam Hale (Oak, B)", "Hale, Sam (Oak, B)"),
        ("Van Lee", "Lee, Van"),
        ("Pelé", "Pelé"),
    ],
)
def test_the_two_orders_of_a_name(usual, turned):
    both = pl.DataFrame({"name": [usual, turned]})
    assert both.select(as_last_first(pl.col("name"))).to_series().to_list() == [turned] * 2
    assert both.select(as_first_last(pl.col("name"))).to_series().to_list() == [usual] * 2


def test_a_list_has_its_names_in_one_order(book):
    book.import_results(games('2023-10-01,,,"Orr, Ed",Ann Lee,0-1', header="date,event,round,white,black,result"))
    assert "Ed Orr" in str(book.ratings())
    assert "Orr, Ed" in book.ratings().table["player"]
    assert "Ed Orr" in book.season().table["player"]
    assert "Ed Orr" in PublicBook(book.snapshot()).table["player"]


def test_rate_keeps_each_name_as_it_was_given():
    ratings = ratingbook.rate(games('"Orr, Ed",Ann Lee,1-0', header="white,black,result"), "elo")
    assert ratings.table["player"].to_list() == ["Orr, Ed", "Ann Lee"]


def test_the_directors_file_comes_back_with_no_question(book, tmp_path):
    book.edit("Ann Lee", initials_only=True, grade="2")
    book.edit("Bob Ray", grade="5")
    book.edit("Di Fox", left="2024-06-01")
    book.edit("Cy van Dam", name="Cy van Dám", grade="")
    book.enrol("Abe Lin", initials_only=True)
    book.export_directors(tmp_path / "players.csv")
    assert (tmp_path / "players.csv").read_text("cp1252").splitlines() == [
        "ID,Name,Rating,Games,Grade,Team",
        "100,A. L.,900,0,,",
        "104,A. L.,,0,,",
        '101,"Ray, Bob",800,0,5,Oak',
        '102,"van Dám, Cy",800,0,,Elm',
    ]
    for day, written in (("2024-01-01", "A. L."), ("2024-02-01", '"L., A."'), ("2024-03-01", "AL")):
        assert enter_draw(book, day, f"{written},100,,", f"{written},104,,").newcomers.is_empty()
    assert book.player("Ann Lee").opponents.select("opponent", "games").rows() == [("Abe Lin", 3)]
    assert asked(book, "2024-04-01", "A. L.,,,")
    assert asked(book, "2024-04-01", "Amy Lowe,100,,") == ["id-on-unlike-names"]
