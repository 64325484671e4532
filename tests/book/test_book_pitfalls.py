"""Faults that people who keep ratings have reported, with figures worked out from the rules."""

from books import book_of, games, moves, ratings, with_games


def test_a_late_report_is_rated_in_its_place_and_the_published_list_stands(tmp_path):
    book = book_of(tmp_path, "uscf-classic", "Ann,1500,40\nBob,1700,40\nCy,1400,40\n1996-06-08,June,1,Ann,Bob,1-0")
    book.publish("1996-06-30")
    book.import_results(games("1996-05-25,May,1,Cy,Ann,1-0", "may.csv"))
    assert ratings(book) == {"Ann": 1505, "Bob": 1675, "Cy": 1420}
    assert ratings(book, published="1996-06-30") == {"Ann": 1524, "Bob": 1676, "Cy": 1400}


def test_a_corrected_result_moves_a_player_who_was_not_in_the_game(tmp_path):
    book = book_of(
        tmp_path,
        "ccla",
        """Ann,1500,30
        Bob,1500,30
        Cy,1610,30
        2025-01-10,Post,1,Ann,Bob,1-0
        2025-02-10,Post,2,Bob,Cy,1/2-1/2""",
    )
    preview = book.correct(1, result="0-1", dry_run=True)
    assert ratings(book) == {"Ann": 1516, "Bob": 1490, "Cy": 1604}
    change = book.correct(1, result="0-1")
    assert moves(preview) == moves(change) == {"Ann": (1516, 1484), "Bob": (1490, 1520), "Cy": (1604, 1606)}
    assert change.moves.filter("knock_on")["player"].to_list() == ["Cy"]
    assert ratings(book) == {"Ann": 1484, "Bob": 1520, "Cy": 1606}


def test_a_report_sent_twice_counts_once(tmp_path):
    book = book_of(tmp_path, "uscf-classic", "Ann,1500,40\nBob,1500,40\n1996-03-04,Monday,1,Ann,Bob,1-0")
    again = book.import_results(games("1996-03-04,Monday,1,Ann,Bob,1-0", "copy.csv"))
    assert "copy.csv is already in the book" in str(again)
    assert (book.version, with_games(book)) == (2, {"Ann": "1516/41", "Bob": "1484/41"})
    book.import_results(games("1996-03-11,Monday 2,1,Ann,Bob,1-0", "next.csv"))
    assert with_games(book) == {"Ann": "1531/42", "Bob": "1469/42"}


def test_one_person_under_two_names_is_merged(tmp_path):
    book = book_of(tmp_path, "uscf-classic", "Joanna Reed,1720,60\nBob,1500,40")
    change = book.import_results(games("1996-04-06,Spring,1,Jo Reed,Bob,1/2-1/2"), accept_new=True)
    assert "Jo Reed is new." in change.notes
    assert with_games(book) == {"Joanna Reed": "1720/60", "Bob": "1500/41", "Jo Reed": "1500/1"}
    book.merge("Jo Reed", "Joanna Reed")
    assert with_games(book) == {"Joanna Reed": "1711/61", "Bob": "1509/41"}


def test_a_game_is_moved_to_a_new_player_of_the_same_name(tmp_path):
    line = "1996-05-04,Infants,1,Kit,Sam Hale,1-0"
    book = book_of(tmp_path, "uscf-classic", f"Sam Hale,2210,300\nKit,600,30\n{line}")
    assert ratings(book) == {"Sam Hale": 2186, "Kit": 632}
    book.correct(1, black="Sam Hale", new_player=True)
    wanted = [("Sam Hale", 2210, 300), ("Kit", 603, 31), ("Sam Hale", 200, 1)]
    assert book.ratings().table.select("player", "rating", "games").rows() == wanted
    assert book.player("#1").history.is_empty()
    assert not book.import_results(games(line)).changes_book
