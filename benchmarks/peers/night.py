"""Run by today's code or by the release: a league in the middle of a battle night. Prints who is where."""

import json
import sys
from datetime import datetime, timedelta

import season
from benchmarks.server import Clock
from benchmarks.timing import require

START, SEED = datetime.fromisoformat("2027-03-06T20:00+08:00"), 1
# Everyone reaches the core within a minute, and it does not fall, so that no action is refused.
RULES = "\n[battle]\nstep_seconds = 1\n[battle.core]\nhit_points = 1000000\n"
FIGHTING, REPORTING, SIGNING = "blue", "grey", "bronze"
PLAYERS, HEROES = 10, ("a", "b", "c", "d", "e")


def found(location, clock, fighting, reporting):
    """One island fights, one waits for results, and one, whose round is two days late, still signs up."""
    clock.set(START - timedelta(days=6))
    rules = season.Upload("rules.toml", (season.rulebook_text("grand-line") + RULES).encode())
    league = season.create(location, rules=rules, seed=SEED, clock=clock)
    sizes = {FIGHTING: 20 * fighting, REPORTING: 20 * reporting, SIGNING: 1_000}
    league.import_clubs(
        season.ClubInput(f"{island}{n}", island=island, auto_signup=island != SIGNING)
        for island, clubs in sizes.items()
        for n in range(clubs)
    )
    league.import_members(
        season.MemberInput(f"{FIGHTING}{n}", f"{FIGHTING}{n}-{m}", None, 1_000 + 20 * m)
        for n in range(sizes[FIGHTING])
        for m in range(PLAYERS)
    )
    league.schedule(f"{START:%Y-%m}")
    late = league.calendar(island=SIGNING)[0].round
    league.postpone(late, START + timedelta(days=2), reason="so that sign-ups meet the battles")
    # A round whose draw nobody could have seen would wait for a new date.
    for moment in (START - timedelta(hours=19), START):
        clock.set(moment)
        league.advance()
    return league


def muster(league, clock):
    """Each battlefield's players, once they all stand at the core. Neighbours in a list are enemies."""
    fields = {
        fixture.battlefield: [f"{club}-{m}" for m in range(PLAYERS) for club in fixture.clubs]
        for fixture in league.fixtures(island=FIGHTING)
    }
    require(fields, "no battlefield was drawn")
    for name, players in fields.items():
        league.battles.act_all(
            (name, action)
            for player in players
            for action in (
                season.Enter(member=player),
                season.SetTeam(member=player, heroes=HEROES),
                season.March(member=player, to="core"),
            )
        )
    clock.set(clock() + timedelta(minutes=1))
    league.advance()
    return fields


def main(location, fighting, reporting):
    clock = Clock()
    with found(location, clock, int(fighting), int(reporting)) as league:
        notes = {
            "waiting": {row.battlefield: row.clubs for row in league.fixtures(island=REPORTING, open=True)},
            "signing": [row.club for row in league.clubs(island=SIGNING)],
            "fields": muster(league, clock),
        }
    print(json.dumps(notes | {"now": clock().timestamp()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
