"""The templates that views fill without the web site. Jinja is imported only when one is needed."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jinja2 import Template

TEMPLATES = Path(__file__).with_name("templates")


@cache
def template(name: str, *, autoescape: bool) -> "Template":
    from jinja2 import Template

    source = (TEMPLATES / name).read_text(encoding="utf-8")
    made: Template = Template(source, autoescape=autoescape, trim_blocks=True, lstrip_blocks=True)
    made.globals = {}  # none is used, and Jinja would copy them all each time
    return made
