"""The commands that start or write the web site."""

import gc
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ratingbook.cli.book_path import BookPath, book_path, find_book
from ratingbook.cli.options import option
from ratingbook.cli.output import tell, working
from ratingbook.model.wording import count, some

if TYPE_CHECKING:
    from ratingbook.web.server import Server

commands = typer.Typer()

Port = Annotated[int, typer.Option("--port", metavar="N", min=0, max=65535, help="0 takes any free port.")]
Open = Annotated[bool, typer.Option("--open/--no-open", help="From a terminal, open the site in a browser.")]


@commands.command()
def serve(
    book: BookPath = None,
    port: Port = 8000,
    host: Annotated[str, typer.Option("--host", metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    url: Annotated[
        str | None, option("--url", "URL", "The address that visitors use, such as https://ratings.example.org.")
    ] = None,
    new_officer: Annotated[
        bool, option("--new-officer", None, "Print a link that creates an officer, or resets one's password.")
    ] = False,
    browser: Open = False,
) -> None:
    """Start the web site: public ratings, and the officer's desk. With no book, it offers to create one."""
    _serve(find_book(book) or Path("club.ratingbook"), host, port, url, new_officer, browser)


@commands.command()
def demo(port: Port = 8000, browser: Open = True) -> None:
    """Open the site on an invented club with three seasons of history. Nothing is kept when it stops."""
    import signal
    from tempfile import TemporaryDirectory

    from ratingbook.office.demo import create_demo

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the folder is removed then too
    with TemporaryDirectory(prefix="ratingbook-demo-") as folder:
        with working("Inventing a club"):
            create_demo(path := Path(folder) / "demo.ratingbook")
        _serve(path, "127.0.0.1", port, None, False, browser)


@commands.command()
def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write; other files there are left alone.")],
    book: BookPath = None,
) -> None:
    """Write the public pages as static files, which work from any folder of any host."""
    path = book_path(book)
    from ratingbook.office.book import Book
    from ratingbook.views.public.public_book import PublicBook
    from ratingbook.web.static_site import write_site

    with working("Writing the site"):
        written = write_site(PublicBook(Book.open(path).snapshot()), folder)
    print(
        f"{folder / 'index.html'}: {count(written.files, 'file')}, of which {written.changed:,} new or changed; "
        f"{written.removed:,} removed."
    )
    if written.left:
        tell([f"No longer part of the site, but changed by somebody, so left in place: {some(written.left)}."])


def _serve(book: Path, host: str, port: int, url: str | None, new_officer: bool, browser: bool) -> None:
    from ratingbook.web.guards import Address
    from ratingbook.web.server import Server

    with working("Opening the book"):
        server = Server(book, Address(host, port, url), new_officer)
    address, link = server.site.address, server.site.setup_link
    lines = [f"The site is at {address.url}  (Ctrl+C stops it)"]
    if link:
        purpose = "create an officer, who can use the desk" if book.exists() else f"create the book {book}"
        lines += [f"To {purpose}, open this link. It works once:", f"  {link}"]
    print("\n".join(lines), flush=True)
    if address.exposes_passwords:
        tell(["Passwords will cross the network unencrypted. docs/hosting.md shows how to put TLS in front."])
    if browser and sys.stdout.isatty():
        import webbrowser
        from threading import Thread

        Thread(target=webbrowser.open, args=[address.url if book.exists() else link], daemon=True).start()
    run_until_stopped(server)


def run_until_stopped(server: "Server") -> None:
    gc.freeze()  # or collections, which stop every request, keep looking through all that was imported
    gc.set_threshold(20_000)  # a server lives long enough to need them
    with suppress(KeyboardInterrupt):
        server.run()
