"""A real site on a free loopback port, and a visitor who fills in its forms."""

import io
import re
import threading
from contextlib import contextmanager
from html import unescape
from zipfile import ZipFile

import httpx
import tiny
from selectolax.lexbor import LexborHTMLParser

from ratingbook.office.book import Book
from ratingbook.web.guards import Address
from ratingbook.web.server import Server

PASSWORD = "three plain words"


def make_book(folder, rules, block, roster=tiny.ROSTER, **options):
    """Lines that begin with a date are games and the rest are the roster."""
    lines = [line.strip() for line in block.strip().splitlines()]
    games = [line for line in lines if re.match(r"\d{4}-", line)]
    book = Book.create(folder / "club.ratingbook", rules, name="Test Club", **options)
    book.import_results(
        tiny.file("\n".join([tiny.GAMES, *games])) if games else None,
        roster=tiny.file("\n".join([roster, *(line for line in lines if line not in games)]), "roster.csv"),
    )
    return book


def ratings(book):
    return dict(book.ratings().table.select("player", "rating").rows())


@contextmanager
def serving(path, public=None, **options):
    server = Server(path, Address(port=0, public=public), **options)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server.site
    finally:
        server.stop()
        thread.join()


def text(response):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


def readable(content):
    """Return a file's text. A workbook gives its cells, one by one."""
    if not content.startswith(b"PK"):
        return content.decode()
    with ZipFile(io.BytesIO(content)) as parts:
        cells = b"".join(parts.read(f"xl/{name}.xml") for name in ("sharedStrings", "worksheets/sheet1"))
    return re.sub(r"<[^>]+>", " ", cells.decode())


def rows(response, selector="table"):
    cells = (row.css("th, td") for row in LexborHTMLParser(response.text).css(f"{selector} tbody tr"))
    return [[" ".join(cell.text().split()) for cell in row] for row in cells]


def _click(form, words, typed=None):
    """Of several labels that begin with these words the last is clicked, which is the one for a whole group."""
    labels = [each for each in form.css("label") if each.text().strip().startswith(words)]
    assert labels, f"{words!r} is not among {[each.text() for each in form.css('label')]}"
    unanswered = [each for each in labels if not each.css_first('[name="answer:0"]')]
    box = (unanswered or labels)[-1].css_first("input").attrs
    if typed is not None:
        box["value"] = typed
    elif "checked" in box and box["type"] == "checkbox":
        del box["checked"]
    else:
        box["checked"] = ""


class Visitor(httpx.Client):
    def __init__(self, site):
        base = f"http://127.0.0.1:{site.address.port}"
        super().__init__(base_url=base, follow_redirects=True, trust_env=False, timeout=60, verify=False)

    def token(self):
        return LexborHTMLParser(self.get("/signin").text).css_first("[name=token]").attributes["value"]

    def submit(self, path, files=None, **fields):
        return self.post(path, data={"token": self.token(), **fields}, files=files)

    def press(self, page, button, choose=(), **fields):
        """Send the form of this button as a browser would, after clicking the labels in `choose`.

        A label is given by how it begins, or as a pair of that and the text to type in its box.
        """
        buttons = [each for each in LexborHTMLParser(page.text).css("main button") if each.text() == button]
        assert buttons, text(page)
        form = buttons[0].parent
        while form.tag != "form":
            form = form.parent
        for each in choose:
            _click(form, *([each] if isinstance(each, str) else each))
        sent = {}
        for box in [*form.css("input, textarea, select"), buttons[0]]:
            given = box.attributes
            if "name" in given and (given.get("type") not in ("radio", "checkbox") or "checked" in given):
                chosen = box.css_first("[selected]") or box.css_first("option") or box
                value = box.text() if box.tag == "textarea" else chosen.attributes.get("value")
                sent.setdefault(given["name"], []).append(value or "")
        return self.post(form.attributes["action"], data=sent | fields)

    def confirm(self, preview):
        return self.press(preview, "Mark as approved" if "Mark as approved" in preview.text else "Confirm")

    def change(self, path, **fields):
        done = self.confirm(self.submit(path, **fields))
        assert "Done:" in done.text, text(done)
        return done


def officer(site, name="Olive"):
    visitor = Visitor(site)
    assert (
        visitor.submit(f"/setup/{site.setup_token}", name=name, password=PASSWORD, again=PASSWORD).url.path == "/desk"
    )
    return visitor


def invited(site, by, name, role):
    link = re.search(r"/join/[\w-]+", by.submit("/desk/accounts", do="add", name=name, role=role).text)[0]
    visitor = Visitor(site)
    visitor.submit(link, password=PASSWORD, again=PASSWORD)
    return visitor
