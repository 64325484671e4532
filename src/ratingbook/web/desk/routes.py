"""Every desk address is made here, so that none can miss the checks of sign-in, role and form token.

Every form also gets two promises here: sent twice, it is applied once; sent after its session ended, it is not lost.
"""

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
from ratingbook.web.accounts import OFFICER, Account
from ratingbook.web.desk import unsent
from ratingbook.web.desk.form_tokens import is_token_of, new_token
from ratingbook.web.forms import LARGEST_FORM, Visit, WebForm
from ratingbook.web.render import Page, page
from ratingbook.web.sent_forms import Reply
from ratingbook.web.site import Site, html_response, site_of

HANDLERS: list[HTTPRouteHandler] = []
ANYONE, SIGNED_IN = "anyone", "signed in"
# The cookie outlives its session, so that a form which is sent too late can still be told from a forged one.
_COOKIE_DAYS = 365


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
        return new_token(self.session)


Answer = Page | Response[Any]
View = TypeVar("View", bound=Callable[..., Answer])


def desk_page(template: str, title: str, **values: Any) -> Page:
    return page(f"desk/{template}", title, "desk", **values)


def redirect(path: str, **query: object) -> Response[Any]:
    location = f"{path}{'&' if '?' in path else '?'}{urlencode(query)}" if query else path
    return Response(b"", status_code=303, headers={"location": location})


def shows(*paths: str, to: str = OFFICER, offered_on: str = "") -> Callable[[View], View]:
    """Register a view for GET. It runs on a thread, with the Call and the parts of the path.

    For a download, a sign-in leads to the page that it is `offered_on`. A file would leave the sign-in page open.
    """
    return _registrar("GET", paths, to, LARGEST_FORM, offered_on)


def takes(*paths: str, sender: str = OFFICER, largest: int = LARGEST_FORM) -> Callable[[View], View]:
    """Register a view for POST, with a body of at most `largest` bytes."""
    return _registrar("POST", paths, sender, largest)


def _registrar(
    method: Any, paths: tuple[str, ...], allowed: str, largest: int, offered_on: str = ""
) -> Callable[[View], View]:
    def register(view: View) -> View:
        @route(
            list(paths),
            http_method=method,
            include_in_schema=False,
            request_max_body_size=largest,
            name=f"{method} {paths[0]}",
        )
        async def handler(request: Visit) -> Response[Any]:
            return await _handle(request, view, allowed, offered_on)

        HANDLERS.append(handler)
        return view

    return register


async def _handle(request: Visit, view: Callable[..., Answer], allowed: str, offered_on: str) -> Response[Any]:
    site, posted = site_of(request), request.method == "POST"
    # Browsers share cookies between the ports of one machine.
    cookie = "__Host-ratingbook" if site.address.secure else f"ratingbook-{site.address.port}"
    sent, earlier = request.cookies.get(cookie, ""), request.cookies.get(f"{cookie}-earlier", "")
    account = await sync_to_thread(site.accounts.signed_in, sent) if sent else None
    if allowed == OFFICER and account and account.role != OFFICER:
        raise PermissionDeniedException("Only an officer can do that.")
    must_sign_in = allowed != ANYONE and account is None
    if not posted:
        form = WebForm.of_query(request)
    elif must_sign_in and not (sent and _is_small(request)):
        form = WebForm()  # no more is read from a stranger than the sign-in page itself would take
    else:
        form = await WebForm.of_body(request)
    client = request.client.host if request.client else ""
    call = Call(site, sent or secrets.token_urlsafe(), account, form, request.scope["path"], client, posted)
    its_session = next((each for each in (sent, earlier) if posted and is_token_of(each, form["token"])), None)

    if must_sign_in and not posted:
        response = redirect(
            "/signin", next=(offered_on or call.path) + f"?{urlencode(form.fields)}" * bool(form.fields)
        )
    elif its_session and (must_sign_in or its_session != sent):
        response = await sync_to_thread(_answer_too_late, call, its_session, allowed)
    elif must_sign_in:
        response = await sync_to_thread(_response, call, _sign_in_first(call))
    elif not posted:
        response = await sync_to_thread(lambda: _response(call, _answer(call, view, request.path_params)))
    elif its_session:
        response = await sync_to_thread(_answer_once, call, view, request.path_params)
    else:
        raise PermissionDeniedException("This form is out of date, so nothing was done. Reload its page and try again.")

    response.headers["cache-control"] = "no-store"
    if call.session != sent:
        for name, value in ((cookie, call.session), (f"{cookie}-earlier", sent)):
            if value:
                response.set_cookie(
                    name, value, max_age=_COOKIE_DAYS * 86400, httponly=True, secure=site.address.secure, samesite="lax"
                )
    return response


