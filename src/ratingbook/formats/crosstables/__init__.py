"""Crosstables: tables of players by rounds. A module reads one spelling into sections; `pairing` does the rest."""

from dataclasses import dataclass
from importlib import import_module

from ratingbook.formats import delimited, fide_list, layouts, parquet, pgn, xlsx
from ratingbook.formats.bundles import LARGEST_CROSSTABLE, Bundle
from ratingbook.formats.crosstables.reporting import report_of
from ratingbook.formats.crosstables.section import Section
from ratingbook.formats.source import Source
from ratingbook.model.problems import Place, Problem, Refused
from ratingbook.model.report import Report

# Each has sections(source), which is empty for a file of another kind. The first to find any reads the file.
SPELLINGS = ("webpage", "trf", "msa", "uschess_report", "uschess_json", "sjson", "sheets", "plain_text")
# These try a long file's beginning first, so that one of another kind is soon refused.
_SEARCH_EVERY_LINE, _LONG = ("sheets", "plain_text"), 2**19
KNOWN = (
    "a table of games (CSV, TSV, xlsx, Parquet), PGN, FIDE TRF, US Chess (crosstable, e-mailed report, JSON, DBF "
    "files), SwissSys, WinTD, chess-results, Vega, Swiss Master, SwissPerfect, and round-robin grids"
)


@dataclass
class Crosstables:
    """Each method gives the file's report, in a list that is empty if the file is no crosstable."""

    partial: bool

    def read(self, source: Source) -> list[Report]:
        if source.size > LARGEST_CROSSTABLE:
            return []
        is_workbook = xlsx.recognises(source)
        for spelling in ("sheets",) if is_workbook else SPELLINGS:
            read = import_module(f"{__name__}.{spelling}").sections
            is_long = spelling in _SEARCH_EVERY_LINE and not is_workbook and source.size > _LONG
            if is_long and not read(Source(source.name, source.head.encode())):
                continue
            if sections := read(source):
                return self._reports(source.name, sections)
        return []

    def read_page(self, source: Source) -> list[Report]:
        """A web page may also hold an ordinary table of games."""
        from ratingbook.formats.crosstables import webpage

        return self.read(source) or (webpage.games_tables(source) if source.size <= LARGEST_CROSSTABLE else [])

    def read_instead(self, source: Source, refusal: Refused) -> list[Report]:
        """For a file that was refused as a table of games. The refusal stands unless it is a crosstable."""
        is_workbook = xlsx.recognises(source)
        if not is_workbook and (
            any(form.recognises(source) for form in (parquet, pgn, fide_list)) or not source.head.strip()
        ):
            raise refusal
        has_header = _has_games_header(source)
        if found := self.read_pairing_page(source) if has_header else self.read(source):
            return found
        if has_header:
            raise refusal
        # A file that could be a table of games also keeps the reason why it is not one.
        as_table = refusal.problems if is_workbook or delimited.recognises(source) else []
        limit = f" (a crosstable may have up to {LARGEST_CROSSTABLE >> 20} MiB)" * (source.size > LARGEST_CROSSTABLE)
        message = f"{'otherwise ' * bool(as_table)}this is no format that we read{limit}: {KNOWN}"
        raise Refused([*as_table, Problem(message, Place(source.name), "unknown-format")])

    def read_pairing_page(self, source: Source) -> list[Report]:
        from ratingbook.formats.crosstables import sheets

        if source.size > LARGEST_CROSSTABLE or not sheets.is_pairing_page(source):
            return []
        return self._reports(source.name, sheets.sections(source))

    def read_bundle(self, bundle: Bundle) -> list[Report]:
        from ratingbook.formats.crosstables import uschess_dbf

        return self._reports(bundle.name, uschess_dbf.sections(bundle))

    def _reports(self, name: str, sections: list[Section]) -> list[Report]:
        return [report_of(name, sections, self.partial)] if sections else []


def _has_games_header(source: Source) -> bool:
    if xlsx.recognises(source):
        return any(not sheet.header(layouts.GAMES).lacks for sheet in xlsx.sheets(source).values())
    return delimited.recognises(source) and not delimited.find_header(source, layouts.GAMES)[0].lacks
