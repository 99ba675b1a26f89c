"""A small battlefield with a clock to turn. Clubs are letters, and `a1` is the first member of `a`."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from domain.battle.actions import Attack, Besiege, Enter, March, SetTeam
from domain.battle.battlefield import Battlefield
from domain.battle.events import Entrant, Member, Opened, Terms
from domain.battle.hexmap import HexMap
from domain.battle.resolver import FightOutcome
from domain.battle.rules import BattleRules

START = datetime(2026, 3, 7, 12, tzinfo=UTC)
# Cities on D1, G4 and A4; a tower on C2; resource points on D2, E6 and C6; the core round D4.
ROWS = """
- - . C . . -
 - . T 1 # . -
- . . . . . .
 C . . X . . C
- . . . . . .
 - . 3 . 2 . -
"""
CITIES = {"a": "A4", "b": "G4", "c": "D1"}
HEROES = ("h1", "h2", "h3", "h4", "h5")


def terms(powers, *, members=2, hexmap=None, minutes=60, seed=1, **rules):
    return Terms(
        entry=START - timedelta(minutes=5),
        starts=START,
        ends=START + timedelta(minutes=minutes),
        entrants=[
            Entrant(
                club=club,
                name=club.upper(),
                roster=[
                    Member(member=f"{club}{n}", name=f"{club}{n}", power=Decimal(power))
                    for n in range(1, members + 1)
                ],
            )
            for club, power in powers.items()
        ],
        rules=BattleRules(**rules),
        map=hexmap or HexMap(theme="salt", rows=ROWS),
        seed=seed,
    )


def attacker_wins(fight):
    return FightOutcome(fight.attacker.member, 60)


class Arena:
    def __init__(self, players="a1 a2 b1 b2 c1", *, resolver=attacker_wins, **rules):
        self.resolver = resolver
        self.field = Battlefield("B")
        given = terms(dict.fromkeys(CITIES, 100), **rules)
        self.now = given.entry
        self.field.record(Opened(terms=given, cities=CITIES), self.now)
        for member in players.split():
            self.do(Enter(member=member))
            self.do(SetTeam(member=member, heroes=HEROES))
        self.now = START

    def do(self, action):
        self.field.act(action, self.now, self.resolver)

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)
        self.field.advance(self.now)

    def walk(self, members, to):
        """March, and wait for the last arrival."""
        for member in members.split():
            self.do(March(member=member, to=to))
        last = max(self[member].journey.arrives for member in members.split())
        self.wait((last - self.now).total_seconds())

    def kill(self, member, target):
        self.do(Attack(member=member, target=target))

    def take(self, member):
        """Strike until the building changes hands; the clock stands at that moment."""
        building = self.field.buildings[self.field.grid.site(self[member].cell)]
        while building.owner != self[member].club:
            self.wait(self.field.terms.rules.cooldown_seconds)
            self.do(Besiege(member=member))

    def scores(self):
        return {line.club: line.score for line in self.field.placings(self.now)}

    def __getitem__(self, member):
        return self.field.players[member]
