"""Sign-in, forms from elsewhere, host names, limits and escaping."""

import gzip
import io
import re
import socket
import stat
import zipfile

import pytest
from sites import PASSWORD, Visitor, invited, make_book, officer, serving, text

from ratingbook.model.problems import Misused, Refused
from ratingbook.office import uploads
from ratingbook.web import attempts, desk, forms
from ratingbook.web.attempts import Attempts
from ratingbook.web.guards import Address
from ratingbook.web.server import Server

CLUB = "Ann,1500,40\nBob,1500,40\n1996-03-04,Monday,1,Ann,Bob,1-0"
OPEN_TO_ALL = ("/signin", "/setup/1", "/join/1")
FOR_REPORTERS = (
    "/desk/directors",
    "/desk/directors/export",
    "/desk",
    "/desk/report",
    "/desk/my-games",
    "/desk/password",
    "/signout",
)
ROUTES = [
    (method, path)
    for handler in desk.HANDLERS
    for method in handler.http_methods
    for path in (re.sub(r"\{.*?\}", "1", each) for each in handler.paths)
    if path not in OPEN_TO_ALL
]


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    book = make_book(tmp_path_factory.mktemp("club"), "elo", CLUB)
    with serving(book.path) as site:
        token = site.setup_token
        yield book, site, officer(site), token


def test_nothing_on_the_desk_works_without_signing_in(club):
    stranger = Visitor(club[1])
    assert len(ROUTES) > 30
    for method, path in ROUTES:
        if method == "GET":
            assert stranger.get(path).url.path == "/signin"
        else:
            assert stranger.submit(path, expect=2).status_code == 403


def test_a_reporter_reaches_only_their_own_pages(club):
    reporter = invited(club[1], club[2], "Rita", "reporter")
    for method, path in ROUTES:
        if path not in FOR_REPORTERS:
            assert (reporter.get(path) if method == "GET" else reporter.submit(path)).status_code == 403
    club[2].submit("/desk/accounts", do="remove", name="Rita", confirmed="yes")
    assert reporter.get("/desk/report").url.path == "/signin"


def test_every_form_needs_its_own_sessions_token_and_origin(club):
    book, site, olive, _ = club
    for token in ("", "é", Visitor(site).token()):
        for path in [path for method, path in ROUTES if method == "POST"] + ["/signin"]:
            assert olive.post(path, data={"token": token, "expect": 2}).status_code == 403
    sent = {"token": olive.token(), "expect": 2}
    assert olive.post("/desk/undo/2", data=sent, headers={"origin": "null"}).status_code == 403
    assert book.version == 2


def test_a_link_cannot_confirm_an_import(club):
    book, _, olive, _ = club
    review = olive.submit("/desk/import", text="date,white,black,result\n1996-04-01,Ann,Bob,1-0")
    assert "Check and confirm" in olive.get(review.url.path, params={"expect": 2, "token": olive.token()}).text
    assert book.version == 2


def test_one_time_links_work_once(club):
    _, site, olive, token = club
    fields = {"name": "Late", "password": PASSWORD, "again": PASSWORD}
    assert Visitor(site).submit(f"/setup/{token}", **fields).status_code == 404
    link = re.search(r"/join/[\w-]+", olive.submit("/desk/accounts", do="add", name="Jo", role="officer").text)[0]
    assert "10 to 200" in text(Visitor(site).submit(link, password="short", again="short"))
    assert [Visitor(site).submit(link, **fields).status_code for _ in range(2)] == [200, 404]


def test_passwords_are_argon2_in_a_private_file_and_not_in_a_backup(club):
    book, _, olive, _ = club
    accounts = book.path.with_name("club.ratingbook.accounts")
    assert stat.S_IMODE(accounts.stat().st_mode) == 0o600
    kept = accounts.read_bytes()
    assert b"$argon2id$" in kept and PASSWORD.encode() not in kept
    assert not any(session.encode() in kept for session in olive.cookies.values())
    backup = olive.get("/desk/backup").content
    assert backup.startswith(b"SQLite") and b"argon2" not in backup


def test_sessions_change_at_sign_in_and_end_at_sign_out_or_a_new_password(club):
    _, site, olive, _ = club
    first, second = invited(site, olive, "Sam", "officer"), Visitor(site)
    second.get("/signin")
    before = dict(second.cookies)
    assert second.submit("/signin", name=" sam", password=PASSWORD).url.path == "/desk"
    assert dict(second.cookies) != before
    second.submit("/desk/password", old=PASSWORD, password=PASSWORD * 2, again=PASSWORD * 2)
    assert [each.get("/desk").url.path for each in (first, second)] == ["/signin", "/desk"]
    second.submit("/signout")
    assert second.get("/desk").url.path == "/signin"


def test_sign_in_attempts_are_limited(club):
    _, site, olive, _ = club
    invited(site, olive, "Tess", "reporter")
    guesser = Visitor(site)
    codes = [guesser.submit("/signin", name="Tess", password=each).status_code for each in [*"abcde", PASSWORD]]
    assert codes == [401] * 5 + [429]


def test_limits_are_by_address_and_run_out(monkeypatch):
    tries = Attempts()
    assert [tries.allow(f"name {n}", "one") for n in range(21)] == [True] * 20 + [False]
    assert tries.allow("name 1", "two")
    monkeypatch.setattr(attempts, "MINUTES", 0)
    assert tries.allow("name 1", "one")


def test_one_ipv6_network_is_one_address():
    tries = Attempts()
    assert [tries.allow("olive", f"2001:db8:0:1::{n}") for n in range(6)] == [True] * 5 + [False]
    assert tries.allow("olive", "2001:db8:0:2::1")
    assert all(tries.allow("olive", f"::ffff:192.0.2.{n}") for n in range(6))


