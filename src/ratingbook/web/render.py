"""Templates, and the addresses in them: absolute on the server, relative in the static site."""

import re
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from jinja2 import Environment, FileSystemLoader

from ratingbook.model.record import whole
from ratingbook.model.wording import count, points
from ratingbook.web import fragments
from ratingbook.web.guards import CONTENT_POLICY

STATIC = Path(__file__).with_name("static")


class Page(NamedTuple):
    template: str
    values: dict[str, Any]

    def html(self, club: str, path: str | None = None) -> str:
        """Fill the template. `path` is the page's file in the static site; without it the page is for the server."""
        root = "/" if path is None else "../" * path.count("/")
        links = {"static": path is not None, "root": root, "ext": "" if path is None else ".html"}
        home = "/" if path is None else f"{root}index.html"
        return _TEMPLATES.get_template(self.template).render(self.values, club=club, home=home, **links)


def page(template: str, title: str, section: str = "", **values: Any) -> Page:
    return Page(f"{template}.html", {"title": title, "section": section, **values})


class Pages(NamedTuple):
    """One page of a long table."""

    number: int
    total: int
    size: int
    link: Callable[[int], str]

    @classmethod
    def of(cls, number: int | None, total: int, link: Callable[[int], str], size: int = 100) -> "Pages":
        pages = cls(1, total, size, link)
        return pages._replace(number=min(number or 1, pages.last))

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size


def _sentence(problem: object) -> str:
    """Return a message with a full stop, and with a capital unless it begins with a file's name."""
    text = str(problem)
    text = text[:1].upper() + text[1:] if re.match(r"[a-z]+ ", text) else text
    return text if text.endswith((".", "?")) else text + "."


def _cells(table: pl.DataFrame) -> tuple[list[str], list[tuple[str, ...]]]:
    """Return a frame's headings and rows as text, without its empty columns."""
    text = table.with_columns(pl.col(pl.Float64).round(1)).select(pl.all().cast(pl.String).fill_null(""))
    text = text.select(column for column in text if (column != "").any())
    return [name.replace("_", " ").capitalize() for name in text.columns], text.rows()


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: "" if value is None else value,
)
_TEMPLATES.filters.update(
    whole=whole,
    moved=fragments.moved,
    day=fragments.day,
    sentence=_sentence,
    counted=count,
    points=points,
)
_TEMPLATES.globals.update(
    cells=_cells,
    today=date.today,
    content_policy=CONTENT_POLICY,
    fragments=fragments,
)
