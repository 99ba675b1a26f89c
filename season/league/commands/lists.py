"""A season that goes by a published list of matches: opening it, and taking the list again."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from domain.league import entering, list_shapes, listing
from domain.league.club import Club, Disbanded
from domain.league.league import Season
from domain.league.listing import Item, ListDoesNotFit
from domain.league.plans import RoundPlan
from domain.league.redo import played_in
from domain.league.rounds import Phase
from domain.phrases import phrase, series
from domain.text import counted
from season.engine.answers import Outcome
from season.engine.transaction import Writing
from season.league.commands import list_rows, planning, rewinding, seasons
from season.league.commands.faults import Faults
from season.league.commands.list_playing import Playing
from season.league.commands.list_rows import Rows
from season.league.inputs import MatchInput, Sheet
from season.league.stored import StoredSeason, islands_of, league_of

_NAMED = 5


def import_fixtures(
    tx: Writing, sheet: Sheet[MatchInput], island: str | None, complete: bool | None
) -> Outcome:
    league, faults, head = league_of(tx), Faults(sheet), tx.head
    rows = _read(tx, sheet, faults)
    if number := _closed_with(tx, rows, faults):
        playing = Playing(tx, number, rows, faults)
    else:
        number = league.current_number
        playing = _take(tx, rows, faults, island, complete, None)
        if list_shapes.is_of_another_season(playing.found):
            raise ListDoesNotFit(
                "this list has other days for the matches that are played, so it is not season "
                "{number}'s, which is still open; finish that one first, with its results or `season "
                "void`",
                number=number,
            )
    playing.play()
    season = league.seasons[number]
    for item in playing.waiting if season.state == "closed" and not faults.problems else ():
        faults.add(
            rows[item],
            phrase(
                "season {number} is over without {named}, and has no place for it",
                number=number,
                named=_named([item]),
            ),
        )
    faults.raise_any()
    notes = [*_notes(tx, season, playing, rows), *playing.notes]
    if unnamed := len(sheet.rows) - len(rows):
        notes.append(phrase("{rows} left out, until the list names both sides", rows=counted(unnamed, "row")))
    changes = playing.added + playing.moved + playing.recorded
    summary = phrase(
        "season {number}: {battlefields} added, {moved:,} moved, {results} recorded",
        number=number,
        battlefields=counted(playing.added, "battlefield"),
        moved=playing.moved,
        results=counted(playing.recorded, "result"),
    )
    return Outcome(
        changes or int(tx.head != head),
        summary + (phrase("; it is over") if season.state == "closed" else ""),
        tuple(notes),
    )


def play_history(tx: Writing, sheet: Sheet[MatchInput], digest: str) -> Outcome:
    """A past season is a list that is complete, and played to its end."""
    faults, number = Faults(sheet), league_of(tx).next_number
    rows = _read(tx, sheet, faults)
    playing = _take(tx, rows, faults, None, True, digest)
    playing.play()
    faults.raise_any()
    advice = phrase(
        "If seeds or groups decided that, import the clubs first; if deductions, use `season import fixtures`"
    )
    lacking = [fixture.draw.clubs for fixture in playing.unclaimed.values() if fixture.state == "open"]
    if lacking or (not playing.waiting and league_of(tx).seasons[number].state != "closed"):
        raise ListDoesNotFit(
            "the rules have {lacking}, and the history has no result for that. {advice}",
            lacking=_pairs(lacking),
            advice=advice,
        )
    for item in playing.waiting:
        faults.add(rows[item], phrase("the rules have no place for {named}", named=_named([item])))
    for item in playing.extra:
        faults.add(rows[item], phrase("{named} is a meeting more than the rules allow", named=_named([item])))
    faults.raise_any()
    clubs = counted(len({club for item in rows for club in item.clubs}), "club")
    return Outcome(
        1,
        phrase(
            "season {number}: {battlefields}, {clubs}",
            number=number,
            battlefields=counted(len(rows), "battlefield"),
            clubs=clubs,
        ),
        tuple(playing.notes),
    )


def _read(tx: Writing, sheet: Sheet[MatchInput], faults: Faults) -> Rows:
    book = league_of(tx).rules(league_of(tx).current_number)
    rows = list_rows.read(tx, sheet.rows, book.calendar.battle_length, faults)
    faults.raise_any()
    if not rows:
        raise ListDoesNotFit("the list holds no matches")
    return rows


def _closed_with(tx: Writing, rows: Rows, faults: Faults) -> int | None:
    """The closed season that this is the list of, if any. A list must not be played again as the next season."""
    league, years = league_of(tx), {item.times[0].year for item in rows if item.times}

    def likeness(season: Season) -> float:
        return list_shapes.likeness(list(rows), Playing(tx, season.number, rows, faults).found)

    closed = [season for season in league.seasons.values() if season.state == "closed"]
    near = [s for s in closed if s is closed[-1] or years & {int(s.month[:4]), int(s.month[:4]) + 1}]
    best = likeness(league.open_season) if near and league.open_season else 0
    return next((season.number for season in reversed(near) if likeness(season) > best), None)


def _take(
    tx: Writing, rows: Rows, faults: Faults, word: str | None, complete: bool | None, digest: str | None
) -> Playing:
    league = league_of(tx)
    number = league.current_number
    if not league.islands(number) or not all(
        s.head_to_head for i in league.islands(number) for s in i.stages
    ):
        raise ListDoesNotFit(
            "a list needs a season that is all matches between two sides, and season {number} of "
            "{book!r} is not one; make a league with `season init --rules football`",
            number=number,
            book=league.rules(number).name,
        )
    homes = list_rows.homes(tx, rows, league.islands(number), word, faults)
    anew = number not in league.seasons or _gives_way(tx, league.seasons[number])
    if not anew:
        _must_not_rename(tx, number, rows, homes, faults)
    _register(tx, homes, rows, faults, anew)
    own = {homes[item.clubs[0]] for item in rows if homes[item.clubs[0]] == homes[item.clubs[1]]}
    if complete and not word:
        own = {island.id for island in league.islands(number)}
    if anew:
        _open(tx, number, rows, digest)
    for season in islands_of(tx, number):
        if season.listed and season.rules.id in own:
            names = {club for club, island in homes.items() if island == season.rules.id}
            _begin(tx, season, names, [item for item in rows if names.issuperset(item.clubs)], bool(complete))
    tx.do_due_steps()
    return Playing(tx, number, rows, faults, own, complete)


def _gives_way(tx: Writing, season: Season) -> bool:
    """Whether the list takes the place of the rounds that the rules had made. Else it gives those their times."""
    if season.listed:
        return False
    rounds = [(here, r) for here in islands_of(tx, season.number) for r in here.island.rounds.values()]
    played = next(filter(None, (played_in(*pair) for pair in rounds)), None)
    if played and any(round_.moments for _, round_ in rounds):
        raise ListDoesNotFit(
            "season {season} goes by the rulebook's calendar, and {played} is played; use `season import "
            "results` for its results, and a list for the next season",
            season=season.number,
            played=played,
        )
    # A bracket that has begun stays as it is.
    return not played and not any(round_.draws and round_.plan.tie for _, round_ in rounds)


def _must_not_rename(tx: Writing, number: int, rows: Rows, homes: Mapping[str, str], faults: Faults) -> None:
    """A club whose name the list has changed would have all its matches twice."""
    for season in islands_of(tx, number):
        seated = season.entered(r.id for r in season.island.rounds.values() if r.draws) - season.gone()
        named = {club for club, island in homes.items() if island == season.rules.id}
        lost, new = sorted(seated - homes.keys()), [c.name for c in tx.load_many(Club, named) if not c.exists]
        for club in sorted(new) if lost and len(lost) <= len(new) < len(seated) / 2 + 1 else ():
            faults.add(
                next(row for item, row in rows.items() if club in item.clubs),
                phrase(
                    "{club!r} is new, and {names} no longer in the list. If that is a new name, give it with "
                    "`season club update`; if not, import the new one with `season import clubs`",
                    club=club,
                    names=", ".join(map(repr, lost[:_NAMED])),
                ),
            )
    faults.raise_any()


def _register(tx: Writing, homes: Mapping[str, str], rows: Rows, faults: Faults, anew: bool) -> None:
    """A new club joins the island of its list. One that has played has earned its island."""
    league = league_of(tx)
    begun = any(r.draws for n in league.seasons for s in islands_of(tx, n) for r in s.island.rounds.values())
    first = {club: row for item, row in reversed(rows.items()) for club in item.clubs}
    for club in tx.each(Club, sorted(homes), "Importing clubs"):
        with faults.at(first[club.name]):
            if not club.exists:
                club.register(club.name, None, homes[club.name], False, tx.now)
            elif club.disbanded and anew:
                raise Disbanded(club.name)
            elif not begun:
                club.place(homes[club.name], tx.now, start=True)
            elif club.island != homes[club.name]:
                raise ListDoesNotFit(
                    "{club!r} is on the island {island}, not {given}; to move it, use `season club place`",
                    club=club.name,
                    island=club.island,
                    given=homes[club.name],
                )
    faults.raise_any()


def _open(tx: Writing, number: int, rows: Rows, digest: str | None) -> None:
    league = league_of(tx)
    for season in islands_of(tx, number) if number in league.seasons else ():
        for round_ in reversed(season.island.rounds.values()):
            if round_.phase > Phase.PLANNED:
                rewinding.rewind(tx, season, round_, "dates", "a published list")
    first = next((item.times[0] for item in rows if item.times), tx.now)
    league.schedule(number, planning.month_of(tx, first), tx.now, history=digest, starts=tx.now, listed=True)
    tx.save(league)
    for season in islands_of(tx, number):
        _plan(tx, season, listing.before_any(number, season.rules), begin=False)
    if league.seasons[number].state == "scheduled":
        seasons.open_season(tx, number, ())


def _plan(tx: Writing, season: StoredSeason, listed: Sequence[RoundPlan], *, begin: bool) -> None:
    plans = planning.plans_of(tx, season, {}, {}, listed)
    season.island.plan(
        season.number, season.rules.id, season.rules.table, plans, tx.now, tx.now if begin else None
    )
    tx.save(season.island)


def _begin(
    tx: Writing, season: StoredSeason, names: Collection[str], items: list[Item], complete: bool
) -> None:
    """Seat the list's clubs. An island begins with its first list, which may also show its groups or its bracket."""
    first, listed = season.rules.stages[0], season.island.listed
    if season.island.begins is None and first.knockout and not first.from_outside and items:
        clubs = tx.load_many(Club, [club.club for club in season.applicants()])
        by_seed = not complete and any(club.seed for club in clubs)
        if first.format == "single-elimination" and entering.takes_anyone(first) and not by_seed:
            shown = list_shapes.bracket(items, first.third_place and not complete)
            listed.append(season.island.of_stage(first.id)[0].plan.model_copy(update={"listed": shown}))
        elif not complete:
            # Those with a bye are not in the list yet.
            names = {club.name for club in clubs}
    if season.island.begins is None and first.groups and not season.given_groups(names):
        groups = list_shapes.groups(items, first.groups)
        for club in tx.each(Club, sorted(groups), "Making groups"):
            club.seed_as(club.seed, groups[club.name], season.number, tx.now)
    if new := sorted(set(names) - {tally.club for tally in season.tallies()} - season.gone()):
        seasons.seat(tx, season, new, seasons.seeds(tx, season.number))
    if season.island.begins is None:
        _plan(tx, season, listed, begin=True)


