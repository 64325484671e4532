import pytest
from tiny import GAMES, column, rate, refusal


def against(known, name, **options):
    return rate("elo", f'"{known}",1700\n2025-01-01,Club,1,"{name}",Opponent,1-0', **options)


@pytest.mark.parametrize(
    ("known", "name"),
    [
        ("Jo O'Reed", "JO  OREED"),
        ("Jo Reed", "Reed, Jo"),
        ("Reed,Jo", "jo reed"),
        ("Reed, Jo", "Reed Jo"),
        ("Reed Jo", "Reed, Jo"),
        ("Zoë Groß", "ZOE\u0308 GROSS"),
        ("Al Reed, Jr.", "Reed, Al Jr"),
        ("Jo Reed", "Jo\xa0Reed\u200b"),
    ],
)
def test_one_name(known, name):
    assert set(column(against(known, name))) == {known, "Opponent"}


@pytest.mark.parametrize(
    ("known", "name"),
    [
        ("Joanna Reed", "Joana Reed"),
        ("Joanna Reed", "Joanna Rede"),
        ("Joanna Reed", "Joanna Reid"),
        ("Zoë", "Zoe"),
        ("Joanna Reed", "J. Reed"),
        ("Reed, J", "Joanna Reed"),
        ("Joanna Reed", "Joanna R"),
        ("Joanna Reed", "Reed Joanna"),
        ("Joanna Reed", "Joanna M Reed"),
    ],
)
def test_a_close_name_waits_for_the_officer(known, name):
    assert f'--same "{name}={known}"' in refusal(against, known, name)
    assert column(against(known, name, same={name: known}))[known] == 1708
    assert column(against(known, name, accept_new=True))[name] == 1516


@pytest.mark.parametrize(
    ("known", "name"), [("Player 1", "Player 2"), ("Player 1", "Player 11"), ("Kit", "Kim"), ("Reed, A", "Reed, B")]
)
def test_different_people(known, name):
    ratings = against(known, name)
    assert column(ratings)[name] == 1516
    assert len(ratings.notes) == 1


def test_new_names_that_resemble_each_other_get_a_note_and_can_be_joined():
    block = "2025-01-01,Club,1,Joana Reed,Bob,1-0\n2025-01-01,Club,2,Joanna Reed,Cy,1-0"
    assert "Joana Reed / Joanna Reed" in rate("elo", block).notes[0]
    assert column(rate("elo", block, same={"Joana Reed": "Joanna Reed"}), "games") == {
        "Joanna Reed": 2,
        "Bob": 1,
        "Cy": 1,
    }


def with_ids(block, **options):
    ratings = rate("elo", block, games=GAMES + ",white_id,black_id", roster="player,rating,id", **options)
    return ratings.table.select("player", "id", "rating").rows()


def test_an_id_decides():
    roster = "Sam Hale,2000,7\nSam Hale,1000,8\n"
    assert with_ids(roster + "2025-01-01,Club,1,S. Hale,Sam Hale,0-1,,007,8") == [
        ("Sam Hale", "7", 1968),
        ("Sam Hale", "8", 1032),
    ]
    assert 'Sam Hale (id 8), rated 1000: --same "Sam Hale=8"' in refusal(
        with_ids, roster + "2025-01-01,Club,1,Sam Hale,Bob,1-0"
    )
    assert ("Sam Hale", "8", 1030) in with_ids(roster + "2025-01-01,Club,1,Sam Hale,Bob,1-0", same={"Sam Hale": "8"})


def test_one_id_on_unlike_names_is_a_problem():
    block = "Ann Reed,1500,7\n2025-01-01,Club,1,Bob Reed,Cy,1-0,,7,"
    assert "id 7 is on unlike names" in refusal(with_ids, block)
    assert with_ids(block, same={"Bob Reed": "Ann Reed"})[0] == ("Ann Reed", "7", 1516)


def test_a_zero_id_is_no_id_and_a_name_alone_finds_its_id():
    found = with_ids("2025-01-01,Club,1,Ann,Bob,1/2-1/2,,0,0\n2025-01-01,Club,2,Ann,Bob,1/2-1/2,,5,000")
    assert found == [("Ann", "5", 1500), ("Bob", None, 1500)]


def test_bye_is_nobody_but_a_person_called_bye_is_somebody():
    assert set(column(rate("elo", '2025-01-01,Club,1,Ann,(Bye),1-0\n2025-01-01,Club,2,Ann,"Bye, O",1-0'))) == {
        "Ann",
        "Bye, O",
    }


def test_an_unknown_player_gets_a_suggestion():
    assert "did you mean Joanna Reed" in refusal(against("Joanna Reed", "Cy").explain, "Joana Reed")


def test_an_adjustment_finds_its_player_by_name_or_by_any_id():
    block = "Ann,1500,A7,\nBob,1500,,4100018\nCy,1500,,\n2025-01-01,Club,1,Ann,Bob,1/2-1/2"
    changes = "2025-02-01,a7,delta,10\n2025-02-01,4100018,delta,20\n2025-02-01,CY,delta,30"
    ratings = rate("elo", block, roster="player,rating,id,fide_id", adjustments=changes)
    assert column(ratings) == {"Ann": 1510, "Bob": 1520, "Cy": 1530}


def test_ids_tell_namesakes_apart_and_join_spellings_among_players_who_need_no_care():
    games = "date,white,white_id,black,black_id,result"
    block = """
        Ann Lee,1500,1
        Ed Elm,1500,5
        2025-01-01,Sam Hale,2,Di Oak,4,1-0
        2025-01-02,Sam Hale,3,Ed Elm,5,1-0
        2025-01-03,Anne Lee,1,Sam Hale,02,1-0
    """
    table = rate("elo", block, games=games, roster="player,rating,id").table.sort("id")
    assert table.select("id", "player", "games").rows() == [
        ("1", "Ann Lee", 1),
        ("2", "Sam Hale", 2),
        ("3", "Sam Hale", 1),
        ("4", "Di Oak", 1),
        ("5", "Ed Elm", 1),
    ]
