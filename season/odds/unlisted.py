"""What a future takes a published list to bring: the matches that the format still lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from domain.amounts import ZERO
from domain.league import entering, stage_tables
from domain.league.pairing import Pairing, PastRound, Played
from domain.league.rounds import Round
from domain.league.schedule import format_of
from domain.league.season import IslandSeason


def field_of(season: IslandSeason, awaited: Round) -> list[str]:
    anyone = entering.takes_anyone(season.stage(awaited))
    clubs = (
        [tally.club for tally in season.tallies()] if anyone else season.entrants(str(awaited.plan.follows))
    )
    return [club for club in clubs if club not in season.gone()]


def dates(season: IslandSeason, awaited: Round) -> Iterator[list[Pairing]]:
    """The matches of one date after another. A Swiss needs the results of each before it gives the next."""
    weeks: dict[int, list[Played]] = defaultdict(list)
    for round_ in (round_ for round_ in season.island.of_field(awaited) if round_.plan.matches):
        weeks[round_.week] += [Played(label, tuple(pair), None) for label, pair in season.pairings(round_.id)]
    past = [PastRound(frozenset(), tuple(matches)) for matches in weeks.values()]
    return (_swiss if season.stage(awaited).format == "swiss" else _round_robin)(season, awaited, past)


def _round_robin(season: IslandSeason, awaited: Round, past: list[PastRound]) -> Iterator[list[Pairing]]:
    clubs, form = season.entrants(awaited.id), format_of(season.stage(awaited))
    whole = [
        form.pair(clubs, [PastRound(frozenset(), ())] * date, dict.fromkeys(clubs, ZERO))
        for date in range(form.rounds(len(clubs)))
    ]
    listed = Counter(match.clubs for date in past for match in date.matches)
    # A meeting that was listed with the other side at home takes the format's place all the same.
    turned = listed - Counter(match.clubs for date in whole for match in date)
    for date in whole:
        missing = []
        for match in date:
            if listed[match.clubs]:
                listed[match.clubs] -= 1
            elif turned[match.clubs[::-1]]:
                turned[match.clubs[::-1]] -= 1
            else:
                missing.append(match)
        yield missing


def _swiss(season: IslandSeason, awaited: Round, past: list[PastRound]) -> Iterator[list[Pairing]]:
    clubs, stage = season.entrants(awaited.id), season.stage(awaited)
    while len(past) < format_of(stage).rounds(len(clubs)):
        rows = stage_tables.of_stage(season, stage)[awaited.plan.group]
        points = {row.tally.club: row.tally.points for row in rows if row.tally.club in clubs}
        date = format_of(stage).pair(clubs, past, points)
        past.append(PastRound(frozenset(), tuple(Played(one.label, one.clubs, None) for one in date)))
        # A list has no byes.
        yield [match for match in date if len(match.clubs) == 2]
