"""The web application: its routes, and the pages that it gives when something is wrong."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import Any

from litestar import Litestar, Response, Router, get, route
from litestar.datastructures import CacheControlHeader, State
from litestar.exceptions import HTTPException
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.static_files import create_static_files_router

from ratingbook.model.problems import NoRulebook, Refused
from ratingbook.views import charts_svg
from ratingbook.views.public.public_book import Missing
from ratingbook.web import api, api_tables, desk, public, tools
from ratingbook.web.forms import LARGEST_FORM, MOST_PARTS, Visit
from ratingbook.web.guards import Guarded
from ratingbook.web.render import STATIC, page
from ratingbook.web.served import NoBook, Unreadable
from ratingbook.web.site import Site, html_response, site_of

_NOT_FOUND = (
    "There is no such page",
    "The address may be mistyped, or the player or event may have been merged or withdrawn.",
)


@route("/alive", http_method=["GET", "HEAD"], include_in_schema=False)
async def alive() -> str:
    return "ok"


@get("/static/charts.css", media_type="text/css", include_in_schema=False)
async def chart_style() -> str:
    return charts_svg.STYLE


def _trouble(request: Visit, error: Exception) -> Response[Any]:
    status, title, lines = _explained(error)
    if request.scope["path"].startswith("/api/"):
        status = 503 if isinstance(error, NoBook) else status
        return Response({"status_code": status, "detail": " ".join(lines)}, status_code=status)
    html = page("message", title, lines=lines).html(site_of(request).versions.club)
    return html_response(html, status, "no-store")


def _explained(error: Exception) -> tuple[int, str, list[str]]:
    status = error.status_code if isinstance(error, HTTPException) else 500
    if isinstance(error, Missing) or status == 404:
        return 404, _NOT_FOUND[0], [_NOT_FOUND[1]]
    if isinstance(error, NoBook):
        return (
            200,
            "There is no book here yet",
            ["To create one, open the link that was printed when the site started."],
        )
    if isinstance(cause := error.__cause__ or error, NoRulebook):
        # The other problems quote a package's errors, which are not for visitors.
        lines = [str(cause.problems[0]), "An officer can still make a backup, at /desk/backups."]
        return 503, "The ratings cannot be shown just now", lines
    if isinstance(error, Unreadable):
        return 503, "The ratings cannot be shown just now", ["The cause is printed where the site was started."]
    if isinstance(error, Refused):
        return 400, "That could not be done", [str(problem) for problem in error.problems]
    if status == 413:
        return 413, "That is too large to send", ["Nothing was done. The form says how much it takes."]
    if isinstance(error, HTTPException) and status < 500:
        return status, "That could not be done", [error.detail]
    logging.getLogger(__name__).error("A page failed", exc_info=error)
    return (
        500,
        "Something went wrong",
        ["This is a fault in ratingbook. The details are printed where the site was started."],
    )


async def _more_threads() -> None:
    """The usual six or so could all be waiting on an import, and then no other slow page would be served."""
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(40))


def create_app(site: Site) -> Guarded:
    assets = create_static_files_router("/static", [STATIC], cache_control=CacheControlHeader(max_age=3600))
    api_routes = Router("/api", route_handlers=[*api.HANDLERS, *api_tables.HANDLERS])
    app = Litestar(
        [alive, chart_style, assets, api_routes, *public.HANDLERS, *tools.HANDLERS, *desk.HANDLERS],
        state=State({"site": site}),
        exception_handlers={Exception: _trouble, HTTPException: _trouble},
        request_max_body_size=LARGEST_FORM,
        multipart_form_part_limit=MOST_PARTS,
        logging_config=None,
        on_startup=[_more_threads],
        openapi_config=OpenAPIConfig(
            "ratingbook",
            version("ratingbook"),
            description="Read-only chess ratings.",
            path="/api",
            render_plugins=[JsonRenderPlugin()],
        ),
    )
    return Guarded(app, site.address)
