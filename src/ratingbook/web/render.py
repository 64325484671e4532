"""Templates, and the addresses in them: absolute on the server, relative in the static site."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, Template
from markupsafe import Markup

from ratingbook.model.record import whole
from ratingbook.model.wording import count
from ratingbook.views.public.player_history import shown_steps
from ratingbook.views.public.public_fields import field_label
from ratingbook.web import template_filters
from ratingbook.web.guards import CONTENT_POLICY

STATIC = Path(__file__).with_name("static")


class Page(NamedTuple):
    template: str
    values: dict[str, Any]

    def html(self, club: str, path: str | None = None, origin: str = "") -> str:
        """Fill the template. `path` is the page's file in the static site; without it the page is for the server.

        `origin` is the server's address, which a frame on another site needs.
        """
        root = "/" if path is None else "../" * path.count("/")
        links = {"static": path is not None, "root": root, "ext": "" if path is None else ".html"}
        home = "/" if path is None else f"{root}index.html"
        return _template(self.template).render(self.values, club=club, home=home, origin=origin, **links)


@cache
def _template(name: str) -> Template:
    template = _TEMPLATES.get_template(name)
    template.globals = dict(template.globals)  # Jinja copies these for each page, and its own ChainMap is slow to copy
    return template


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


def with_query(kept: Mapping[str, str | Sequence[str]]) -> Callable[..., str]:
    """Return a function that gives the query of an address, from these fields and its own keywords."""

    def written(fields: Mapping[str, str | Sequence[str]]) -> dict[str, str]:
        return {name: urlencode({name: value}, doseq=True) if value else "" for name, value in fields.items()}

    own = written(kept)

    def address(**changed: str) -> str:
        query = "&".join(filter(None, (own | written(changed)).values()))
        return f"?{query}" if query else ""

    return address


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
    signed=template_filters.signed,
    day=template_filters.day,
    sentence=template_filters.sentence,
    escaped=template_filters.escaped,
    figure_columns=template_filters.figure_columns,
    counted=count,
    field_label=field_label,
    points=template_filters.points,
    shown_steps=shown_steps,
    zip=zip,
    enumerate=enumerate,
)
_UNESCAPED = _TEMPLATES.overlay(autoescape=False, finalize=None)
_UNESCAPED.filters = {**_TEMPLATES.filters, "e": escape}  # quicker than Jinja's own, which makes an object of each text
FRAGMENTS: Any = _UNESCAPED.get_template("fragments.html").module
"""The macros of fragments.html."""
_TEMPLATES.filters["moved"] = lambda change: Markup(FRAGMENTS.moved(change))
_TEMPLATES.globals.update(
    cells=template_filters.cells,
    today=date.today,
    content_policy=CONTENT_POLICY,
    fragments=FRAGMENTS,
)
