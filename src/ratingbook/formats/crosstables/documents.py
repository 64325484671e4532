"""JSON whose shape cannot be trusted: a value of the wrong type counts as absent."""

import json
import re
from typing import Any

from ratingbook.formats.crosstables import limits
from ratingbook.formats.input_file import InputFile

Fields = dict[str, Any]
DEEPEST = 100
_TOO_DEEP = f"the JSON is nested more than {DEEPEST} deep; save it again"
_SPACE = re.compile(r"\s*")
_OPENING = re.compile(r"(?:(?:```|//).*\n)?\s*(?=[{\[])")


def is_json_with(file: InputFile, *keys: str) -> bool:
    return bool(_OPENING.match(file.head)) and any(f'"{key}"' in file.head for key in keys)


def load(file: InputFile) -> list[Fields]:
    """Return the objects in the file, which may hold one, a list of them, or several one after another."""
    text, decoder, found = file.text.rstrip().removesuffix("```").rstrip(), json.JSONDecoder(strict=False), []
    limits.check(file.name, cells=text.count(",") + text.count("}"))
    at = opening.end() if (opening := _OPENING.match(text)) else 0
    try:
        while at < len(text):
            value, at = decoder.raw_decode(text, _SPACE.match(text, at).end())  # type: ignore[union-attr]
            found += value if isinstance(value, list) else [value]
    except json.JSONDecodeError as error:
        file.refuse(
            f"the JSON is damaged or cut short ({error.msg}, column {error.colno}); save it again", error.lineno
        )
    except RecursionError:
        file.refuse(_TOO_DEEP)
    except ValueError:
        file.refuse("the JSON has a number that is too long; save it again")
    if _too_deep(found):
        file.refuse(_TOO_DEEP)
    return [each for each in found if isinstance(each, dict)]


def _too_deep(level: list[Any]) -> bool:
    """Check the nesting against our own limit, as Python's differs from one version to the next."""
    for _ in range(DEEPEST):
        level = [
            value
            for each in level
            if isinstance(each, dict | list)
            for value in (each.values() if isinstance(each, dict) else each)
            if type(value) in (dict, list)
        ]
    return bool(level)


def objects(fields: Fields, key: str) -> list[Fields]:
    value = fields.get(key)
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def text(fields: Fields, key: str) -> str:
    value = fields.get(key)
    return str(value).encode(errors="replace").decode().strip() if isinstance(value, str | int | float) else ""
