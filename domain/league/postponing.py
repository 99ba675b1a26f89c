"""What may be given another time, and what a new start does to the other moments and rounds."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta

from domain.league.fixture import Fixture
from domain.league.league import Season
from domain.league.plans import Moments
from domain.league.redo import played_in
from domain.league.rounds import CannotPostpone, Phase, Round
from domain.league.rulebook import Calendar
from domain.league.season import IslandSeason
from domain.phrases import phrase

Show = Callable[[datetime], str]


def must_be_possible(
    season: IslandSeason, round_: Round, fixture: Fixture | None, to: datetime, now: datetime, show: Show
) -> None:
    """A match that has not begun may be put earlier too, as far as the end of the rounds that it waits for."""
    if fixture and len(fixture.draw.clubs) == 1:
        raise CannotPostpone(
            "{battlefield} is a walkover, with no battle to give a new date", battlefield=fixture.name
        )
    name, earliest = (
        (fixture.name, round_.moments and round_.moments.starts)
        if fixture
        else (round_.id, round_.planned_start)
    )
    match = season.stage(round_).head_to_head or not round_.moments
    if match and earliest:
        before = (season.island.rounds[other] for other in round_.plan.after)
        earliest = min(
            earliest,
            max((r.moments.ends for r in before if r.moments and r.phase < Phase.SETTLED), default=now),
        )
    if to <= now or to < (earliest or now):
        why = phrase("cannot start so soon") if match else phrase("can only be put later")
        raise CannotPostpone(
            "{name} {why}: give a time after {time}", name=name, why=why, time=show(max(now, earliest or now))
        )


def dates_of(round_: Round) -> Moments:
    if round_.moments is None:
        raise CannotPostpone(
            "{round} has no date, and is played when it is ready; give one of its matches a time",
            round=round_.id,
        )
    return round_.moments


def length_of(round_: Round, calendar: Calendar) -> timedelta:
    """How long a battle of the round lasts."""
    return round_.moments.ends - round_.moments.starts if round_.moments else calendar.battle_length


def later_rounds(season: IslandSeason, round_: Round) -> list[Round]:
    """Of a tie or a group, only those that its clubs may go on to."""
    island = season.island
    later = [other for other in island.rounds.values() if other.week > round_.week]
    if round_.plan.tie or round_.plan.group:
        own = [round_.id, *(other.id for other in island.of_field(round_) if round_.plan.group)]
        theirs = {*own, *(other.id for other in island.depending_on(own))}
        later = [other for other in later if other.id in theirs]
    return [other for other in later if other.moments and other.phase < Phase.SETTLED]


def shifted(season: IslandSeason, round_: Round, by: timedelta, now: datetime, show: Show) -> Moments:
    """A whole round's new moments. What has been done keeps its time."""
    if played := played_in(season, round_):
        raise CannotPostpone(
            "{played} has a player or a result; postpone the other battlefields one by one, or name them "
            "all to `season refight`",
            played=played,
        )
    old, new = dates_of(round_), dates_of(round_).shifted(by)
    if old.signup_opens and new.signup_opens:
        if old.signup_opens <= now:
            # A sign-up that was due to be open stays so.
            new = new.model_copy(update={"signup_opens": min(old.signup_opens, new.signup_opens)})
        unanswered = round_.phase == Phase.PLANNED or (round_.phase == Phase.OPEN and not round_.late)
        if unanswered and new.locks <= now:
            soonest = show(now + (old.starts - old.locks))
            raise CannotPostpone(
                "{round} needs time for its sign-up: give a start after {soonest}",
                round=round_.id,
                soonest=soonest,
            )
    return (
        new.model_copy(update={"locks": old.locks, "draw": old.draw}) if round_.phase >= Phase.DRAWN else new
    )


def goes_along(fixture: Fixture, old: Moments, new: Moments) -> bool:
    """A battlefield moves with its round, unless it was itself postponed to later still."""
    return fixture.starts == old.starts or fixture.starts < new.starts


def must_not_clash(
    season: IslandSeason,
    round_: Round,
    starts: datetime,
    ends: datetime,
    in_play: Iterable[IslandSeason],
    *,
    advise: bool = True,
    match: Fixture | None = None,
) -> None:
    """With a round that its clubs may be in, or with a battlefield of one that was postponed by itself.

    For one `match`, a round that is drawn is in the way only if it has one of its clubs at that time.
    """
    for there, other in _may_share_clubs(season, round_, in_play):
        if other.phase < Phase.SETTLED:
            fields = [field for field in there.battlefields(other.id) if field.state == "open"]
            battles = [
                (f.starts, f.ends) for f in fields if not match or set(f.clubs) & set(match.draw.clubs)
            ]
            if other.moments and not (match and other.phase >= Phase.DRAWN):
                battles.append((other.moments.starts, other.moments.ends))
            if any(a and b and a < ends and starts < b for a, b in battles):
                later = advise and there is season and other.week > round_.week
                advice = phrase(", or add --with-later") if later else ""
                raise CannotPostpone(
                    "the clubs of {round} would be in {other} at the same time; choose another{advice}",
                    round=round_.id,
                    other=other.id,
                    advice=advice,
                )


def _may_share_clubs(
    season: IslandSeason, round_: Round, in_play: Iterable[IslandSeason]
) -> Iterator[tuple[IslandSeason, Round]]:
    """Other stages wait for a round or have other clubs, unless they went on before it was reopened."""
    for other in season.island.rounds.values():
        parted = other.week != round_.week and (other.reopened or round_.reopened)
        apart = other.plan.group != round_.plan.group or (other.plan.tie and other.week == round_.week)
        if other is not round_ and (parted or (other.plan.stage == round_.plan.stage and not apart)):
            yield season, other
    for there in (
        there for there in in_play if there.number != season.number and (there.closed or season.closed)
    ):
        yield from ((there, other) for other in there.island.rounds.values())


def made_late(season: IslandSeason, round_: Round, ends: datetime) -> list[Round]:
    """The rounds that wait for this one, and will miss their own moment if it ends then."""
    return [
        other
        for other in season.island.rounds.values()
        if round_.id in other.plan.after
        and other.moments
        and ends >= (other.moments.locks if other.moments.signup_opens else other.moments.starts)
    ]


def must_be_movable(
    season: Season, month: str, starts: datetime | None, islands: Iterable[IslandSeason]
) -> None:
    if season.state == "closed":
        raise CannotPostpone("season {season} has closed", season=season.number)
    if season.listed:
        raise CannotPostpone(
            "season {season} goes by a list: import that again, with its new dates", season=season.number
        )
    if season.state == "open" and season.ends:
        raise CannotPostpone(
            "season {season} has begun, and takes scores until its end", season=season.number
        )
    if month < season.month or (starts and season.starts and starts < season.starts):
        raise CannotPostpone(
            "season {season} is in {month}, and can only be put later",
            season=season.number,
            month=season.month,
        )
    for here in islands:
        for played in filter(None, (played_in(here, round_) for round_ in here.island.rounds.values())):
            raise CannotPostpone(
                "{played} has a player or a result, so only single rounds can be postponed now", played=played
            )


def will_be_late(rounds: Iterable[Round]) -> list[str]:
    return [phrase("{other} waits for it and will be late: postpone that too", other=r.id) for r in rounds]
