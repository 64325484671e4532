"""What every request passes through, whether or not its page exists: Host and Origin checks, and safe headers."""

import base64
import hashlib
import ipaddress
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from litestar.types import ASGIApp

from ratingbook.model.problems import Misused
from ratingbook.views.printout import STYLE

CONTENT_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'"
)
_NOT_FRAMED = (b"content-security-policy", f"{CONTENT_POLICY}; frame-ancestors 'none'".encode())
# A bare table has no script, link or form, so a site that frames it can trick nobody into anything.
_STYLE_HASH = base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()
_FRAMED = (
    b"content-security-policy",
    f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; form-action 'none'; base-uri 'none'".encode(),
)
_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Address:
    """Where the site listens, and the address at which people reach it if that is another."""

    host: str = "127.0.0.1"
    port: int = 8000
    public: str | None = None

    def __post_init__(self) -> None:
        if self.public and not re.fullmatch(rf"https?://{_HOST.pattern}/?", self.public.lower()):
            raise Misused(
                f"the site's address must have no path, such as https://ratings.example.org, not {self.public!r}"
            )

    @property
    def url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        own = f"http://{f'[{host}]' if ':' in host else host}:{self.port}"
        return (self.public or own).lower().rstrip("/")

    @property
    def secure(self) -> bool:
        return self.url.startswith("https:")

    @property
    def loopback(self) -> bool:
        return self.host in _LOOPBACK

    def shares_api_with(self, origin: str) -> bool:
        """Return whether a page from this origin may read the API.

        A site that only its own computer can reach has not been published, so pages from the internet may not.
        """
        found = re.fullmatch(rf"https?://{_HOST.pattern}", origin)
        return not self.loopback or bool(self.public) or bool(found and (found[1] or found[2]) in _LOOPBACK)

    @property
    def exposes_passwords(self) -> bool:
        return not self.secure and not (self.loopback and urlsplit(self.url).hostname in _LOOPBACK)

    def answers_to(self, header: str) -> bool:
        """Return whether a Host header names this site. Else another site could point its name here and read it."""
        if not (found := _HOST.fullmatch(header)):
            return False
        name = found[1] or found[2]
        if name in _LOOPBACK or name in (self.host.lower(), urlsplit(self.url).hostname):
            return True
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return False
        return not self.loopback


class Guarded:
    """Wraps the whole application, as Litestar's own middleware is not run for an address that has no route."""

    def __init__(self, app: ASGIApp, address: Address) -> None:
        self.app, self.address = app, address
        self.headers = _HEADERS + [(b"strict-transport-security", b"max-age=31536000")] * address.secure

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        path = scope.get("path", "")
        sharing = self._sharing(scope) if path.startswith("/api/") else []

        async def send_safely(message: Any) -> None:
            if message["type"] == "http.response.start":
                policy = _FRAMED if path.startswith("/frame/") and message["status"] == 200 else _NOT_FRAMED
                message["headers"] = headers = [*message["headers"], policy, *self.headers, *sharing]
                # A cache may keep an answer that says nothing, and with it a name that has since been hidden.
                if all(name != b"cache-control" for name, _ in headers):
                    headers.append((b"cache-control", b"no-cache"))
            await send(message)

        if scope["type"] == "http" and (refusal := self._refusal(scope)):
            plain = [(b"content-type", b"text/plain; charset=utf-8")]
            await send_safely({"type": "http.response.start", "status": refusal[0], "headers": plain})
            await send({"type": "http.response.body", "body": refusal[1].encode()})
        else:
            await self.app(scope, receive, send_safely)

    def _sharing(self, scope: Any) -> list[tuple[bytes, bytes]]:
        """Return the headers that let another site read the API. With `*`, a browser allows no cookies."""
        origin = dict(scope["headers"]).get(b"origin", b"").decode("latin-1").lower()
        allowed = [(b"access-control-allow-origin", b"*"), (b"access-control-expose-headers", b"x-total-count")]
        return [(b"vary", b"origin"), *allowed * self.address.shares_api_with(origin)]

    def _refusal(self, scope: Any) -> tuple[int, str] | None:
        headers = dict(scope["headers"])
        host = headers.get(b"host", b"").decode("latin-1").lower()
        if not self.address.answers_to(host):
            return (
                400,
                "This site does not answer to that name. Its officer can give the public address when starting it.",
            )
        if scope["method"] not in ("GET", "HEAD"):
            origin = headers.get(b"origin", b"").decode("latin-1").lower()
            if origin not in ("", f"http://{host}", f"https://{host}", self.address.url):
                return 403, "This form was sent from another site, so nothing was done."
        return None
