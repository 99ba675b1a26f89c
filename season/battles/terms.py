"""What the league gives a battle: its times, clubs, rosters, rules, map and seed."""

from datetime import datetime

from sqlalchemy import select

from domain.battle.events import Entrant, Member, Terms
from domain.chance import derive
from domain.league.fixture import Fixture
from season.battles import maps
from season.engine.store.batches import among
from season.engine.transaction import Reading
from season.league.projections import bans, entries
from season.league.projections.clubs import clubs, members, roster_members
from season.league.queries.bans import off_rosters
from season.league.stored import league_of, place_of


def entry_of(tx: Reading, fixture: Fixture) -> datetime:
    """A battlefield that was postponed by itself opens as long before its start as its round does."""
    moments = place_of(tx, fixture)[0].island.rounds[fixture.draw.round].moments
    return fixture.starts - (moments.starts - moments.entry) if moments else fixture.starts


def terms_of(tx: Reading, fixture: Fixture) -> Terms:
    draw, (season, stage) = fixture.draw, place_of(tx, fixture)
    locked = entries.of_clubs(tx.db, [draw.round], draw.clubs)
    versions = [(entry.club, entry.roster) for entry in locked]
    lists, banned = roster_members(tx.db, versions), bans.of_clubs(tx.db, draw.clubs)
    off = off_rosters(tx, (member for roster in lists.values() for member in roster))
    rosters = {
        club: [m for m in ids if m not in off] for (club, _), ids in lists.items() if club not in banned
    }
    names = {row.club: row.name for row in among(tx.db, select(clubs), clubs.c.club, draw.clubs)}
    rostered = (member for roster in rosters.values() for member in roster)
    known = {
        row.member: Member(member=row.member, name=row.name, power=row.power)
        for row in among(tx.db, select(members), members.c.member, rostered)
    }
    return Terms(
        entry=entry_of(tx, fixture),
        starts=fixture.starts,
        ends=fixture.ends,
        entrants=tuple(
            Entrant(club=club, name=names[club], roster=tuple(known[m] for m in rosters.get(club, ())))
            for club in draw.clubs
        ),
        rules=season.book.battle.without_maps(),
        map=maps.choose(season.book.battle, stage.map, season.rules.theme),
        # One that is fought again has other cities and other luck.
        seed=derive(league_of(tx).seed, "battle", fixture.name + "+" * len(fixture.refought)),
    )
