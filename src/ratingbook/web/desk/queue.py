"""The officer's side of the reporters' queue."""

from ratingbook.web.desk.routes import Call, desk_page, shows
from ratingbook.web.render import Page


@shows("/desk/queue")
def queue(call: Call) -> Page:
    return desk_page("queue", "Reports waiting", parcels=call.site.inbox.waiting())
