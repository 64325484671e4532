"""Which team a name on a card means. Names compare as titles do, and a near miss is asked about."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from rapidfuzz.distance import OSA

from ratingbook.intake.cards import CardRow
from ratingbook.intake.proposal import Proposal
from ratingbook.model.leagues import NO_TEAM, team_keys
from ratingbook.model.problems import MOST_LISTED, Choice, Misused, Place, Problem, Refused
from ratingbook.model.vocabulary import word_key
from ratingbook.model.wording import quoted, some

NEW = "new"
MOST_TEAMS = 1000  # in one league; each new name is compared with all the others
_FILLERS = {"the", "cc", "chess", "club", "team"}
_NUMBERS = {
    **{letter: str(number) for number, letter in enumerate("abcdefgh", 1)},
    **{figure: str(number) for number, figure in enumerate(("i", "ii", "iii", "iv", "v", "vi", "vii", "viii"), 1)},
}
_SHORTEST_WITH_A_TYPO = 5  # letters


@lru_cache(maxsize=4096)
def _club_and_number(key: str) -> tuple[str, str]:
    """Part a team's name into its club and its number. `Northport A`, `Northport 1` and `Northport CC` are alike."""
    parts = [word_key(word) or word for word in re.findall(r"\d+|[^\d ]+", key) if word not in _FILLERS]
    is_numbered = len(parts) > 1 and (parts[-1].isdigit() or len(parts[-1]) == 1 or parts[-1] in _NUMBERS)
    return ("".join(parts[:-1]), _NUMBERS.get(parts[-1], parts[-1])) if is_numbered else ("".join(parts), "1")


def _is_near(key: str, other: str) -> bool:
    (club, number), (other_club, other_number) = _club_and_number(key), _club_and_number(other)
    typos = int(min(len(club), len(other_club)) >= _SHORTEST_WITH_A_TYPO and not re.search(r"\d", club))
    is_alike = number == other_number and OSA.distance(club, other_club, score_cutoff=typos) <= typos
    return is_alike or key.replace(" ", "") == other.replace(" ", "")


def settle_names(
    proposal: Proposal, cards: Sequence[CardRow], known: Iterable[str], spellings: Mapping[str, str]
) -> dict[str, str]:
    """Give the teams on one league's cards the names that the league has for them.

    `spellings` are the officer's earlier answers, as a team's name for each key. Returns the new answers.
    """
    written = list(dict.fromkeys([*known, *(team for card in cards for team in (card.home, card.away))]))
    key_of = dict(zip(written, team_keys(written), strict=True))
    if len(set(key_of.values())) > MOST_TEAMS:
        raise Refused(Problem(f"a league has at most {MOST_TEAMS:,} teams; name each division", cards[0].place))
    teams = {key_of[name]: name for name in known} | {"": NO_TEAM}
    opponents = defaultdict[str, set[str]](set)
    for card in cards:
        opponents[key_of[card.home]].add(key_of[card.away])
        opponents[key_of[card.away]].add(key_of[card.home])
    listed = {key_of[team] for card in cards if card.in_crosstable for team in (card.home, card.away)}
    answered: dict[str, str] = {}

    def settled(name: str, card: CardRow) -> str:
        key = key_of[name]
        if key not in teams and key not in spellings and key not in answered:
            # Two teams that meet, or that one crosstable lists, are not one.
            apart = opponents[key] | (listed if key in listed else set())
            near = [teams[other] for other in teams if other and other not in apart and _is_near(key, other)]
            if near and (meant := _answer(proposal, name, key, near, card.place)):
                answered[key] = meant
            else:
                teams[key] = name
        return teams[key] if key in teams else answered.get(key) or spellings[key]

    for card in cards:
        card.home, card.away = settled(card.home, card), settled(card.away, card)
    return answered


def team_meant(proposal: Proposal, name: str, known: Sequence[str], opponent: str) -> str:
    """Return the league's name for a team that the officer has typed. A near miss is asked about."""
    teams, (key, opponent_key) = dict(zip(team_keys(known), known, strict=True)), team_keys([name, opponent])
    if key in teams:
        return teams[key]
    near = [team for other, team in teams.items() if other != opponent_key and _is_near(key, other)]
    return (_answer(proposal, name, key, near, Place()) if near else None) or name


def _answer(proposal: Proposal, name: str, key: str, near: list[str], place: Place) -> str | None:
    """Return the known team that the officer has chosen, or None for a new one. Without an answer, ask."""
    subject = f"team {key}"
    answer = proposal.reading.answers.get(subject)
    if answer is None:
        labels = {**{team: f"It is {quoted(team)}" for team in near}, NEW: "It is another team"}
        choices = tuple(Choice(label, {"answers": {subject: value}}, value) for value, label in labels.items())
        message = f"the team {quoted(name)} is new to this league, and is close to {some(list(map(quoted, near)))}"
        if len(proposal.findings.problems) < MOST_LISTED:
            proposal.findings.problems.append(Problem(message, place, "similar-team", choices, subject))
        return None
    if answer == NEW:
        return None
    if meant := dict(zip(team_keys(near), near, strict=True)).get(team_keys([answer])[0]):
        return meant
    raise Misused(f"the answer about {subject} is {', '.join(map(quoted, near))} or {NEW}, and not {answer!r}")
