"""What a visitor typed or sent. It is only ever text or bytes, never a path."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import urlencode

from litestar import Request
from litestar.datastructures import UploadFile
from litestar.exceptions import HTTPException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge

from ratingbook.model.problems import Refused
from ratingbook.model.wording import quoted

LARGEST_FORM = 2**18
LARGEST_REPORT = 2 * 2**20
MOST_PARTS = 1000  # of a form that can carry files
Visit = Request[Any, Any, Any]


def pasted(text: str) -> bytes:
    """Return typed text as a file. A byte order mark keeps it from being taken for a compressed or binary one."""
    return text.encode("utf-8-sig")


class WebForm:
    """The fields of a query or a posted form. `form[name]` is the last value, trimmed, or blank if there is none."""

    def __init__(self, fields: Iterable[tuple[str, str]] = ()) -> None:
        self.fields = list(fields)
        self.files: list[tuple[str, str, bytes]] = []  # field, file name, content
        self._values: dict[str, list[str]] = {}
        for name, value in self.fields:
            self._values.setdefault(name, []).append(value)

    @classmethod
    def of_query(cls, request: Visit) -> "WebForm":
        return cls(request.query_params.multi_items())

    @classmethod
    async def of_body(cls, request: Visit) -> "WebForm":
        try:
            items = list((await request.form()).multi_items())
        except RequestEntityTooLarge:
            raise
        # Litestar calls a form with too many parts a bad request, and an upload that was cancelled a server error.
        except (ValueError, LookupError, HTTPException) as error:
            raise Refused(
                f"the form could not be read, or had over {MOST_PARTS:,} files and boxes; go back and send it again"
            ) from error
        form = cls((name, value) for name, value in items if isinstance(value, str))
        for name, value in items:
            if isinstance(value, UploadFile):
                form.files.append((name, PureWindowsPath(value.filename).name[:120] or "file", await value.read()))
        return form

    def digest(self, *context: str) -> bytes:
        """Return a hash that is the same only for the same fields and files in the same context."""
        files = [(field, name, hashlib.sha256(content).hexdigest()) for field, name, content in self.files]
        return hashlib.sha256(json.dumps([context, self.fields, files]).encode()).digest()

    def raw(self, name: str) -> str:
        return self._values.get(name, [""])[-1]

    def __getitem__(self, name: str) -> str:
        return self.raw(name).strip()

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def given(self, names: Iterable[str]) -> dict[str, str]:
        """Return the values of those of these fields that are not blank."""
        return {name: self[name] for name in names if self[name]}

    def chosen(self, names: Iterable[str]) -> dict[str, list[str]]:
        """As `given`, for fields that may be repeated."""
        return {name: values for name in names if (values := list(dict.fromkeys(filter(None, self.all(name)))))}

    def all(self, name: str) -> list[str]:
        return [value.strip() for value in self._values.get(name, ())]

    def rows(self, *names: str) -> list[tuple[str, ...]]:
        return list(zip(*map(self.all, names), strict=False))

    def page_link(self, number: int) -> str:
        """Return the address of another page of the answer to this query."""
        return "?" + urlencode(
            [*((name, value) for name, value in self.fields if value and name != "page"), ("page", number)]
        )

    def number(self, name: str, meaning: str = "") -> int | None:
        if not (text := self[name]):
            return None
        if not (text.isascii() and text.isdigit() and len(text) < 16):
            raise Refused(f"{meaning or name} must be a whole number, not {quoted(text)}")
        return int(text)
