"""`league.battles`: fighting on a battlefield, and watching it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import timedelta

from domain.battle.actions import Action, Attack, Besiege, Enter, March, Revive, SetTeam, SpeedUp
from domain.battle.resolver import Fight, FightOutcome, Resolver, resolve
from domain.phrases import phrase
from domain.text import counted, one_by_one
from season.battles import bots, commands, queries, simulation
from season.battles.answers import Acted, BattleEvent, Refused
from season.battles.picture import battle_picture
from season.battles.rows import BattleState
from season.engine.answers import Outcome
from season.engine.argument_types import typed_methods
from season.engine.calls import Call
from season.engine.handle import Handle, Time, check_range
from season.league.commands import clock

LONGEST_FEED = 10_000


@dataclass(repr=False)
class _InMemory:
    """What all handles on one open league share of its battles."""

    resolver: Resolver = resolve
    bookmarks: queries.Bookmarks = field(default_factory=queries.Bookmarks)

    def __call__(self, fight: Fight) -> FightOutcome:
        return self.resolver(fight)

    def __repr__(self) -> str:
        # A retry is known by its arguments' `repr`, and a function's holds its address.
        return "resolver"


@typed_methods
class Battles:
    """An action answers once it is durable. Actions from many threads share their commits."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._memory = handle.kept(_InMemory)

    def use_resolver(self, resolver: Resolver) -> None:
        """Let a game's own function decide this open league's fights. It runs under the writer's lock."""
        self._memory.resolver = resolver

    def act(self, battlefield: str, action: Action) -> Acted:
        return self._handle.share(self._action(battlefield, action))

    def _action(self, battlefield: str, action: Action) -> Call[Acted]:
        return self._handle.call(commands.act, battlefield, action, self._memory)

    def act_all(self, actions: Iterable[tuple[str, Action]]) -> list[Acted | Refused]:
        """Many actions, in order and in one commit. One that is refused does not stop the others."""
        listed = list(actions)
        return self._handle.share(self._handle.call(commands.act_all, listed, self._memory, rows=len(listed)))

    def enter(self, battlefield: str, member: str) -> Acted:
        return self.act(battlefield, Enter(member=member))

    def set_team(self, battlefield: str, member: str, heroes: Iterable[str]) -> Acted:
        team = (heroes,) if isinstance(heroes, str) else tuple(heroes)
        return self.act(battlefield, SetTeam(member=member, heroes=team))

    def march(self, battlefield: str, member: str, to: str) -> Acted:
        return self.act(battlefield, March(member=member, to=to))

    def speed_up(self, battlefield: str, member: str) -> Acted:
        return self.act(battlefield, SpeedUp(member=member))

    def attack(self, battlefield: str, member: str, target: str) -> Acted:
        return self.act(battlefield, Attack(member=member, target=target))

    def besiege(self, battlefield: str, member: str) -> Acted:
        return self.act(battlefield, Besiege(member=member))

    def revive(self, battlefield: str, member: str) -> Acted:
        return self.act(battlefield, Revive(member=member))

    def feed(self, battlefield: str, *, after: int = 0, limit: int = 1_000) -> list[BattleEvent]:
        """The battlefield's events past a position, without anything secret."""
        check_range(0, 2**31 - 1, after=after)
        check_range(1, LONGEST_FEED, limit=limit)
        return self._handle.read(queries.feed, battlefield, after, limit)

    def state(self, battlefield: str, *, at: Time | None = None) -> BattleState:
        """How things stand now, or stood at a time. A time to come means now."""
        moment = None if at is None else self._handle.moment(at)
        return self._handle.read(queries.state, battlefield, moment, self._memory.bookmarks)

    def picture(
        self, battlefield: str, *, at: Time | None = None, language: str = "en", scores: bool = True
    ) -> str:
        """The state as SVG, in `en` or `zh`. Without `scores` it is the map alone."""
        return battle_picture(self.state(battlefield, at=at), language, scores=scores)

    def simulate(self, *battlefields: str, seed: int = 0, pace: int = bots.PACE.seconds) -> Outcome:
        """On a manual clock, let bots play to the end, each acting at most once in `pace` seconds.

        A battlefield whose start has passed without a player is first postponed.
        """
        check_range(1, 600, pace=pace)
        # Many commits, which one retry key could not cover. Calling again goes on where it stopped.
        handle = replace(self._handle, retry_key=None)
        turns, last, notes = handle.write(simulation.prepare, list(dict.fromkeys(one_by_one(battlefields))))
        fought, first = list(turns), min(turns.values(), default=last)
        while turns:
            now = min(turns.values())
            due = [name for name in turns if turns[name] == now]
            handle.write(clock.turn, now)
            turns = {name: moment for name, moment in turns.items() if moment != now}
            turns |= handle.write(simulation.turn, due, seed, timedelta(seconds=pace), self._memory)
            if handle.progress:
                total = int((last - first).total_seconds())
                handle.progress("Playing", int((now - first).total_seconds()) if turns else total, total)
        for name in fought:
            best = self.state(name).clubs[0]
            notes.append(
                phrase(
                    "{name}: {best} came first with {score:,}", name=name, best=best.name, score=best.score
                )
            )
        return Outcome(
            len(fought),
            phrase("bots played {battlefields}", battlefields=counted(len(fought), "battlefield")),
            tuple(notes),
        )
