"""What one running site holds."""

import secrets
import threading
from pathlib import Path
from urllib.parse import quote

from litestar import Response

from ratingbook.web.accounts import Accounts
from ratingbook.web.attempts import Attempts
from ratingbook.web.backup_folder import BackupFolder
from ratingbook.web.claims import Claims
from ratingbook.web.forms import Visit
from ratingbook.web.guards import Address
from ratingbook.web.inbox import Inbox
from ratingbook.web.reports import Reports
from ratingbook.web.sent_forms import SentForms
from ratingbook.web.served import ServedVersions
from ratingbook.web.site_file import SiteFile


class Site:
    def __init__(self, book: Path, address: Address, new_officer: bool = False) -> None:
        self.book, self.address = book, address
        self.reports, self.backups = Reports(SiteFile(book)), BackupFolder(book)
        self.accounts, self.inbox = Accounts(SiteFile(book)), Inbox(SiteFile(book))
        self.attempts, self.versions = Attempts(), ServedVersions(book)
        self.claims, self.sent_forms = Claims(SiteFile(book)), SentForms()
        wanted = new_officer or not book.exists() or not self.accounts.has_officer()
        self.setup_token = secrets.token_urlsafe() if wanted else None
        """Held only in memory, and printed only where the site was started."""
        self.setting_up = threading.Lock()

    @property
    def setup_link(self) -> str | None:
        return self.setup_token and f"{self.address.url}/setup/{self.setup_token}"


def site_of(request: Visit) -> Site:
    site: Site = request.app.state["site"]
    return site


def html_response(html: str | bytes, status: int = 200, cache: str = "no-cache") -> Response[str | bytes]:
    return Response(html, status_code=status, media_type="text/html", headers={"cache-control": cache})


def download_headers(name: str) -> dict[str, str]:
    """Return the headers that make a browser save a file."""
    return {"content-disposition": f'attachment; filename="{quote(name)}"'}
