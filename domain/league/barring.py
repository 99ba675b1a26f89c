"""What a ban does to a new result, and to new figures."""

from collections.abc import Collection, Iterable
from datetime import datetime

from domain.league import scoring
from domain.league.fixture import Fixture
from domain.league.fixture_events import Figure
from domain.league.season import IslandSeason
from domain.league.withholding import Receivers


def leave_out(season: IslandSeason, fixture: Fixture, banned: Collection[str], at: datetime) -> list[str]:
    """Disqualify the banned clubs in a new result. It is an amendment, so the result can still be sent again."""
    placed = [line.club for line in fixture.lines if line.club in banned and line.place]
    for club in placed:
        stage = season.stage(season.island.rounds[fixture.draw.round])
        fixture.amend(scoring.without(club, fixture, stage, season.scoring), f"{club} is banned", at)
    return placed


def admitted(fixture: Fixture, figures: Iterable[Figure], barred: Receivers) -> list[Figure]:
    """Whoever is banned, or has forfeited the round, gets no figures that they did not have."""
    had = {figure.member for figure in fixture.figures}
    return [
        f for f in figures if f.member in had or not (f.member in barred.members or f.club in barred.clubs)
    ]
