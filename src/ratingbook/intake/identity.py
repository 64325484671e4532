"""Which player each reported name stands for, and entering the newcomers.

Nearly every name is plainly one known player's or plainly new, and is settled here for all at once.
`namesakes` settles the rest one by one.
"""

import re
from collections.abc import Collection

import numpy as np
import polars as pl

from ratingbook.intake import resemblance
from ratingbook.intake.cut_names import completions
from ratingbook.intake.garbled_names import find_garbled_names
from ratingbook.intake.name_questions import DETAILS_FOLLOW, NameQuestion, ask_about_names, subjects
from ratingbook.intake.namesakes import INITIALS, Namesakes, comparable_ids
from ratingbook.intake.proposal import Proposal
from ratingbook.intake.schools import without_other_children
from ratingbook.model import names
from ratingbook.model.arrays import Flags, Ints, group
from ratingbook.model.dictionaries import text_codes
from ratingbook.model.name_order import ROW_NUMBER
from ratingbook.model.problems import Locate, Refused
from ratingbook.model.register import Register
from ratingbook.model.wording import quoted

_NUMBER = pl.col("id").str.splitn(":", 2).struct[1].alias("number")


def identify(
    proposal: Proposal, reported: pl.DataFrame, locate: Locate, cut_names: Collection[str] = (), of_roster: bool = False
) -> Ints:
    """Return the alias for each row of `reported`, having added the new players and aliases to the proposal.

    `reported` has name, key, literal, id, birth_year, grade, and the number of the `report` that first has it.
    It may flag each `user_name` of a playing site, which is compared letter for letter, and give the
    `last_report` of a name that has no id. In a book for schools it has the `club`, and a `day` in the school year.
    `cut_names` are those that a crosstable may have cut off.
    """
    find_garbled_names(proposal, reported["name"], locate)
    known = _known_names(proposal)
    if "user_name" in reported.columns and reported["user_name"].any() and not proposal.reading.exact_names:
        reported, known = _with_exact_user_names(reported, known)
    reported = _in_known_word_order(reported, known)
    reported = reported.with_columns(id_key=comparable_ids(reported["id"], proposal.rulebook))
    person, first_rows = group(text_codes(reported["key"]), *_details(reported))
    distinct = reported if len(first_rows) == len(reported) else reported[first_rows]
    if "last_report" in reported.columns:
        last = np.zeros(len(distinct), dtype=np.int64)
        np.maximum.at(last, person, reported["last_report"].to_numpy())
        distinct = distinct.with_columns(last_report=last)
    same = completions(cut_names, distinct, known, proposal.findings) if cut_names else {}
    meant, like_row, is_new = _answers(proposal, distinct, same, of_roster)

    # Until they are entered, newcomers go by the number of known players plus one more than their row.
    size = len(proposal.draft.state["players"])
    player = np.arange(size + 1, size + 1 + len(distinct), dtype=np.int32)
    unclear = _settle_plain(distinct, known, player)
    unclear[[*meant, *like_row]] = True
    questions: list[NameQuestion] = []
    without_ids: list[int] = []
    if unclear.any():
        namesakes = Namesakes(proposal, known, distinct, unclear, is_new)
        namesakes.settle(player, meant, like_row)
        questions, without_ids = namesakes.questions, namesakes.without_ids
        proposal.confirmed_players |= namesakes.confirmed
    new = np.flatnonzero(player == np.arange(size + 1, size + 1 + len(distinct)))
    ids = np.r_[np.arange(size + 1), np.zeros(len(distinct))].astype(np.int32)
    ids[player[new]] = _enter_players(proposal, distinct[new] if len(new) < len(distinct) else distinct)
    player = ids[player]
    counted_ids = (
        pl.when(pl.Series(np.isin(person, without_ids))).then(pl.lit("")).otherwise("id") if without_ids else "id"
    )
    aliases = enter_aliases(proposal, reported.with_columns(ids=counted_ids), player[person])
    if cut_names:
        _call_by_whole_names(proposal, size, cut_names)

    questions = [each._replace(candidates=ids[each.candidates].tolist()) for each in questions]
    if not proposal.reading.accept_new:
        unasked = new[~is_new[new] & ~np.isin(new, [each.row for each in questions])]
        if "user_name" in distinct.columns:
            unasked = unasked[~distinct["user_name"].to_numpy()[unasked]]
        close = resemblance.questions(proposal.people(), distinct, player, new, unasked)
        questions += without_other_children(proposal.people().fields, close, distinct)
    proposal.worth_keeping |= bool(meant)  # so that the answers are remembered
    ask_about_names(proposal, questions, distinct, new, lambda rows: locate(first_rows[list(rows)].tolist()))
    return aliases


