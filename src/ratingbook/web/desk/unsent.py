"""A form that came after its session had ended. It travels in the sign-in page, so the server stores none of it."""

import re
from typing import NamedTuple
from urllib.parse import quote_plus

import msgspec

from ratingbook.model.problems import Refused
from ratingbook.web.forms import LARGEST_FORM, WebForm

_ROOM_FOR_THE_SIGN_IN = 2**13


class Unsent(NamedTuple):
    fields: list[tuple[str, str]]
    files: list[tuple[str, str]]
    """The field and the name of each file. A page cannot carry a file, so it is chosen again."""

    @classmethod
    def of(cls, form: WebForm) -> "Unsent":
        fields = [field for field in form.fields if field[0] != "token"]
        return cls(fields, [(field, name) for field, name, _ in form.files])


def packed(form: WebForm) -> str:
    """Return the form as the value of one field. It is blank if the form is too large for that."""
    text = msgspec.json.encode(Unsent.of(form)).decode()
    return "" if len(quote_plus(text)) > LARGEST_FORM - _ROOM_FOR_THE_SIGN_IN else text


def unpacked(text: str) -> Unsent:
    try:
        return msgspec.json.decode(text, type=Unsent)
    except msgspec.DecodeError:
        raise Refused("what you typed could not be read; go back to the form and send it again") from None


def is_desk_address(address: str) -> bool:
    """Only such an address is returned to after a sign-in, so that no link can lead from there to another site."""
    return bool(re.fullmatch(r"/desk(/[\w.-]+)*(\?[!-~]*)?", address, re.ASCII))
