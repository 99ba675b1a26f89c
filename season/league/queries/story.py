"""Events as sentences. Told for one club, they read as its story."""

from collections.abc import Callable, Sequence
from datetime import datetime

from domain.events import Event
from domain.league import club as clubs
from domain.league import entries, fixture, league, rounds
from domain.league.ledger import Grant, RewardsGranted
from domain.text import counted

Show = Callable[[datetime], str]


def tell(event: Event, club: str | None, show: Show) -> str | None:
    """None for an event that is not the league's own, such as a move in a battle."""
    if isinstance(event, clubs.ClubEvent):
        text: str | None = f"{event.club} {_of_club(event)}"
    elif isinstance(event, fixture.FixtureEvent):
        text = _of_battlefield(event, club, show)
    elif event.topic.startswith(("run.started.", "run.ended.")):
        from season.runs.story import tell_of_run

        text = tell_of_run(event)
    else:
        text = _of_entries(event, club) or _of_round(event, show) or _of_league(event)
    reason = getattr(event, "reason", None)
    return f"{text}: {reason}" if text and reason else text


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def _of_club(event: clubs.ClubEvent) -> str:
    match event:
        case clubs.ClubRegistered():
            return f"registered as {event.name}, on {event.island}"
        case clubs.ClubUpdated():
            order = "with" if event.auto_signup else "without"
            return f"is now {event.name}, of {event.region or 'no region'}, {order} a standing order"
        case clubs.ClubPlaced():
            return f"was placed on {event.island}"
        case clubs.ClubMoved():
            return f"was {'promoted' if event.up else 'relegated'} from {event.origin} to {event.island}"
        case clubs.MembersChanged():
            parts = (("gained", event.joined), ("updated", event.updated), ("lost", event.left))
            return ", ".join(f"{verb} {counted(len(who), 'member')}" for verb, who in parts if who)
        case clubs.RosterPicked():
            return (
                f"picked {counted(len(event.members), 'member')}" if event.members else "fields its strongest"
            )
        case clubs.RosterSet():
            why = "" if event.current else ", without those whom another club holds"
            return f"has roster {event.roster}, of {counted(len(event.members), 'member')}{why}"
    return "disbanded"


def _of_line(line: fixture.Line, lines: Sequence[fixture.Line], match: bool) -> str:
    other = next((other for other in lines if other.club != line.club), None)
    if line.place is None:
        how = {"no-show": "did not show", "disqualified": "was disqualified"}.get(
            line.status or "", "took no place"
        )
    elif match and other and other.place:
        verb = "drew with" if other.place == line.place else "beat" if line.place == 1 else "lost to"
        how = f"{verb} {other.club} {line.score}-{other.score}"
    else:
        how = f"came {ordinal(line.place)} of {len(lines)}" + (
            f" with a score of {line.score}" if line.score else ""
        )
    return f"{line.club} {how}" + (f" ({line.points:+} points)" if line.points else "")


def _of_battlefield(event: fixture.FixtureEvent, club: str | None, show: Show) -> str:
    name = event.battlefield
    match event:
        case fixture.BattlefieldDrawn():
            who = " v ".join(event.clubs) if event.match else counted(len(event.clubs), "club")
            return (
                f"{f'{club} was drawn in' if club else 'drew'} {name} ({who}), starting {show(event.starts)}"
            )
        case fixture.ResultRecorded() | fixture.ResultAmended():
            line = next(line for line in event.lines if club in (None, line.club))
            how = ", amended" if isinstance(event, fixture.ResultAmended) else ""
            how = ", a walkover" if len(event.clubs) == 1 else how
            return f"{_of_line(line, event.lines, event.match)} in {name}{how}"
        case fixture.BattlefieldVoided():
            return f"{name} is void"
        case fixture.BattlefieldReplaced():
            return f"{name} was replaced"
        case fixture.BattlefieldPostponed():
            return f"{name} was postponed to {show(event.starts)}"
        case fixture.FiguresRecorded():
            best = [f" ({f.member} came {ordinal(f.rank)})" for f in event.figures if club in (None, f.club)]
            return f"{counted(len(event.figures), 'member')} ranked in {name}{''.join(best[:1])}"
    return f"{name} has its first player"


