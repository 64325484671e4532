"""Every desk address is made here, so that none can miss the checks of sign-in, role and form token."""

import hashlib
import hmac
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlencode

from litestar import Response, route
from litestar.concurrency import sync_to_thread
from litestar.exceptions import PermissionDeniedException
from litestar.handlers import HTTPRouteHandler

from ratingbook.office.book import Book
from ratingbook.web.accounts import OFFICER, SESSION_DAYS, Account
from ratingbook.web.forms import LARGEST_FORM, Visit, WebForm
from ratingbook.web.render import Page, page
from ratingbook.web.site import Site, html_response, site_of

HANDLERS: list[HTTPRouteHandler] = []
ANYONE, SIGNED_IN = "anyone", "signed in"


@dataclass
class Call:
    """One request to the desk. Setting `session` changes the browser's cookie."""

    site: Site
    session: str
    account: Account | None
    form: WebForm
    path: str
    client: str
    posted: bool

    @cached_property
    def book(self) -> Book:
        return Book.open(self.site.book)

    @property
    def who(self) -> str:
        return self.account.name if self.account else ""

    @property
    def token(self) -> str:
        """What a form must carry. Another site can make a browser send the cookie, but cannot read it to get this."""
        return hmac.new(self.session.encode(), b"form", hashlib.sha256).hexdigest()


Answer = Page | Response[Any]
View = TypeVar("View", bound=Callable[..., Answer])


def desk_page(template: str, title: str, **values: Any) -> Page:
    return page(f"desk/{template}", title, "desk", **values)


def redirect(path: str, **query: object) -> Response[Any]:
    return Response(b"", status_code=303, headers={"location": f"{path}?{urlencode(query)}" if query else path})


def shows(*paths: str, to: str = OFFICER) -> Callable[[View], View]:
    """Register a view for GET. It runs on a thread, with the Call and the parts of the path."""
    return _registrar("GET", paths, to, LARGEST_FORM)


def takes(*paths: str, sender: str = OFFICER, largest: int = LARGEST_FORM) -> Callable[[View], View]:
    """Register a view for POST, with a body of at most `largest` bytes."""
    return _registrar("POST", paths, sender, largest)


def _registrar(method: Any, paths: tuple[str, ...], allowed: str, largest: int) -> Callable[[View], View]:
    def register(view: View) -> View:
        @route(
            list(paths),
            http_method=method,
            include_in_schema=False,
            request_max_body_size=largest,
            name=f"{method} {paths[0]}",
        )
        async def handler(request: Visit) -> Response[Any]:
            site = site_of(request)
            # Browsers share cookies between the ports of one machine.
            cookie = "__Host-ratingbook" if site.address.secure else f"ratingbook-{site.address.port}"
            sent = request.cookies.get(cookie, "")
            account = await sync_to_thread(site.accounts.signed_in, sent) if sent else None
            # Nothing of the body is read before this.
            if allowed != ANYONE and account is None:
                if method == "GET":
                    return redirect("/signin")
                raise PermissionDeniedException(
                    "You are not signed in, so nothing was done. Sign in at the desk and try again."
                )
            if allowed == OFFICER and account and account.role != OFFICER:
                raise PermissionDeniedException("Only an officer can do that.")
            form = WebForm.of_query(request) if method == "GET" else await WebForm.of_body(request)
            client = request.client.host if request.client else ""
            call = Call(
                site, sent or secrets.token_urlsafe(), account, form, request.scope["path"], client, method == "POST"
            )
            if method == "POST" and not hmac.compare_digest(form["token"].encode(), call.token.encode()):
                raise PermissionDeniedException(
                    "This form is out of date, so nothing was done. Reload its page and try again."
                )
            response = await sync_to_thread(_answer, view, call, request.path_params)
            if call.session != sent:
                response.set_cookie(
                    cookie,
                    call.session,
                    max_age=SESSION_DAYS * 86400,
                    httponly=True,
                    secure=site.address.secure,
                    samesite="lax",
                )
            return response

        HANDLERS.append(handler)
        return view

    return register


def _answer(view: Callable[..., Answer], call: Call, parts: dict[str, Any]) -> Response[Any]:
    made = view(call, **parts)
    if not isinstance(made, Page):
        made.headers["cache-control"] = "no-store"
        return made
    made.values.update(account=call.account, token=call.token, here=call.path)
    made.values.setdefault("form", call.form)
    status = made.values.get("status") or (400 if made.values.get("problems") else 200)
    return html_response(made.html(call.site.versions.club), status, "no-store")
