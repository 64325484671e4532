"""The officer's side of players' claims: games that are confirmed by both, disputed, or reported by one player."""

from dataclasses import replace
from functools import partial
from typing import Any

from ratingbook.model.results import WRITTEN
from ratingbook.office.results import enter_results
from ratingbook.views.changes import Change
from ratingbook.web.claims import CONFIRMED, DISPUTED, Claim, ClaimedGame
from ratingbook.web.desk.changes import decide
from ratingbook.web.desk.queue import queue
from ratingbook.web.desk.routes import Answer, Call, redirect, takes

_CHANGED = (
    "a report has been changed, taken back or decided since you opened the queue, so nothing was done; look again"
)


@takes("/desk/queue")
def decide_claims(call: Call) -> Answer:
    form, games = call.form, call.site.claims.waiting(call.book)
    # A form names a game by all the claims that it showed, so that none is overruled unseen.
    by_claims = {each.claim_ids: each for each in games}
    if one := form["approve"] or form["decline"]:
        number, _, shown = one.partition(":")
        game = by_claims.get(shown)
        chosen = [(game, each) for each in game.claims if str(each.id) == number] if game else []
        if not chosen:
            return queue(call, problems=[_CHANGED])
        if form["decline"]:
            call.site.claims.decline([chosen[0][1].id], form["reply"])
            return redirect("/desk/queue", declined="yes")
        return _approve(call, chosen)
    if not (ticked := dict.fromkeys(form.all("game"))):
        return queue(call, problems=["tick at least one game"])
    if any(each not in by_claims or by_claims[each].status != CONFIRMED for each in ticked):
        return queue(call, problems=[_CHANGED])
    return _approve(call, [(by_claims[each], by_claims[each].earliest) for each in ticked])


def _approve(call: Call, chosen: list[tuple[ClaimedGame, Claim]]) -> Answer:
    people, typed = call.book.snapshot().people, []
    for _, claim in chosen:
        white, black = (claim.player, claim.opponent)[:: 1 if claim.has_white else -1]
        typed.append((people.name(white), people.name(black), WRITTEN[claim.result]))

    def act(**how: Any) -> Change:
        change = enter_results(call.book, [claim.game_result for _, claim in chosen], **how)
        notes = [
            f"Game {game.id} is disputed: this takes {claim.sender}'s word."
            for game, claim in chosen
            if game.status == DISPUTED
        ]
        return replace(change, notes=[*notes, *change.notes])

    return decide(call, act, partial(queue, call), then="/desk/queue", typed=typed)
