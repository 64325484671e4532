"""How each source was read, which a book keeps so that the officer need say it only once."""

import json
import re
from collections.abc import Callable
from typing import Any

import polars as pl

from ratingbook.formats.file_options import FileOptions, with_columns
from ratingbook.formats.questions import is_about_a_table
from ratingbook.intake.versions import source_name
from ratingbook.model import erased
from ratingbook.model.state import Draft, State

_AROUND_A_FILE = re.compile(r"^(?:roster|adjustments): |, sheet .*$")


class Remembered:
    def __init__(self, state: State, given: FileOptions) -> None:
        self._given = given
        stored = state["sources"].filter(pl.col("reading").is_not_null()).sort("change", "id")
        self._kept = {file_of(name): reading for name, reading in stored.select("name", "reading").rows()}
        renamed = stored.filter(pl.col("name").str.contains(erased.LABEL, literal=True))
        self._renamed = {source: file_of(name) for source, name in renamed.select("id", "name").rows()}
        self._erased = erased.erased_players(state).values() if self._renamed else ()
        self._used: dict[str, dict[str, Any]] = {}
        self.notes: list[str] = []

    def options(self, file: str, chosen: str | None = None) -> FileOptions:
        """Return the options that are given now, over those with which the file's source was last read."""
        name, given = source_name(file, chosen), self._given
        stored = self._since_erasure(name)
        kept = _with_answers(json.loads(self._kept.get(stored, "{}")) if name else {}, stored, name)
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

    def _since_erasure(self, name: str) -> str:
        """Return the name that an erasure gave to the file of this name, or else the name itself."""
        for source, new in self._renamed.items():
            if any(each.had(erased.file_key(source, name)) for each in self._erased):
                return new
        return name

    def write(self, draft: Draft, without_erased_names: Callable[[str], str]) -> None:
        """Keep the options of the files that were read. A roster gets a source only for this."""
        readings = {}
        for name, used in self._used.items():
            if used:
                stored = without_erased_names(self._since_erasure(name))
                readings[stored] = json.dumps(
                    _with_answers(used, name, stored, without_erased_names), ensure_ascii=False
                )
        if not readings:
            return
        sources = draft.state["sources"]
        files = [file_of(name) for name in sources["name"]]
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


def _with_answers(reading: dict[str, Any], old: str, new: str, edit: Callable[[str], str] = str) -> dict[str, Any]:
    """Return a reading for a file under its `new` name. Answers may name the file, and the player whose log it is."""
    answers = {edit(key.replace(old, new)): value and edit(value) for key, value in reading.get("answers", {}).items()}
    return reading | {"answers": answers} if answers else reading


def file_of(source: str) -> str:
    """Return the name of the file from which a source came."""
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
