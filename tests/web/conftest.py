from contextlib import ExitStack

import argon2
import pytest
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
