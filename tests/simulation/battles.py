"""Small battles that are fought in the league itself, some of them through an outage."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from season import Acted, Attack, Besiege, Enter, FixtureRow, March, SetTeam
from tests.simulation.client import Client
from tests.simulation.game import Game
from tests.simulation.notebook import Outage, Report, expect, same


class Battles:
    def __init__(self, client: Client, game: Game) -> None:
        self.client, self.dice, self.notes, self.game = client, client.dice, client.notes, game

    def fight(self, fixture: FixtureRow, outage_percent: int, meddle: Callable[[list[str]], None]) -> None:
        """From its start until after its end. The league runs for some sixths of it, and then nothing does."""
        client, name = self.client, fixture.battlefield
        starts, ends = fixture.starts.astimezone(UTC), fixture.ends.astimezone(UTC)
        driven, sixths = self.dice.random() < 0.8, self.dice.choice((0, 0, 1, 1, 2))
        self._wake(starts, driven)
        if not (players := self._enter(fixture)):
            return
        for sixth in range(1, sixths + 1):
            self._wake(starts + (ends - starts) * sixth / 6, driven)
            self._act(name, [self._blow(member, players) for member in players])
            if self.dice.random() < 0.3:
                meddle([*players, self.dice.choice(fixture.clubs)])
            if client.league.fixture(name).starts != fixture.starts:
                return
        self._wake(ends + timedelta(seconds=self.dice.choice((0, 1, 5_000))), driven)
        client.insist(lambda league: league.advance())
        client.tally["battles"] += 1
        interrupted = driven and (6 - sixths) * 100 >= 6 * outage_percent
        waiting = {(item.subject, item.state) for item in client.league.health().waiting}
        same((name, "interrupted") in waiting, interrupted, f"whether health calls {name} interrupted")
        if interrupted:
            client.tally["battles interrupted"] += 1
            self.notes.outages.append(Outage(name, fixture.round, fixture.clubs, client.note_log()))
        else:
            self.count(fixture, ends)

    def count(self, fixture: FixtureRow, now: datetime) -> None:
        """Write down what the players saw at the end, as the battlefield's result."""
        name = fixture.battlefield
        state, may_draw = self.client.league.battles.state(name), fixture.stage in ("match", "swiss")
        reports = {
            side.club: Report(Decimal(side.score), None if may_draw else side.place)
            if side.place
            else Report(status="no-show")
            for side in state.clubs
        }
        self.game.note_results({name: reports}, now)
        players = sorted(state.players, key=lambda p: (-p.score, -p.kills, p.deaths, p.member))
        self.game.note_figures(name, {player.member: player.club for player in players}, now)

    def _wake(self, moment: datetime, driven: bool) -> None:
        self.client.wall = moment
        self.notes.walls.append(moment)
        if driven:
            self.client.trace.append(f"{moment:%F %T} tick")
            self.client.insist(lambda league: league.scheduler().tick())

    def _enter(self, fixture: FixtureRow) -> list[str]:
        """Those who are banned try too."""
        name, banned = fixture.battlefield, self.notes.banned(self.client.wall)
        self.client.catch_up()
        if self.client.league.fixture(name).state != "open":
            return []
        rosters = {
            row.member: club
            for club in fixture.clubs
            for row in self.client.league.roster(club, locked_for=fixture.round)
        }
        same(rosters.keys() & banned, set(), f"banned members on the rosters of {name}")
        rosters |= {
            m: club for m, club in self.notes.members.items() if m in banned and club in fixture.clubs
        }
        coming = [member for member in rosters if self.dice.random() < 0.8]
        moves = [
            (Enter(member=m), SetTeam(member=m, heroes=("a",)), March(member=m, to="core")) for m in coming
        ]
        answers = self._act(name, [action for own in moves for action in own])
        players = [
            member for member, answer in zip(coming, answers[1::3], strict=True) if isinstance(answer, Acted)
        ]
        allowed = [member for member in coming if not {member, rosters[member]} & banned]
        expect(players == allowed, f"{players} play in {name}, and not {allowed}: {answers}")
        return players

    def _blow(self, member: str, players: list[str]) -> Attack | Besiege:
        target = self.dice.choice(players)
        return Besiege(member=member) if self.dice.random() < 0.6 else Attack(member=member, target=target)

    def _act(self, name: str, actions: list) -> list:
        return self.client.send("battles.act_all", [(name, action) for action in actions], once=True).value
