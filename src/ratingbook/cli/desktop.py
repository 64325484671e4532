"""The site as the double-click launchers run it, for an officer who has no command line."""

import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread

from ratingbook.cli.web import run_until_stopped
from ratingbook.model.problems import Refused
from ratingbook.web.guards import Address
from ratingbook.web.server import CannotListen, Server

# The same port each time keeps bookmarks and sign-ins working. Port 0 is any that is free.
_USUAL_PORT = 8064


def main(book: Path, address_file: Path) -> None:
    """Serve the book and open the desk. A second double click opens the address that is left in `address_file`."""
    try:
        server = _server(book)
    except Refused as refusal:
        sys.exit(
            f"{refusal}\n\nIf the book is damaged, move {book.name} out of {book.parent}, and start ratingbook again. "
            "Create a book when asked, and then restore an automatic backup from the desk's Backups page."
        )
    site = server.site
    desk, is_set_up = f"{site.address.url}/desk", book.exists() and site.accounts.has_officer()
    address = desk if is_set_up else f"{site.setup_link}?once_used=desk"
    address_file.write_text(address, "utf-8")
    print(f"The desk is at {desk}\nKeep this window open while you work. Close it to stop.\nThe book is {book}")
    print(f"\n{'If you have lost your password' if is_set_up else 'To begin'}, open {site.setup_link}", flush=True)
    Thread(target=webbrowser.open, args=[address], daemon=True).start()
    run_until_stopped(server)


def _server(book: Path) -> Server:
    with suppress(CannotListen):
        return Server(book, Address(port=_USUAL_PORT), new_officer=True)
    return Server(book, Address(port=0), new_officer=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
