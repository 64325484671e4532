"""Crosstables are tables of players by rounds. Each reader gives sections, and `reporting` makes them a report."""

from dataclasses import dataclass
from importlib import import_module

from ratingbook.formats import delimited, fide_list, layouts, parquet, pgn, xlsx
from ratingbook.formats.bundles import LARGEST_CROSSTABLE, Bundle
from ratingbook.formats.crosstables.reporting import report_of
from ratingbook.formats.crosstables.section import Section
from ratingbook.formats.file_options import FileOptions
from ratingbook.formats.input_file import InputFile
from ratingbook.model.problems import Place, Problem, Refused
from ratingbook.model.report import Report

# Each has sections(file), which is empty for a file of another kind. The first to find any reads the file.
SPELLINGS = ("webpage", "trf", "msa", "uschess_report", "uschess_json", "sjson", "sheets", "plain_text")
# These try a long file's beginning first, so that one of another kind is soon refused.
_SEARCH_EVERY_LINE, _LONG = ("sheets", "plain_text"), 2**19
KNOWN = (
    "a table of games (CSV, TSV, xlsx, Parquet, Markdown), PGN, FIDE TRF, US Chess (crosstable, e-mailed report, "
    "JSON, DBF files), SwissSys, WinTD, chess-results, Vega, Swiss-Chess, Papi, Swiss Master, "
    "SwissPerfect, Lichess and Chess.com (JSON), and round-robin grids"
)


@dataclass
class Crosstables:
    """Each method gives the file's report, in a list that is empty if the file is no crosstable."""

    options: FileOptions

    def read(self, file: InputFile) -> list[Report]:
        if file.size > LARGEST_CROSSTABLE:
            return []
        is_workbook = xlsx.recognises(file)
        for spelling in ("sheets",) if is_workbook else SPELLINGS:
            read = import_module(f"{__name__}.{spelling}").sections
            is_long = spelling in _SEARCH_EVERY_LINE and not is_workbook and file.size > _LONG
            if is_long and not read(InputFile(file.name, file.head.encode())):
                continue
            if sections := read(file):
                reports = self._reports(file.name, sections)
                reports[0].notes += xlsx.hidden_sheets(file) if is_workbook else []
                return reports
        return []

    def read_page(self, file: InputFile) -> list[Report]:
        """Read a web page as a crosstable, or else as an ordinary table of games."""
        from ratingbook.formats.crosstables import webpage

        if file.size > LARGEST_CROSSTABLE:
            return []
        return self._reports(file.name, webpage.sections(file)) or webpage.games_tables(file)

    def read_instead(self, file: InputFile, refusal: Refused) -> list[Report]:
        """Read a file that was refused as a table of games. The refusal stands unless the file is a crosstable."""
        is_workbook = xlsx.recognises(file)
        if not is_workbook and (
            any(form.recognises(file) for form in (parquet, pgn, fide_list)) or not file.head.strip()
        ):
            raise refusal
        has_header = _has_games_header(file)
        if found := self.read_pairing_page(file) if has_header else self.read(file):
            return found
        if has_header or any(problem.choices for problem in refusal.problems):
            raise refusal
        # A file that could be a table of games also keeps the reason why it is not one.
        as_table = refusal.problems if is_workbook or delimited.recognises(file) else []
        limit = f" (a crosstable may have up to {LARGEST_CROSSTABLE >> 20} MiB)" * (file.size > LARGEST_CROSSTABLE)
        message = f"{'otherwise ' * bool(as_table)}this is no format that we read{limit}: {KNOWN}"
        raise Refused([*as_table, Problem(message, Place(file.name), "unknown-format")])

    def read_pairing_page(self, file: InputFile) -> list[Report]:
        from ratingbook.formats.crosstables import sheets

        if file.size > LARGEST_CROSSTABLE or not sheets.is_pairing_page(file):
            return []
        return sheets.games_tables(file) or self._reports(file.name, sheets.sections(file))

    def read_bundle(self, bundle: Bundle) -> list[Report]:
        from ratingbook.formats.crosstables import uschess_dbf

        return self._reports(bundle.name, uschess_dbf.sections(bundle, self.options))

    def _reports(self, name: str, sections: list[Section]) -> list[Report]:
        return [report_of(name, sections, self.options.partial)] if sections else []


def _has_games_header(file: InputFile) -> bool:
    layout = layouts.GAMES.under(file.options)
    if xlsx.recognises(file):
        return any(not sheet.header(layout).lacks for sheet in xlsx.sheets(file).values())
    return delimited.recognises(file) and not delimited.find_header(file, layout)[0].lacks