def test_behind_a_proxy_each_visitor_has_their_own_tries(club):
    invited(club[1], club[2], "Vic", "reporter")
    forgetful, other = Visitor(club[1]), Visitor(club[1])
    forgetful.headers["x-forwarded-for"], other.headers["x-forwarded-for"] = "192.0.2.1", "192.0.2.2"
    assert [forgetful.submit("/signin", name="Vic", password="x").status_code for _ in range(6)][-1] == 429
    assert other.submit("/signin", name="Vic", password=PASSWORD).url.path == "/desk/report"


def test_no_cache_may_reuse_a_public_answer_or_keep_a_private_one(club):
    for path in ("/", "/api/ratings", "/csv/lists/main.csv", "/names?q=a"):
        assert club[2].get(path).headers["cache-control"] == "no-cache"
    for path in ("/desk", "/desk/names", "/desk/backup", "/desk/players/1"):
        assert club[2].get(path).headers["cache-control"] == "no-store"


def test_a_monitor_may_ask_with_head(club):
    assert club[2].head("/alive").status_code == 200


def test_too_many_files_at_once_are_refused_in_plain_words(club):
    files = [("games", (f"{n}.pgn", b"x")) for n in range(forms.MOST_PARTS)]
    assert "over 1,000 files" in club[2].submit("/desk/import", files=files).text


def test_a_cancelled_upload_is_no_fault(club, caplog):
    with socket.create_connection(("127.0.0.1", club[1].address.port)) as connection:
        connection.sendall(
            b"POST /calculator/paste HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
            b"Content-Type: application/x-www-form-urlencoded\r\n\r\ntext="
        )
    assert club[2].get("/desk").status_code == 200 and "A page failed" not in caplog.text


@pytest.mark.parametrize(
    ("host", "public", "exposed"),
    [
        ("127.0.0.1", None, False),
        ("0.0.0.0", None, True),
        ("127.0.0.1", "http://ratings.example", True),
        ("0.0.0.0", "https://ratings.example", False),
    ],
)
def test_when_passwords_would_cross_the_network_unencrypted(host, public, exposed):
    assert Address(host, public=public).exposes_passwords == exposed


def test_other_host_names_are_refused_and_every_answer_has_the_policy(club):
    visitor = Visitor(club[1])
    for path in ("/", "/none", "/api/ratings", "/static/site.js", "/signin"):
        assert "default-src 'none'" in visitor.get(path).headers["content-security-policy"]
        assert visitor.get(path, headers={"host": "ratings.example"}).status_code == 400
    assert "set-cookie" not in Visitor(club[1]).get("/").headers


def test_behind_a_tls_proxy(club):
    with serving(club[0].path, "https://ratings.example", new_officer=True) as site:
        assert site.setup_link.startswith("https://ratings.example/setup/")
        page = Visitor(site).get("/signin", headers={"host": "ratings.example"})
        cookie = page.headers["set-cookie"].lower()
        assert cookie.startswith("__host-") and all(each in cookie for each in ("secure", "httponly", "samesite=lax"))
        assert "strict-transport-security" in page.headers
    with pytest.raises(Misused):
        Address(public="https://ratings.example/club")


def test_uploads_are_limited(club, monkeypatch):
    _, site, olive, _ = club
    reporter = invited(site, olive, "Uma", "reporter")
    assert (
        reporter.submit("/desk/report", files={"games": ("a.csv", b"x" * (forms.LARGEST_REPORT + 2**17))}).status_code
        == 413
    )
    assert Visitor(site).post("/calculator/paste", data={"text": "x" * forms.LARGEST_FORM}).status_code == 413
    monkeypatch.setattr(uploads, "LARGEST_UNPACKED", 2**20)
    assert (
        "unpacks to more" in olive.submit("/desk/import", files={"games": ("a.gz", gzip.compress(b"x" * 2**21))}).text
    )
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sheet.xml", b"x" * 2**21)
    assert "unpacks to more" in reporter.submit("/desk/report", files={"games": ("a.xlsx", packed.getvalue())}).text


def test_names_stay_text(tmp_path):
    name, event = "<i id=x>Eve</i> '{{7*7}}", "=1+1 <i id=x>"
    book = make_book(tmp_path, "uscf-classic", f"{name},1500,40\nBob,1500,40\n1996-03-04,{event},1,{name},Bob,1-0")
    book.configure(name="<i id=x>")
    book.edit("Bob", club="<i id=x>", title="<i id=x>")
    with serving(book.path) as site:
        olive = officer(site, "<i id=x>")
        paths = ["/", "/?q=<i id=x>", "/players/1", "/players/2", "/events", "/events/1", "/desk/log", "/desk/health"]
        paths += ["/desk/players/1", "/desk/players/2/working", "/desk/games/1", "/desk/events/1", "/desk/accounts"]
        for page in [*map(olive.get, paths), olive.get("/predict", params={"white": name, "black": "Bob"})]:
            assert page.status_code == 200 and "<i id" not in page.text and "&lt;i id=x&gt;" in page.text
        assert "'=1+1" in olive.get("/csv/events/1.csv").text


def test_serve_refuses_a_file_that_is_no_book_and_a_port_in_use(club, tmp_path, run):
    (path := tmp_path / "notes.ratingbook").write_text("my notes")
    outcome = run("serve", "--book", path, "--port", 0)
    assert outcome.code == 1 and path.read_text() == "my notes" and list(tmp_path.iterdir()) == [path]
    with pytest.raises(Refused, match="another port: port=N"):
        Server(club[0].path, club[1].address)
