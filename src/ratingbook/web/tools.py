"""The public pages that work something out for the visitor. They take turns, so they cannot crowd out the rest."""

from collections.abc import Callable
from typing import Any

from litestar import Response, get, route
from litestar.concurrency import sync_to_thread
from litestar.params import FromQuery

from ratingbook.views.public.player_lookup import offered_names
from ratingbook.web.forms import Visit, WebForm
from ratingbook.web.pages.calculator import calculator_page
from ratingbook.web.pages.prediction import prediction_page
from ratingbook.web.render import Page
from ratingbook.web.site import html_response, site_of
from ratingbook.web.turns import turn


async def _in_turn(request: Visit, make: Callable[[], Page]) -> Response[Any]:
    async with turn(request, "calculations"):
        made, club = await sync_to_thread(make), site_of(request).versions.club
        return html_response(await sync_to_thread(made.html, club), 400 if made.values.get("problems") else 200)


@route(["/calculator", "/calculator/paste"], http_method=["GET", "POST"], include_in_schema=False)
async def calculator(request: Visit) -> Response[Any]:
    form = await WebForm.of_body(request) if request.method == "POST" else WebForm.of_query(request)
    book = (await site_of(request).versions.current()).book
    return await _in_turn(request, lambda: calculator_page(book, form, request.scope["path"].endswith("paste")))


@get("/predict", include_in_schema=False)
async def predict(request: Visit) -> Response[Any]:
    served = await site_of(request).versions.current()
    return await _in_turn(request, lambda: prediction_page(served.analyses, WebForm.of_query(request)))


@get("/names", include_in_schema=False)
async def names(request: Visit, q: FromQuery[str] = "") -> list[str]:
    return await sync_to_thread(offered_names, (await site_of(request).versions.current()).book, q)


HANDLERS = [calculator, predict, names]
