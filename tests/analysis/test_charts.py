import re
from datetime import date
from xml.etree import ElementTree

import pytest

from ratingbook.views.charts import Chart
from ratingbook.views.charts_svg import HEIGHT, STYLE, WIDTH, Series

HOSTILE = '<script>alert("x")</script> & co'


def parts(chart, tag):
    return list(ElementTree.fromstring(chart.svg()).iter("{http://www.w3.org/2000/svg}" + tag))


def test_text_stays_text_and_looks_come_from_classes():
    series = [
        Series(kind, HOSTILE + kind, [HOSTILE, "b"], [1, 2], [3, 4])
        for kind in ("line", "band", "points", "bars", "level", "marker")
    ]
    chart = Chart(HOSTILE, series, HOSTILE, HOSTILE, HOSTILE)
    assert parts(chart, "title")[0].text == HOSTILE
    assert not re.search(r"<script|<style|style=|fill=|stroke=", chart.svg())
    assert all(f".{each.get('class').split()[0]}" in STYLE for each in parts(chart, "path"))
    assert "<script" not in chart.document()
    assert STYLE in "".join(ElementTree.fromstring(chart.document()).itertext())


def test_a_line_runs_from_corner_to_corner():
    line = parts(Chart("", [Series("line", "", [0, 10], [100, 200])]), "path")[-1]
    assert line.get("d") == f"M0.0 {HEIGHT}.0L{WIDTH}.0 0.0"


def test_bars_stand_on_zero():
    bars = parts(Chart("", [Series("bars", "", ["a", "b"], [10, -10])]), "path")[-1]
    middle = HEIGHT / 2
    assert [tuple(map(float, bar)) for bar in re.findall(r" ([\d.]+)V([\d.]+)h", bars.get("d"))] == [
        (middle, 0),
        (middle, HEIGHT),
    ]


@pytest.mark.parametrize(
    ("x", "label"),
    [
        ([date(2025, 3, 15)], "15 Mar 2025"),
        ([date(2025, 1, 15), date(2025, 6, 15)], "Mar 2025"),
        ([date(1970, 1, 15), date(2016, 6, 15)], "2000"),
        ([0.0, 1.0], "0.6"),
        ([], "Nothing to show yet"),
    ],
)
def test_axis_labels(x, label):
    assert label in [each.text for each in parts(Chart("", [Series("line", "", x, [1500] * len(x))]), "text")]
