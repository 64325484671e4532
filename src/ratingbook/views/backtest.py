"""A backtest's scores and calibration."""

from collections.abc import Sequence
from functools import cached_property

import polars as pl

from ratingbook.analysis.scoring import Mean, calibration, log_losses
from ratingbook.analysis.trial import FIT, Trial
from ratingbook.model.record import Record
from ratingbook.views.charts import Chart
from ratingbook.views.charts_svg import Series
from ratingbook.views.text import aligned

_MEASURES = ("log_loss", "brier", "behind")
_FEWEST_PLOTTED = 10


class Backtest:
    """What `backtest` returns."""

    def __init__(self, record: Record, trial: Trial, reading_notes: Sequence[str] = ()) -> None:
        self._record, self._trial = record, trial
        self._score = score = trial.evidence.score[trial.games]
        self.notes: list[str] = [*reading_notes, *trial.notes]
        fits, rows = log_losses(trial.entries[-1].expected, score), []
        for model, settings, expected in trial.entries:
            losses = log_losses(expected, score)
            means = map(Mean.of, (losses, (expected - score) ** 2, losses - fits))
            rows.append((model, len(score), *(figure for mean in means for figure in mean), settings or None))
        figures = [name + end for name in _MEASURES for end in ("", "_low", "_high")]
        schema = {"model": str, "games": int, **dict.fromkeys(figures, float), "settings": str}
        first = ("model", "games", "log_loss", "brier")
        self.table: pl.DataFrame = (
            pl.DataFrame(rows, schema, orient="row")
            .select(*first, pl.exclude(first))
            .sort("log_loss", maintain_order=True)
            .with_columns(pl.col(pl.Float64).round(6))
        )
        """One row a model, best first, with 95% intervals. `behind` is its log loss less the fit's, game for game."""
        if (self.calibration["games"] < _FEWEST_PLOTTED).all():
            self.notes.append(
                f"No calibration is shown, as it needs {_FEWEST_PLOTTED} games with a like expected score."
            )

    @cached_property
    def predictions(self) -> pl.DataFrame:
        """One row a game scored: White's score, and a column of expected scores for each model."""
        evidence, games, names = self._trial.evidence, self._trial.games, self._record.players["name"]
        return pl.DataFrame(
            {
                "date": pl.Series(evidence.day[games]).cast(pl.Date),
                "white": names.gather(evidence.white[games]),
                "black": names.gather(evidence.black[games]),
                "score": self._score,
                **{entry.model: entry.expected for entry in self._trial.entries},
            }
        )

    @cached_property
    def calibration(self) -> pl.DataFrame:
        """For each model and tenth of the scale: the games, and White's mean expected and actual score."""
        return pl.concat(
            calibration(entry.expected, self._score).select(pl.lit(entry.model).alias("model"), pl.all())
            for entry in self._trial.entries[::-1]
        )

    @property
    def chart(self) -> Chart:
        series = [Series("guide", "Perfect calibration", [0.0, 1.0], [0.0, 1.0])]
        shown = self.calibration.filter(pl.col("games") >= _FEWEST_PLOTTED)
        for (model,), rows in shown.partition_by("model", as_dict=True).items():
            x, y = rows["expected"].to_list(), rows["scored"].to_list()
            series += [Series("line", str(model), x, y), Series("points", str(model), x, y)]
        return Chart(
            "Calibration: what White scored against what was expected",
            series if len(shown) else [],
            "Expected score",
            "Actual score",
            f"A model is well calibrated where it follows the diagonal. Each point is {_FEWEST_PLOTTED} games or more.",
        )

    headings = (
        "Model",
        "Games",
        "Log loss",
        "95% interval",
        "Brier",
        "95% interval",
        f"Behind {FIT}",
        "95% interval",
        "Settings",
    )

    @property
    def rows(self) -> list[list[str]]:
        """The table in words, under `headings`."""

        def cells(row: dict[str, float], name: str) -> tuple[str, str]:
            low, high = row[f"{name}_low"], row[f"{name}_high"]
            return f"{row[name]:.4f}", "" if low is None else f"{low:.4f} to {high:.4f}"

        return [
            [
                row["model"],
                f"{row['games']:,}",
                *cells(row, "log_loss"),
                *cells(row, "brier"),
                *(("", "") if row["model"] == FIT else cells(row, "behind")),
                row["settings"] or "",
            ]
            for row in self.table.iter_rows(named=True)
        ]

    def __str__(self) -> str:
        tenths = self.calibration.with_columns(
            tenth=(pl.col("expected") * 10).floor().clip(0, 9).cast(pl.Int8),
            cell=((pl.col("scored") - pl.col("expected")) * 100).round().cast(pl.Int32),
        ).filter(pl.col("games") >= _FEWEST_PLOTTED)
        cells = {(model, tenth): f"{cell:+}" for model, tenth, cell in tenths.select("model", "tenth", "cell").rows()}
        lines = [*aligned(self.headings, self.rows), "Lower is better. Always predicting ½ has a log loss of 0.6931."]
        if cells:
            shown = sorted({tenth for _, tenth in cells})
            grid = [[model, *(cells.get((model, tenth), "") for tenth in shown)] for model in self.table["model"]]
            lines += ["", "Calibration: White's actual less expected score, in percentage points, by expected score"]
            lines += aligned(["Model", *(f"{10 * tenth}–{10 * tenth + 10}%" for tenth in shown)], grid)
            if len(cells) < 10 * len(grid):
                lines.append(f"A range is left out where a model has fewer than {_FEWEST_PLOTTED} games in it.")
        return "\n".join(lines)

    __repr__ = __str__
