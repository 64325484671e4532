"""A form that is sent twice, or after its session has ended."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from sites import PASSWORD, Visitor, make_book, officer, rows, serving, text

from ratingbook.web.forms import LARGEST_FORM

GAME = {"white": "Ann", "black": "Bob", "result": "1"}


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    book = make_book(tmp_path_factory.mktemp("club"), "elo", "Ann,1500,40\nBob,1500,40")
    with serving(book.path) as site:
        yield book, site, officer(site)


def end_session(site, visitor):
    site.accounts.close_session(visitor.cookies[f"ratingbook-{site.address.port}"])


def sign_in(visitor, page, password=PASSWORD):
    return visitor.press(page, "Sign in", name="Olive", password=password)


def test_a_confirmation_sent_four_times_at_once_is_one_change(club):
    book, _, olive = club
    preview, version = olive.submit("/desk/players/1", do="adjust", kind="delta", value="5", reason="x"), book.version
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(olive.confirm, [preview] * 4))
    assert all("Done:" in each.text for each in replies) and book.version == version + 1


def test_other_forms_are_applied_once_and_a_fresh_form_again(club):
    _, site, olive = club
    token = olive.token()
    added = [olive.submit("/desk/accounts", token=token, do="add", name="Rita", role="reporter") for _ in range(2)]
    assert len({re.search(r"/join/[\w-]+", each.text)[0] for each in added}) == 1
    uploads = [olive.submit("/desk/import", token=each, text="a,b") for each in (token, token, olive.token())]
    assert uploads[0].url == uploads[1].url != uploads[2].url
    for _ in range(2):
        olive.submit("/desk/report", token=token, date="2025-01-01", **GAME)
    assert len(site.reports.waiting()) == 1


def test_a_late_form_goes_on_after_the_sign_in(club):
    _, site, olive = club
    form = olive.get("/desk/enter")
    end_session(site, olive)
    page = olive.press(form, "Preview", **GAME)
    assert page.status_code == 403 and "What you typed is kept" in page.text
    page = sign_in(olive, sign_in(olive, page, "a wrong password"))
    assert ["Ann", "Bob", "1"] in rows(olive.press(page, "Go on"))
    # The old form itself is not acted on under the new session.
    assert "Go on where you were" in olive.press(form, "Preview", **GAME).text


def test_a_new_password_sent_twice_leaves_its_owner_signed_in(club):
    olive = club[2]
    form, cookies = olive.get("/desk/password"), dict(olive.cookies)
    for _ in range(2):  # a browser drops the first reply, and with it the new cookie
        for name, value in cookies.items():
            olive.cookies.set(name, value, domain="127.0.0.1")
        sent = {"token": re.search('name="token" value="(.*?)"', form.text)[1], "old": PASSWORD}
        assert olive.post("/desk/password", data=sent | {"password": PASSWORD, "again": PASSWORD}).url.path == "/desk"


def test_a_late_file_is_asked_for_again(club):
    _, site, olive = club
    token = olive.token()
    end_session(site, olive)
    page = olive.post("/desk/import", data={"token": token}, files={"games": ("june.csv", b"white,black")})
    assert "Choose again: june.csv" in text(sign_in(olive, page))


def test_a_page_is_returned_to_after_the_sign_in_but_not_another_site(club):
    _, site, olive = club
    end_session(site, olive)
    assert str(sign_in(olive, olive.get("/desk/games?player=%231")).url).endswith("/desk/games?player=%231")
    for address in ("//localhost/desk", "/desk\r\nx: y", "/rules"):
        assert olive.get("/signin", params={"next": address}, follow_redirects=False).headers["location"] == "/desk"


def test_nothing_is_kept_of_a_forged_form_a_large_one_or_a_password(club):
    stranger = Visitor(club[1])
    replies = [
        stranger.submit("/desk/enter", token="forged", **GAME),
        stranger.submit("/desk/import", text="x" * LARGEST_FORM),
        stranger.submit("/desk/password", old=PASSWORD, password=PASSWORD),
        stranger.get("/signin", params={"next": "/desk/undo/2", "unsent": "[[], []]"}),
    ]
    assert [each.status_code for each in replies] == [403, 403, 403, 200]
    assert not any('name="unsent"' in each.text for each in replies)