def _of_grant(grant: Grant) -> str:
    whom = " for each member" if grant.roster else f" for {grant.member}" if grant.member else ""
    return f"{grant.amount} {grant.item}{whom}"


def _of_entries(event: Event, club: str | None) -> str | None:
    match event:
        case entries.SignedUp():
            return f"{event.club} signed up for {event.round}"
        case entries.Withdrew():
            return f"{event.club} withdrew from {event.round}"
        case entries.PointsAdjusted():
            return f"{event.club} was given {event.points:+} points"
        case entries.ClubsSeated():
            own = [f", seeded {s.seed}" if s.seed else "" for s in event.seats if s.club == club]
            who = club or counted(len(event.seats), "club")
            return f"{who} began season {event.season} on {event.island}{''.join(own)}"
        case entries.RostersLocked():
            verb = "froze" if event.frozen else "locked"
            for entry in (entry for entry in event.entries if entry.club == club):
                how = "by its standing order " if entry.standing_order else ""
                return f"{club} was entered {how}in {event.round}" + (
                    f" and {verb} roster {entry.roster}" if entry.roster else ""
                )
            return f"{counted(len(event.entries), 'club')} {verb} rosters for {event.round}"
        case entries.ClubsRouted():
            for way in (way for way in event.ways if way.club == club):
                ended = "finished first in" if way.out == 1 and event.last else "went out in"
                fate = f"{ended} {event.round}" if way.out else f"no longer goes on from {event.round}"
                return f"{club} goes on to {way.onward}" if way.onward else f"{club} {fate}"
            sent, out = sum(bool(way.onward) for way in event.ways), sum(bool(way.out) for way in event.ways)
            return f"{event.round} sent {sent} on and put {out} out"
        case entries.ClubsFinished():
            own = [f"{club} finished {ordinal(f.rank)}" for f in event.finishes if f.club == club]
            who = own[0] if own else f"ranks {event.finishes[0].rank} to {event.finishes[-1].rank} are final"
            return f"{who} on {event.island} in season {event.season}"
        case RewardsGranted():
            own = [_of_grant(grant) for grant in event.grants if grant.club == club]
            what = (
                f"{club} was granted {', '.join(own)}"
                if own
                else f"{counted(len(event.grants), 'grant')} made"
            )
            source, _, kind = event.source.partition(".")
            return f"{what} for {f'its {kind} in ' if kind and club else ''}{source}"
    return None


def _of_round(event: Event, show: Show) -> str | None:
    match event:
        case rounds.IslandPlanned():
            return (
                f"planned {counted(len(event.rounds), 'round')} on {event.island} for season {event.season}"
            )
        case rounds.SignupOpened():
            return f"sign-up opened for {event.round}"
        case rounds.RoundLocked():
            return f"{event.round} locked with {counted(event.entrants, 'club')}"
        case rounds.RoundDrawn():
            return f"{event.round} was drawn into {counted(event.battlefields, 'battlefield')}"
        case rounds.RoundStarted():
            return f"{event.round} started"
        case rounds.RoundSettled():
            return f"{event.round} settled"
        case rounds.RoundLate():
            return f"{event.round} is late: {event.cause}"
        case rounds.RoundPostponed():
            return f"{event.round} was postponed to {show(event.moments.starts)}"
        case rounds.RoundRewound():
            return f"{event.round} will be {'drawn' if event.to == 'locked' else 'locked'} again"
    return None


def _of_league(event: Event) -> str | None:
    match event:
        case league.LeagueCreated():
            clock = "a manual" if event.manual_clock else "the real"
            return f"the league was made, in {event.timezone}, on {clock} clock"
        case league.RulebookAdopted():
            return f"adopted the rulebook {event.rulebook.name} (revision {event.revision})"
        case league.WentLive():
            return "the league went onto the real clock"
        case league.SeasonScheduled():
            return f"season {event.season} was scheduled for {event.month}"
        case league.SeasonOpened():
            return f"season {event.season} opened"
        case league.SeasonClosed():
            return f"season {event.season} closed"
    return None