def _known_names(proposal: Proposal) -> pl.DataFrame:
    """Return a row for each alias and id, with the `player` as an id and keys as this import compares them."""
    people = proposal.people()
    rows = people.state.live("aliases")
    rows = rows.with_columns(player=people.of_alias[rows["id"].to_numpy()], id="ids")
    # A row number tells namesakes apart in one crosstable. Without it, the name may be either's.
    if (is_numbered := rows["name"].str.contains(ROW_NUMBER)).any():
        bare = rows.filter(is_numbered).with_columns(pl.col("name").str.replace(ROW_NUMBER, ""))
        rows = rows.filter(~is_numbered) if people.fields.for_schools else rows  # where it comes again by chance
        rows = pl.concat([rows, bare.with_columns(names.name_keys(bare["name"]))])
    # Initials that came with an id, as from the directors' file, would fit other people too. So only the id is kept.
    if (by_id := rows.select((pl.col("reported_ids") != "") & INITIALS).to_series()).any():
        own = rows.filter(by_id).with_columns(name=people.names(rows["player"].filter(by_id).to_numpy()))
        rows = pl.concat([rows.filter(~by_id), own.with_columns(names.name_keys(own["name"]))])
    if proposal.reading.exact_names:
        rows = rows.with_columns(names.name_keys(rows["name"], exact=True))
    if rows["id"].str.contains("|", literal=True).any():
        rows = rows.with_columns(pl.col("id").str.split("|")).explode("id")
    return rows.with_columns(comparable_ids(rows["id"], proposal.rulebook))


