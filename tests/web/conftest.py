from contextlib import ExitStack

import pytest
from sites import make_book, officer, serving


@pytest.fixture
def desk(tmp_path):
    with ExitStack() as stack:

        def open_desk(rules, block, **options):
            book = make_book(tmp_path, rules, block, **options)
            open_desk.site = stack.enter_context(serving(book.path))
            return book, officer(open_desk.site)

        yield open_desk
