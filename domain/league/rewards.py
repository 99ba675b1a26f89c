"""Who is owed what, by the source that pays it. A season that was imported was paid by whatever ran it."""

from collections.abc import Sequence
from decimal import Decimal

from domain.league.entries import Finish
from domain.league.ledger import Claim, Owed
from domain.league.notation import ranks
from domain.league.rounds import Round
from domain.league.rulebook import Reward
from domain.league.season import IslandSeason


def for_round(season: IslandSeason, round_: Round) -> dict[str, Owed]:
    stage, owed = season.stage(round_), Owed()
    if season.imported or not (stage.rewards or stage.personal_rewards):
        return {}
    placed = set()
    for entry in season.placings(round_.id):
        if entry.place:
            placed.add(entry.club)
            owe(owed, stage.rewards, entry.place, entry.club, entry.roster)
    for figure in season.figures(round_.id):
        if figure.club in placed:
            owe(owed, stage.personal_rewards, figure.rank, figure.club, 0, figure.member)
    return {round_.id: multiplied(owed, round_.factor)}


def multiplied(owed: Owed, factor: Decimal) -> Owed:
    """Rounded down, and what comes to nothing is not owed."""
    return owed if factor == 1 else +Owed({claim: int(amount * factor) for claim, amount in owed.items()})


def season_sources(season: IslandSeason) -> tuple[str, str]:
    return f"{season.id}.rank", f"{season.id}.move"


def for_season(season: IslandSeason, finishes: Sequence[Finish], placed: set[str]) -> dict[str, Owed]:
    """Rewards by final rank, for the clubs that took a place, and rewards for moves. Both go to the last roster."""
    if season.imported:
        return {}
    rules = season.rules
    for_rank, for_move = Owed(), Owed()
    earned = [(for_rank, rules.rewards, f) for f in finishes if f.club in placed]
    earned += [(for_move, rules.moves[f.zone].rewards, f) for f in finishes if f.zone is not None]
    to_members = {
        finish.club
        for _, rewards, finish in earned
        for reward in rewards
        if reward.to == "members" and finish.rank in ranks(reward.ranks)
    }
    entries = season.entries_of(season.island.rounds, to_members) if to_members else ()
    last = {entry.club: entry.roster for entry in entries}
    for owed, rewards, finish in earned:
        owe(owed, rewards, finish.rank, finish.club, last.get(finish.club, 0))
    return dict(zip(season_sources(season), (for_rank, for_move), strict=True))


def owe(
    owed: Owed, rewards: Sequence[Reward], rank: int, club: str, roster: int, member: str | None = None
) -> None:
    """Add what a rank earns. Roster 0 is the empty one, which is owed nothing."""
    for reward in rewards:
        whole_roster = reward.to == "members" and member is None
        if rank in ranks(reward.ranks) and (roster or not whole_roster):
            for item, amount in reward.items.items():
                claim = Claim(club, member, roster if whole_roster else None, item)
                owed[claim] = owed.get(claim, 0) + amount