def _notes(tx: Writing, season: Season, playing: Playing, rows: Rows) -> Iterator[str]:
    if playing.extra:
        yield phrase("taken, though the rulebook has fewer meetings: {named}", named=_named(playing.extra))
    if playing.waiting:
        yield phrase(
            "not taken; import it again once the rules have paired them: {named}",
            named=_named(playing.waiting),
        )
    named = {club for item in rows for club in item.clubs}
    islands = islands_of(tx, season.number)
    own = {here.rules.id for here in islands if named & {tally.club for tally in here.tallies()}}
    listed = {plan.round for here in islands if here.rules.id in own for plan in here.island.listed}
    if lost := [
        f.draw.clubs for f in playing.unclaimed.values() if f.draw.round in listed and f.state != "void"
    ]:
        yield phrase("no longer in the list, and kept until you use `season void`: {lost}", lost=_pairs(lost))
    if playing.backdated:
        yield (
            phrase(
                "{results} recorded as of now; for --as-of to look inside a list, import it into a league "
                "whose --manual-clock is earlier",
                results=counted(playing.backdated, "result"),
            )
        )
    for here in islands if season.state == "open" and season.listed else ():
        if here.island.begins is None:
            yield phrase(
                "{island} waits for its list; if it has none, import this again with --complete alone",
                island=here.rules.id,
            )
        for field in listing.fields_of(here):
            needs = counted(field.needs, "battlefield")
            has = phrase(
                "{island} has {size:,} of the {needs} of its stage {field}",
                island=here.rules.id,
                size=field.size,
                needs=needs,
                field=field.first.plan.field,
            )
            if any(round_.plan.awaited for round_ in field.rounds):
                yield phrase("{has}, and waits for more; if there are no more, add --complete", has=has)
            elif field.size < field.needs:
                yield phrase("{has}, and ends with them; if more are to come, add --incomplete", has=has)


def _named(items: Iterable[Item]) -> str:
    return _pairs([item.clubs for item in items])


def _pairs(pairs: Sequence[Sequence[str]]) -> str:
    more = phrase(" and {count:,} more", count=len(pairs) - _NAMED) if len(pairs) > _NAMED else ""
    return series((series(pair, " v ") for pair in pairs[:_NAMED]), "; ") + more
