"""Signing in, and the accounts of officers and reporters."""

import hmac
from contextlib import suppress
from typing import Any

from litestar import Response

from ratingbook.model.problems import NoRulebook, Refused
from ratingbook.model.wording import quoted
from ratingbook.office.book import Book
from ratingbook.views.rules import rulebook_classes
from ratingbook.web import attempts
from ratingbook.web.accounts import LINK_DAYS, checked_name, hashed, name_key
from ratingbook.web.claims import tied_player
from ratingbook.web.desk.routes import ANYONE, SIGNED_IN, Answer, Call, desk_page, redirect, shows, takes
from ratingbook.web.desk.typed_names import known_player, offered_name
from ratingbook.web.render import Page, page

_SPENT = "This link has been used, or has run out."


def _enter(call: Call, name: str) -> Response[Any]:
    call.site.accounts.close_session(call.session)
    call.session = call.site.accounts.open_session(name)
    return redirect("/desk")


def _check_password(call: Call, name: str, password: str) -> Page | None:
    """Return None if the password is right, and otherwise the sign-in page with the reason."""
    if not call.site.attempts.allow(name_key(name), call.client):
        problem = f"there have been too many tries; wait {attempts.MINUTES} minutes"
        return desk_page("signin", "Sign in", problems=[problem], status=429)
    if not call.site.accounts.verify(name, password):
        return desk_page("signin", "Sign in", problems=["the name or the password is wrong"], status=401)
    call.site.attempts.succeeded(name_key(name), call.client)
    return None


def _new_password(call: Call) -> str:
    if call.form.raw("password") != call.form.raw("again"):
        raise Refused("the two passwords differ")
    return call.form.raw("password")


@shows("/signin", to=ANYONE)
def sign_in_form(call: Call) -> Answer:
    if call.account:
        return redirect("/desk")
    return desk_page("signin", "Sign in", nobody=not call.site.accounts.has_officer())


@takes("/signin", sender=ANYONE)
def sign_in(call: Call) -> Answer:
    return _check_password(call, call.form["name"], call.form.raw("password")) or _enter(call, call.form["name"])


@takes("/signout", sender=SIGNED_IN)
def sign_out(call: Call) -> Answer:
    call.site.accounts.close_session(call.session)
    return redirect("/")


def _spent(*advice: str) -> Page:
    return page("message", "This link no longer works", lines=[_SPENT, *advice], status=404)


@shows("/setup/{secret:str}", to=ANYONE)
def setup_link(call: Call, secret: str) -> Answer:
    """A launcher opens the same link at every double click, so it asks for the desk once the link has been used."""
    return redirect("/desk") if call.form["once_used"] and not call.site.setup_token else setup_form(call, secret)


def setup_form(call: Call, secret: str) -> Page:
    if not call.site.setup_token or not hmac.compare_digest(secret.encode(), call.site.setup_token.encode()):
        return _spent("Sign in at the desk, or start the site again and ask it for a new officer's link.")
    rulebooks = None if call.site.book.exists() else rulebook_classes()
    return desk_page("setup", "Start a rating book" if rulebooks else "Create an officer", rulebooks=rulebooks)


@takes("/setup/{secret:str}", sender=ANYONE)
def set_up(call: Call, secret: str) -> Answer:
    site, form = call.site, call.form
    with site.setting_up:
        if (again := setup_form(call, secret)).values.get("status"):
            return again
        try:
            name, password_hash = checked_name(form["name"]), hashed(_new_password(call))
            if not site.book.exists():
                Book.create(
                    site.book,
                    form["rules"],
                    start=form.number("start", "the starting rating"),
                    name=form["club"],
                    who=name,
                )
        except Refused as refusal:
            again.values["problems"] = refusal.problems
            return again
        site.accounts.put_officer(name, password_hash)
        site.setup_token = None
    with suppress(NoRulebook):  # the officer may have come to make a backup
        site.versions.latest()  # every page takes the club's name from it
    return _enter(call, name)


@shows("/join/{secret:str}", to=ANYONE)
def join_form(call: Call, secret: str) -> Page:
    invited = call.site.accounts.invited(secret)
    return (
        desk_page("join", "Choose a password", invited=invited) if invited else _spent("Ask an officer for a new one.")
    )


@takes("/join/{secret:str}", sender=ANYONE)
def join(call: Call, secret: str) -> Answer:
    if (again := join_form(call, secret)).values.get("status"):
        return again
    try:
        call.site.accounts.accept(secret, _new_password(call))
    except Refused as refusal:
        again.values["problems"] = refusal.problems
        return again
    return _enter(call, again.values["invited"].name)


@shows("/desk/password", to=SIGNED_IN)
def password_form(call: Call) -> Page:
    return desk_page("password", "Change your password")


@takes("/desk/password", sender=SIGNED_IN)
def change_password(call: Call) -> Answer:
    if refused := _check_password(call, call.who, call.form.raw("old")):
        return refused._replace(template="desk/password.html")
    try:
        call.site.accounts.set_password(call.who, _new_password(call))
    except Refused as refusal:
        return desk_page("password", "Change your password", problems=refusal.problems)
    return _enter(call, call.who)


@shows("/desk/accounts")
def accounts_page(call: Call, **values: Any) -> Page:
    accounts = call.site.accounts.everyone()
    tied = {each.name: tied_player(call.book, each) for each in accounts}
    players = {name: offered_name(call.book, player) for name, player in tied.items() if player}
    return desk_page("accounts", "Accounts", accounts=accounts, players=players, days=LINK_DAYS, **values)


@takes("/desk/accounts")
def change_accounts(call: Call) -> Answer:
    accounts, name = call.site.accounts, call.form["name"]
    try:
        if call.form["do"] == "remove":
            return _remove(call, name)
        if call.form["do"] == "tie":
            _tie(call, name, _player_to_tie(call, name))
            return redirect("/desk/accounts", tied="yes")
        if call.form["do"] == "add":
            player = _player_to_tie(call, name)
            accounts.add(name, call.form["role"])
            _tie(call, name, player)
        return accounts_page(call, link=f"{call.site.address.url}/join/{accounts.new_link(name)}", owner=name)
    except Refused as refusal:
        return accounts_page(call, problems=refusal.problems)


def _player_to_tie(call: Call, name: str) -> int | None:
    if not call.form["player"]:
        return None
    player = known_player(call.book, call.form["player"])
    for other in call.site.accounts.everyone():
        if name_key(other.name) != name_key(name) and tied_player(call.book, other) == player:
            raise Refused(f"the account {quoted(other.name)} is tied to that player already; untie it first")
    return player


def _tie(call: Call, name: str, player: int | None) -> None:
    if not (account := call.site.accounts.called(name)):
        raise Refused(f"there is no account called {quoted(name)}")
    call.site.claims.tie(call.book, account, player)


def _remove(call: Call, name: str) -> Answer:
    if (leaving := call.site.accounts.called(name)) and not call.form["confirmed"]:
        waiting = set(call.site.reports.waiting()) & set(call.site.reports.numbers(name))
        title = f"Remove {leaving.name}?"
        return desk_page("remove_account", title, leaving=leaving, waiting=len(waiting), is_preview=True)
    call.site.accounts.remove(name)
    return redirect("/desk/accounts", removed="yes")
