"""A club that changes island, or comes back, in the middle of a season."""

from datetime import datetime

from domain.errors import Refusal
from domain.league import entering
from domain.league.entries import Applicant, has_a_roster
from domain.league.rounds import Phase, Round
from domain.league.season import IslandSeason


class InARound(Refusal):
    pass


def must_be_between_rounds(season: IslandSeason, club: str) -> None:
    under_way = [r.id for r in season.island.rounds.values() if Phase.LOCKED <= r.phase < Phase.SETTLED]
    if entries := season.entries_of(under_way, [club]):
        raise InARound(
            "{club} is locked in {round}; place it once that round has settled",
            club=club,
            round=entries[-1].round,
        )


def comes_too_late(season: IslandSeason, club: str) -> bool:
    """A knockout has begun without it. The table must not take it for a club that is still in."""
    begun = (r for r in season.island.rounds.values() if r.phase >= Phase.LOCKED and r.entrants)
    rounds = [r.id for r in begun if season.stage(r).puts_out and season.stage(r).in_table]
    return bool(rounds) and not season.entered(season.island.rounds, [club])


def answer_of(season: IslandSeason, club: str, at: datetime) -> bool | None:
    """What it has said to the round that is open to it."""
    round_ = entering.open_rounds(season, [club], at).get(club)
    return season.answers(round_.id, [club]).get(club) if round_ else None


def answer_again(season: IslandSeason, club: Applicant, coming: bool, at: datetime) -> Round | None:
    """Give its answer to the round that is open to it here, if there is one and it may."""
    round_ = entering.open_rounds(season, [club.club], at).get(club.club)
    if round_ is None or (coming and not has_a_roster(club, season.rosters)):
        return None
    said = season.answers(round_.id, [club.club]).get(club.club)
    if coming:
        season.island.sign_up(round_, club, said, season.rosters, at)
    else:
        season.island.withdraw(round_, club, said, at)
    return round_
