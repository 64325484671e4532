"""How each source was read, which a book keeps so that the officer need say it only once."""

import json
import re
from collections.abc import Callable
from typing import Any

import polars as pl

from ratingbook.formats.file_options import FileOptions, with_columns
from ratingbook.formats.questions import is_about_a_table
from ratingbook.intake.versions import source_name
from ratingbook.model.state import Draft, State

_AROUND_A_FILE = re.compile(r"^(?:roster|adjustments): |, sheet .*$")


class Remembered:
    def __init__(self, state: State, given: FileOptions) -> None:
        self._given = given
        stored = state["sources"].filter(pl.col("reading").is_not_null()).sort("change", "id")
        self._kept = {_file_of(name): reading for name, reading in stored.select("name", "reading").rows()}
        self._used: dict[str, dict[str, Any]] = {}
        self.notes: list[str] = []

    def options(self, file: str, chosen: str | None = None) -> FileOptions:
        """Return the options that are given now, over those with which the file's source was last read."""
        name, given = source_name(file, chosen), self._given
        kept = json.loads(self._kept.get(name, "{}")) if name else {}
        answers = {subject: value for subject, value in given.answers.items() if is_about_a_table(subject)}
        used = {
            "columns": with_columns(kept.get("columns", {}), given.columns),
            "encoding": given.encoding or kept.get("encoding"),
            "no_moves": given.no_moves or kept.get("no_moves"),
            "answers": kept.get("answers", {}) | answers,
        }
        if name and name not in self._used:
            self._used[name] = {key: value for key, value in used.items() if value}
            if again := _described({key: value for key, value in kept.items() if not getattr(given, key, None)}):
                self.notes.append(f"{name} is read as before: {again}.")
        return given._replace(**used)

    def write(self, draft: Draft, stored_name: Callable[[str], str]) -> None:
        """Keep the options of the files that were read. A roster gets a source only for this."""
        readings = {
            stored_name(name): json.dumps(used, ensure_ascii=False) for name, used in self._used.items() if used
        }
        if not readings:
            return
        sources = draft.state["sources"]
        files = [_file_of(name) for name in sources["name"]]
        reading = pl.Series("reading", list(map(readings.get, files)), pl.String)
        draft.put(
            "sources",
            sources.with_columns(reading).filter(reading.is_not_null() & reading.ne_missing(sources["reading"])),
        )
        others = sorted(readings.keys() - set(files))
        draft.add(
            "sources",
            pl.DataFrame(
                {"name": [f"roster: {name}" for name in others], "reading": [readings[name] for name in others]}
            ),
        )


def _file_of(source: str) -> str:
    return _AROUND_A_FILE.sub("", source)


def _described(kept: dict[str, Any]) -> str:
    columns = [
        f"{ours} from column {theirs!r}" if theirs != "" else f"no {ours}"
        for ours, theirs in kept.get("columns", {}).items()
    ]
    encoding = [f"text in {kept['encoding']}"] if "encoding" in kept else []
    no_moves = [f"a game with no moves as {kept['no_moves']}"] if "no_moves" in kept else []
    answers = [f"{subject} as {value}" for subject, value in kept.get("answers", {}).items()]
    return ", ".join([*columns, *encoding, *no_moves, *answers])