def _with_exact_user_names(reported: pl.DataFrame, known: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Give user names their exact keys, and give those keys to the known names that they match.

    A name that the officer has written, as in a roster, matches in any letter case, since the sites ignore case too.
    """
    name, lower = pl.col("name"), pl.col("name").str.to_lowercase()
    reported = reported.with_columns(
        pl.when("user_name").then(names.EXACT + name).otherwise(part).alias(part) for part in ("key", "literal")
    )
    users = reported.filter("user_name", ~pl.col("key").is_in(known["key"].implode())).select(user=name, lower=lower)
    written = known.filter(~pl.col("exact")).with_columns(lower=lower).join(users.unique(), on="lower")
    is_only_one = (pl.n_unique("user").over("lower") == 1) & (pl.n_unique("player").over("lower") == 1)
    key = names.EXACT + pl.col("user")
    matched = written.filter((name == pl.col("user")) | is_only_one).with_columns(key=key, literal=key, exact=True)
    return reported, pl.concat([known, matched.select(known.columns)])


def _details(reported: pl.DataFrame) -> list[Ints]:
    """Return codes for what is reported beside the names, where anything is."""
    codes = [text_codes(reported["id_key"])] if (reported["id"] != "").any() else []
    if "club" in reported.columns:
        codes.append(text_codes(reported["club"].fill_null("")))
    figures = (reported[name] for name in ("birth_year", "grade", "day") if name in reported.columns)
    return [*codes, *(each.fill_null(-9).to_numpy() for each in figures if each.count())]


def _in_known_word_order(reported: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Give `Reed Jo` and `Reed, Jo` one key, and give a name that is known letter for letter that key."""
    key, literal, known_keys = pl.col("key"), pl.col("literal"), known["key"].implode()
    if known["exact"].any():
        exact = names.EXACT + pl.col("name")
        reported = reported.with_columns(
            pl.when(exact.is_in(known_keys)).then(exact).otherwise(part).alias(part) for part in ("key", "literal")
        )
    if not (reported["key"] != reported["literal"]).any() and not (known["key"] != known["literal"]).any():
        return reported
    chosen = pl.when(~key.is_in(known_keys), literal.is_in(known_keys)).then(literal).otherwise(key)
    turned = pl.concat([known.select("key", "literal"), reported.select(key=chosen, literal=literal)])
    turned = turned.filter(key != literal).unique().unique("literal", keep="none")
    stands = key.is_in(known_keys) | key.is_in(turned["key"].implode())
    return reported.with_columns(key=chosen, own_key=key).with_columns(
        key=pl.when(stands).then(key).otherwise(key.replace(turned["literal"], turned["key"]))
    )


def _answers(
    proposal: Proposal, distinct: pl.DataFrame, completed: dict[str, str], of_roster: bool
) -> tuple[dict[int, int], dict[int, int], Flags]:
    """Return, by row, the known player who is meant; the other row that is meant; and whether it is called new."""
    reading, people = proposal.reading, proposal.people()
    meant, like_row, is_new = dict[int, int](), dict[int, int](), np.zeros(len(distinct), dtype=np.bool_)
    answers = {**completed, **reading.same, **reading.answers}
    if not answers:
        return {}, {}, is_new
    by_subject = {subject: row for row, subject in enumerate(subjects(distinct))}
    among_new = Register(
        distinct, distinct.with_row_index("player").with_columns(pl.col("id").str.split("|")).explode("id")
    )
    for name, answer in answers.items():
        rows = [by_subject[name]] if name in by_subject else among_new.matches(names.one_line(name))
        if answer is not None and len(rows) > 1:  # namesakes who come with their ids are told apart by those
            rows = [row for row in rows if not distinct["id"][row]]
        if answer is None:
            is_new[rows] = True
            continue
        if of_roster and re.fullmatch(r"#[0-9]+", answer) and int(answer[1:]) >= len(people.kept):
            continue  # it is about a name in the games, and means a player whom the roster is about to enter
        try:
            if answer in by_subject and (DETAILS_FOLLOW in answer or not people.matches(answer)):
                others = [by_subject[answer]]
            else:
                others = [] if not rows or people.matches(answer) else among_new.matches(names.one_line(answer))
            if others:
                like_row |= {row: others[0] for row in rows if row != others[0]}
            elif rows:
                meant |= dict.fromkeys(rows, people.find(answer))
        except Refused as refusal:
            proposal.findings.problem(f"the answer about {quoted(name)}: {refusal}", code="no-player")
    return meant, like_row, is_new


def _settle_plain(distinct: pl.DataFrame, known: pl.DataFrame, player: Ints) -> Flags:
    """Fill in the rows that are plainly one known player. Return those that are neither that nor plainly new."""
    has_details = (distinct["id"] != "") | distinct["birth_year"].is_not_null() | distinct["grade"].is_not_null()
    if "club" in distinct.columns:
        has_details |= distinct["club"].is_not_null()
    unclear = _is_repeated(distinct["key"]) if has_details.any() else np.zeros(len(distinct), dtype=np.bool_)
    rows = distinct.select("key", id="id_key").with_row_index("row")
    if len(known):
        bearers = known.filter(pl.col("key").is_in(rows["key"].implode())).select("key", "player").unique()
        named = rows.with_columns(plain=~has_details & ~pl.Series(unclear)).join(bearers, on="key")
        unclear[named["row"].to_numpy()] = True
        _take(named.filter("plain", pl.col("row").is_unique()), player, unclear)
    ids = rows.filter(pl.col("id") != "")
    if len(ids):
        ids = ids.with_columns(pl.col("id").str.split("|")).explode("id").with_columns(_NUMBER)
        owners = known.filter(pl.col("id") != "").select("id", "player", _NUMBER).unique()
        shared = _is_repeated(ids["number"]) | ids["number"].is_in(owners["number"].implode()).to_numpy()
        unclear[ids["row"].to_numpy()[shared]] = True
        owned = ids.join(owners, on="id", how="left").group_by("row")
        owned_by_one = owned.agg(pl.first("key", "player"), owners=pl.n_unique("player")).filter(owners=1)
        _take(owned_by_one.join(known, on=["player", "key"], how="semi"), player, unclear)
    return unclear


def _take(found: pl.DataFrame, player: Ints, unclear: Flags) -> None:
    player[found["row"].to_numpy()], unclear[found["row"].to_numpy()] = found["player"].to_numpy(), False


def _is_repeated(texts: pl.Series) -> Flags:
    codes = text_codes(texts)
    return np.bincount(codes)[codes] > 1


def _enter_players(proposal: Proposal, newcomers: pl.DataFrame) -> Ints:
    state, shown = proposal.draft.state, newcomers["name"]
    if not proposal.reading.exact_names:
        decorated = (shown.str.len_bytes() != newcomers["literal"].str.len_bytes()).arg_true()
        shown = shown.clone().scatter(
            decorated, pl.select(names.undecorated(pl.lit(shown.gather(decorated)))).to_series()
        )
    # A player who was shown by initials stays so, if their import is undone and made again.
    hidden = state["players"].filter("initials_only")["id"].implode()
    keys = state["aliases"].filter(pl.col("player").is_in(hidden))["key"]
    return proposal.draft.add(
        "players", pl.DataFrame({"name": shown, "initials_only": newcomers["key"].is_in(keys.implode())})
    )


def enter_aliases(proposal: Proposal, reported: pl.DataFrame, players: Ints) -> Ints:
    """Return the alias for each name as reported, adding those that are new. `ids` are those of `id` that count."""
    people, exact = proposal.people(), pl.col("key").str.starts_with(names.EXACT)
    key = pl.col("own_key" if "own_key" in reported.columns else "key").alias("key")
    rows = reported.select(
        pl.Series("player", players, pl.Int32),
        "name",
        "ids",
        "birth_year",
        "grade",
        "literal",
        key,
        reported_ids="id",
        exact=exact,
    )
    if (people.kept != np.arange(len(people.kept))).any():
        # A spelling of a merged player's name stays with that player, so that it goes back if the merge is undone.
        live = proposal.draft.state.live("aliases")
        owners = live.select("key", owner="player", player=people.of_alias[live["id"].to_numpy()])
        owners = owners.sort(pl.col("owner") != pl.col("player"), "owner").unique(["key", "player"], keep="first")
        rows = rows.join(owners, on=["key", "player"], how="left", maintain_order="left")
        rows = rows.with_columns(player=pl.coalesce("owner", "player")).drop("owner")
    return proposal.draft.numbered("aliases", rows)


def _call_by_whole_names(proposal: Proposal, size: int, cut_names: Collection[str]) -> None:
    """Rename each newcomer who was first met under a cut name, if another report has the whole one."""
    state = proposal.draft.state
    cut = state["players"].slice(size).filter(pl.col("name").is_in(cut_names))
    whole = state["aliases"].filter(~pl.col("name").is_in(cut_names)).unique("player", keep="first")
    proposal.draft.put("players", cut.drop("name").join(whole.select("name", id="player"), on="id"))


def typed_name(text: str, exact: bool = False) -> pl.DataFrame:
    """Return a name that the officer has typed for a player, as a row for `identify`."""
    name = names.tidied(pl.Series([names.one_line(text)]))
    letters = names.letters(name.str.to_lowercase())[0]
    if not letters:
        raise Refused(f"{quoted(text)} is not a name")
    if len(name[0].encode()) > names.LONGEST_NAME:
        raise Refused(f"the name is longer than {names.LONGEST_NAME} bytes")
    if letters in names.NOBODY_KEYS:
        raise Refused(f"{quoted(text)} stands for no opponent, and cannot be a player's name")
    unknown = pl.lit(None, pl.Int32)
    return names.name_keys(name, exact).with_columns(
        name=name, id=pl.lit(""), ids=pl.lit(""), birth_year=unknown, grade=unknown, report=0
    )


def alias_by_number(proposal: Proposal, text: str) -> int | None:
    """Return an alias of the player whom the officer has typed as an id or as `#12`. None if the text is a name."""
    people = proposal.people()
    if (
        not re.search("[0-9]", text)
        or names.name_keys(pl.Series([text]))["key"].is_in(people.register.aliases["key"].implode()).any()
    ):
        return None
    if people.matches(text):
        player = people.find(text)
        return int(people.aliases_of(player).sort(pl.col("player") != player, "id")["id"][0])
    if not any(map(str.isalpha, text)):
        raise Refused(f"no player has the id {quoted(text)}", code="no-player")
    return None
