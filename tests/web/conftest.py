from contextlib import ExitStack

import argon2
import chromium
import pytest
from playwright.sync_api import sync_playwright
from sites import make_book, officer, serving

from ratingbook.web import accounts


@pytest.fixture(autouse=True, scope="session")
def quick_passwords():
    """A real hash is slow on purpose, and most tests make an account."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(accounts, "_HASHER", argon2.PasswordHasher.from_parameters(argon2.profiles.CHEAPEST))
        yield


@pytest.fixture
def desk(tmp_path):
    with ExitStack() as stack:

        def open_desk(rules, block, **options):
            book = make_book(tmp_path, rules, block, **options)
            open_desk.site = stack.enter_context(serving(book.path))
            return book, officer(open_desk.site)

        yield open_desk


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = chromium.find(playwright)
        assert path, "Chromium is missing; `make browser` installs it"
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """Fails the test on any script error, breach of the content policy, or request to another host."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    page.on(
        "request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "file:", "data:")) or faults.append(sent.url)
    )
    yield page
    page.close()
    assert faults == []