def _is_small(request: Visit) -> bool:
    return 0 < (request.content_length or 0) <= LARGEST_FORM


def _sign_in_first(call: Call, kept: str = "") -> Page:
    form = WebForm([("next", call.path)] if kept else [])
    return desk_page("signin", "Sign in", form=form, unsent=kept, was_refused=True, status=403)


def _answer_too_late(call: Call, its_session: str, allowed: str) -> Response[Any]:
    """A form whose session has ended is never acted on. It is offered again after a sign-in, with a new token."""
    if reply := call.site.sent_forms.reply_to(call.form.digest(its_session, call.path)):
        call.session = reply.session if its_session == call.session else call.session
        return _repeated(reply)
    is_kept = unsent.is_desk_address(call.path) and "password" not in call.form
    if allowed == ANYONE or (call.account and not is_kept):
        return redirect(call.path if call.path != "/signout" else "/desk")
    if call.account:
        return _response(call, _resume(call.path, unsent.Unsent.of(call.form)))
    return _response(call, _sign_in_first(call, unsent.packed(call.form) if is_kept else ""))


def _resume(address: str, form: unsent.Unsent) -> Page:
    return desk_page("resume", "Go on where you were", address=address, unsent=form)


def _after_sign_in(call: Call) -> Answer | None:
    """Return what leads back to where the visitor was, if the sign-in form says."""
    if call.path != "/signin" or not unsent.is_desk_address(address := call.form["next"]):
        return None
    if call.posted and call.form["unsent"]:
        return _resume(address, unsent.unpacked(call.form["unsent"]))
    return redirect(address)


def _answer(call: Call, view: Callable[..., Answer], parts: dict[str, Any]) -> Answer:
    session = call.session
    made = view(call, **parts)
    if call.session != session:
        call.account = call.site.accounts.signed_in(call.session)
    if not isinstance(made, Page):
        return _after_sign_in(call) or made
    if call.posted and call.path == "/signin":
        made.values["unsent"] = call.form["unsent"]  # a wrong password loses nothing
    return made


def _answer_once(call: Call, view: Callable[..., Answer], parts: dict[str, Any]) -> Response[Any]:
    """Answer a form. If the very same one has changed something already, give that reply again."""
    fresh: list[Response[Any]] = []

    def act() -> Reply | None:
        made = _answer(call, view, parts)
        fresh.append(response := _response(call, made))
        if not isinstance(made, Page):
            return Reply(call.session, response.headers["location"]) if "location" in response.headers else None
        is_final = response.status_code == 200 and not made.values.get("is_preview")
        return Reply(call.session, html=response.content) if is_final else None

    reply = call.site.sent_forms.once(call.form.digest(call.session, call.path), act)
    if fresh or reply is None:
        return fresh[0]
    call.session = reply.session
    return _repeated(reply)


def _repeated(reply: Reply) -> Response[Any]:
    return redirect(reply.location) if reply.location else html_response(reply.html)


def _response(call: Call, made: Answer) -> Response[Any]:
    if not isinstance(made, Page):
        return made
    made.values.update(account=call.account, token=call.token, here=call.path, posted=call.posted)
    made.values.setdefault("form", call.form)
    status = made.values.get("status") or (400 if made.values.get("problems") else 200)
    return html_response(made.html(call.site.versions.club), status)
