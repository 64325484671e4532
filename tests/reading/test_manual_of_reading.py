import re
from pathlib import Path

from ratingbook.formats import layouts


def test_each_header_in_the_manual_is_read_and_outranks_those_after_it():
    page = (Path(__file__).parents[2] / "docs/reading.md").read_text(encoding="utf-8")
    listed = re.findall(r"(?m)^\| (games|roster|adjustments) \| `(\w+)` \| (.*) \|$", page)
    assert len(listed) > 40
    for kind, column, others in listed:
        layout, headers = getattr(layouts, kind.upper()), others.split(", ")[::-1]
        for last in range(len(headers)):
            assert layout.named(headers[: last + 1]).get(column) == last, headers[last]
