"""Adopting a rulebook."""

from domain.league.rulebook import Rulebook
from domain.phrases import phrase
from domain.text import counted
from season.engine.transaction import Writing
from season.league.answers import Correction
from season.league.commands import planning, seasons
from season.league.commands.previews import promised
from season.league.inputs import Terms
from season.league.projections.clubs import ISLAND_SIZES
from season.league.stored import league_of


def adopt(
    tx: Writing,
    rulebook: Rulebook,
    reason: str,
    successors: dict[str, str] | None = None,
    version: str | None = None,
) -> Correction:
    """Use a rulebook from the next season that opens."""
    league = league_of(tx)

    def do() -> Correction:
        number, held = league.next_to_open, dict[str, int](tx.db.execute(ISLAND_SIZES).all())
        league.adopt(rulebook, tx.now, successors, held)
        if not tx.save(league):
            return Correction(0, phrase("the league already has this rulebook"))
        notes = planning.reschedule(tx, number, reason, anew=True, joined=planning.joined_periods(tx))
        if season := league.open_season:
            notes.insert(
                0,
                phrase(
                    "season {season} is open, and keeps the rulebook that it opened with",
                    season=season.number,
                ),
            )
        elif successors:
            seasons.enter_era(tx, number)
        for old, new in (successors or {}).items():
            notes.append(
                phrase(
                    "{new} takes the place of {old}, which has {clubs} today",
                    new=new,
                    old=old,
                    clubs=counted(held.get(old, 0), "club"),
                )
            )
        return Correction(
            1,
            phrase("adopted {rulebook!r} from season {number}", rulebook=rulebook.name, number=number),
            tuple(notes),
        )

    return promised(tx, (), Terms(reason, version=version), do)
