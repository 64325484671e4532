"""A chart as data, and as an SVG element or file. charts_svg.py draws its series."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from ratingbook.views.charts_svg import STYLE, WIDTH, Series, drawn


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
        return self._element()

    def document(self) -> str:
        """Return an SVG file that carries its own stylesheet."""
        return self._element(f"<style>.chart {{ background: white; color: black }}\n{STYLE}</style>")

    def _element(self, head: str = "") -> str:
        body, height = drawn(self.series, self.x_label, self.y_label)
        description = f"<desc>{escape(self.description)}</desc>" if self.description else ""
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" viewBox="0 0 {WIDTH} {height}">'
            f"<title>{escape(self.title)}</title>{description}{head}{body}</svg>"
        )

    def _repr_svg_(self) -> str:
        return self.document()
