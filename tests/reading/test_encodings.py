import io

import pytest
from tiny import refusal

import ratingbook
from ratingbook.formats.decoding import decode

FOREIGN = [
    ("Łukasz Dvořák", "cp1250"),
    ("Petr Dvořák", "cp1250"),
    ("Ana Kovačić", "cp1250"),
    ("Paweł Wójcik", "iso-8859-2"),
    ("Иван Петров", "cp1251"),
    ("Иван Петров", "koi8-r"),
    ("Νίκος Παππάς", "cp1253"),
    ("Ayşe Yılmaz", "cp1254"),
    ("Jürgen Müller", "cp850"),
    ("Jörg Böhm", "cp437"),
    ("José Müller", "mac-roman"),
    ("王小明", "gbk"),
    ("Győző Tóth", "cp1250"),
    ("Gergő Nagy", "cp1250"),
    ("Anna Szűcs", "cp1250"),
    ("Mădălina Pop", "cp1250"),
]


def games(*names, encoding="utf-8"):
    return io.BytesIO(("white,black,result\n" + "".join(f"{name},Bob,1-0\n" for name in names)).encode(encoding))


def whites(file, **options):
    return ratingbook.read(file, **options).table["white"].to_list()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    ["player,rating\nJOSÉ NÚÑEZ,1500\n", "Name 1 2 3\nZoë Müller ½ + -\nO’Neil ½ ½ ½\nŠimon ½ - +\n", "½ ÉTÉ\n"],
    ids=["capitals", "halves", "first byte"],
)
def test_text_that_is_unlike_prose(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_byte_that_windows_1252_lacks_does_not_spoil_the_rest():
    assert decode(b'[White "M\xfcller"]\n{ \x81 }\n').startswith('[White "Müller"]')


@pytest.mark.parametrize(("name", "encoding"), FOREIGN)
def test_another_encoding_is_asked_for_and_then_read(name, encoding):
    said = refusal(whites, games(name, encoding=encoding))
    assert "line 2: the name" in said and "--encoding NAME" in said
    assert whites(games(name, encoding=encoding), encoding=encoding) == [name]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_wide_text_is_read_once_its_encoding_is_named(encoding):
    assert "--encoding NAME" in refusal(whites, games("Ann", encoding=encoding))
    assert whites(games("Ann", encoding=encoding), encoding=encoding) == ["Ann"]


@pytest.mark.parametrize("name", ["José", "Niccolò", "Nicolà", "Ángel", "Dvořák", "O’Neil", "Иван", "王小明"])
@pytest.mark.parametrize("options", [{}, {"encoding": "latin-1"}])
def test_a_file_that_mixes_two_encodings(name, options):
    mixed = io.BytesIO(games(name).read() + "Zoë,Bob,0-1\n".encode("latin-1"))
    assert "line 2: the name" in refusal(whites, mixed, **options)


def test_real_spellings_are_not_taken_for_garbled():
    names = [
        *dict(FOREIGN),
        *["Tõnu Mõttus", "Jüri Rõõmus", "Tõnis Sõber", "Simões Falcão", "Magalhães", "Steinþór", "Benoît Brûlé"],
        *["JOÃO SIMÕES", "Þórður Þjóðólfsson", "Väinö Jääskeläinen", "Èric Peña", "Nguyễn Đình Bình", "Mª Núñez"],
        *["LUKÁŠ MÍŠA", "Ann “Rook” O´Neil", "Søren Sæther", "Chloé Lebœuf", "Anaïs L’Haÿ", "Ondřej Mlýn", "Who?"],
        "µEngine № 2",
    ]
    assert whites(games(*names), accept_new=True) == names


def test_naming_the_encoding_lets_an_odd_name_in():
    assert "looks garbled" in refusal(whites, games("£ucky"))
    assert whites(games("£ucky"), encoding="utf-8") == ["£ucky"]


def test_a_letter_that_was_lost_when_the_file_was_saved():
    assert "'Petr Dvo?ák' looks garbled" in refusal(whites, games("Petr Dvo?ák"))


def test_a_garbled_name_in_a_roster():
    roster = io.BytesIO("player,rating\nAnn,1400\nИван Петров,1500".encode("cp1251"))
    assert "line 3: the name 'Èâàí Ïåòðîâ'" in refusal(ratingbook.rate, games("Ann"), "elo", roster=roster)


def test_a_roster_in_utf_8_beside_results_in_a_named_encoding():
    roster = io.BytesIO("player,rating\nŁukasz Dvořák,1900".encode("utf-8-sig"))
    rated = ratingbook.rate(games("Łukasz Dvořák", encoding="cp1250"), "elo", roster=roster, encoding="windows-1250")
    assert rated.table["player"].to_list() == ["Łukasz Dvořák", "Bob"]


def test_a_wrong_or_unknown_encoding():
    assert "not all in the encoding utf-8" in refusal(whites, games("Zoë", encoding="cp1252"), encoding="utf-8")
    for name in ("klingon", "hex", ""):
        with pytest.raises(ratingbook.Refused, match="is not an encoding"):
            whites(games("Ann"), encoding=name)
