"""Starting a season now, and letting a club into a bracket that has begun."""

from collections.abc import Sequence

from domain.errors import Refusal
from domain.league import decisions, entering, late_entry
from domain.league.entries import Entry
from domain.league.rounds import Phase, Round
from domain.phrases import phrase
from domain.text import counted
from season.engine.answers import Outcome
from season.engine.transaction import Writing
from season.league.commands import planning, rewinding, rosters
from season.league.stored import StoredSeason, islands_of, league_of


class TooFewEntrants(Refusal):
    pass


def start(tx: Writing) -> Outcome:
    league = league_of(tx)
    number = league.current_number
    known = league.seasons.get(number)
    if league.rules(number).calendar.dated:
        return _start_dated(tx, number)
    if known and known.starts and known.starts <= tx.now:
        return Outcome(0, phrase("season {number} has already started", number=number))
    planning.months(tx).check(number, planning.month_of(tx, tx.now))
    planning.set_month(tx, number, planning.month_of(tx, tx.now), starts=tx.now)
    tx.do_due_steps()
    islands = islands_of(tx, number)
    rounds = [(season, round_) for season in islands for round_ in season.island.rounds.values()]
    for season, round_ in rounds:
        if round_.phase < Phase.LOCKED and not round_.plan.after and not round_.plan.slots:
            # Its step has failed, and this says why.
            entering.lock(season, round_)
    fields = [field for season, round_ in rounds if round_.draws for field in season.battlefields(round_.id)]
    if not any(len(field.clubs) > 1 for field in fields):
        raise TooFewEntrants(
            phrase("nobody would have an opponent; `season import clubs FILE` adds entrants")
        )
    clubs = sum(len(season.entered(season.island.rounds)) for season in islands)
    opened = counted(sum(field.state == "open" for field in fields), "battlefield")
    return Outcome(
        1,
        phrase(
            "season {number} has started: {clubs}, {opened} open",
            number=number,
            clubs=counted(clubs, "club"),
            opened=opened,
        ),
    )


def _start_dated(tx: Writing, number: int) -> Outcome:
    """A period begins now, even if it was scheduled for later. Rounds take the first dates that are still to come."""
    league = league_of(tx)
    if league.open_season:
        return Outcome(
            0, phrase("season {number} is already open; `season calendar` gives its dates", number=number)
        )
    calendar = league.rules(number).calendar
    if calendar.kind == "month":
        return planning.schedule(tx, planning.months(tx).first_for(number), 1)
    starts, joined = planning.months(tx).first_start(number, spaced=False), planning.joined_periods(tx)
    planning.set_month(tx, number, planning.month_of(tx, starts), starts=starts)
    summary = phrase(
        "season {number} is open: {time}", number=number, time=planning.when(tx, league.seasons[number])
    )
    return Outcome(
        1, summary, tuple(planning.reschedule(tx, number + 1, "started early", anew=False, joined=joined))
    )


def hold_open(tx: Writing) -> bool:
    """Open a season that waits for `start`, so that clubs can sign up for it or withdraw."""
    league = league_of(tx)
    waits = (
        league.current_number == league.next_number and not league.rules(league.next_number).calendar.dated
    )
    if waits:
        planning.set_month(tx, league.next_number, planning.month_of(tx, tx.now))
        tx.do_due_steps()
    return waits


def admit(tx: Writing, season: StoredSeason, clubs: Sequence[str]) -> list[str]:
    """Give each club a bye that is still unplayed, in a bracket that takes late entries. Says what came of it."""
    seeding, notes = late_entry.open_bracket(season), []
    for club in clubs if seeding else ():
        assert seeding
        seat = take_a_bye(tx, season, seeding, club)
        notes.append(
            phrase("{club} takes the bye of seat {seat}", club=club, seat=seat) if seat else too_late(club)
        )
    return notes


def too_late(club: str) -> str:
    return phrase("{club} is too late: no bye is left unplayed", club=club)


def take_a_bye(tx: Writing, season: StoredSeason, seeding: Round, club: str) -> int | None:
    island, stage = season.island, season.stage(seeding)
    for seat in late_entry.empty_seats(stage, seeding):
        late = island.late_seats | {stage.id: (*seeding.late_seats, seat)}
        disturbed = late_entry.disturbed(season, planning.plans_of(tx, season, island.fields, late))
        if disturbed is None:
            continue
        for round_ in reversed(disturbed):
            rewinding.rewind(tx, season, round_, "lock", f"{club} entered late")
        roster = rosters.lock(tx, season, seeding, [club])[club]
        island.seat_late(seeding, stage, Entry(club=club, seat=seat, roster=roster), tx.now)
        tx.save(island)
        planning.resize(tx, season)
        for round_ in (round_ for round_ in island.of_stage(stage.id) if round_.phase == Phase.SETTLED):
            island.route(round_, stage, decisions.rerouted(season, round_, redo=False)[0], tx.now)
            tx.save(island)
        return seat
    return None
