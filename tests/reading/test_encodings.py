import pytest

from ratingbook.formats.input_file import decode


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "text",
    ["player,rating\nJOSÉ NÚÑEZ,1500\n", "Name 1 2 3\nZoë Müller ½ + -\nO’Neil ½ ½ ½\nŠimon ½ - +\n"],
    ids=["capitals", "halves"],
)
def test_text_that_is_unlike_prose(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_byte_that_windows_1252_lacks_does_not_spoil_the_rest():
    assert decode(b'[White "M\xfcller"]\n{ \x81 }\n').startswith('[White "Müller"]')
