"""The chances in one game, and the points at stake."""

from ratingbook.model.problems import Refused
from ratingbook.views.public.player_lookup import rated_player
from ratingbook.views.public.privacy import public_form
from ratingbook.web.background import BackgroundAnalyses
from ratingbook.web.forms import WebForm
from ratingbook.web.render import Page, page

_PATIENCE = 5


def prediction_page(analyses: BackgroundAnalyses, form: WebForm) -> Page:
    blank = page("predict", "Predict a game", "predict", form=form, rulebook=analyses.book.rulebook)
    if not (form["white"] and form["black"]):
        return blank
    try:
        white, black = (rated_player(analyses.book, form[side]) for side in ("white", "black"))
        analyses.bands().result(_PATIENCE)
        blank.values["prediction"] = public_form(analyses.analysis.predict(white, black), analyses.book.rounded)
    except Refused as refusal:
        blank.values["problems"] = refusal.problems
    except TimeoutError:
        blank.values["problems"] = ["the players' strengths are still being worked out; try again in a minute"]
    return blank
