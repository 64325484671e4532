"""A chart as data, and as an SVG element or file. charts_svg.py draws its series."""

from collections.abc import Sequence
from dataclasses import dataclass

from ratingbook.views.charts_svg import STYLE, Series, drawn


@dataclass(frozen=True)
class Chart:
    title: str
    series: Sequence[Series]
    x_label: str = ""
    y_label: str = ""
    description: str = ""
    """What a screen reader says after the title."""

    def svg(self) -> str:
        """Return an SVG element for a page. The page's stylesheet must include charts_svg.STYLE, or its own rules."""
        return self._drawn(style="")

    def document(self) -> str:
        """Return an SVG file that carries its own stylesheet."""
        return self._drawn(STYLE)

    def _drawn(self, style: str) -> str:
        labels = {"x_label": self.x_label, "y_label": self.y_label}
        return drawn(self.series, title=self.title, description=self.description, style=style, **labels)

    def _repr_svg_(self) -> str:
        return self.document()
