"""From what was reported of a battlefield to places and points."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby

from domain.amounts import ZERO, plain
from domain.errors import Refusal
from domain.league.fixture import Fixture, NoResultYet
from domain.league.fixture_events import Figure, Line, Status
from domain.league.rulebook import Scoring, Stage
from domain.phrases import phrase, series


class BadResult(Refusal):
    def __init__(self, cause: str, club: str | None = None) -> None:
        super().__init__(cause)
        self.club = club
        """Whose line is at fault, if one club's is."""


@dataclass(slots=True)
class Report:
    score: Decimal | None = None
    place: int | None = None
    status: Status | None = None
    bonus: Decimal = ZERO
    unplaced: bool = False
    """It took part and took no place, as a driver who did not finish."""
    extra_time: bool = False
    penalties: int | None = None
    fair_play: Decimal | None = None


def score(
    clubs: Sequence[str], reports: Mapping[str, Report], stage: Stage, scoring: Scoring
) -> tuple[Line, ...]:
    """A battlefield's result, best first. `clubs` come by seed, which decides between equal scores."""
    if missing := [club for club in clubs if club not in reports]:
        names = ", ".join(map(repr, missing[:20]))
        raise BadResult(
            phrase(
                "the result leaves out {left_out}; give each a score, or the status no-show", left_out=names
            )
        )
    shown = [club for club in clubs if not reports[club].status and not reports[club].unplaced]
    scoring = stage.scoring or scoring
    _check_shoot_out(shown, reports, stage)
    _check_games([made for club in shown if (made := reports[club].score) is not None], stage)
    places = _places(shown, reports, stage, scoring)
    earned = _earned(places, reports, stage, scoring)
    lines = []
    for club in sorted(clubs, key=lambda club: places.get(club, len(clubs) + 1)):
        report, place = reports[club], places.get(club)
        lines.append(
            Line(
                club=club,
                place=place,
                score=(report.score or ZERO) if place else None,
                points=plain(earned.get(club, ZERO) * stage.weight + report.bonus),
                status=report.status,
                extra_time=report.extra_time,
                penalties=report.penalties,
                fair_play=report.fair_play,
            )
        )
    return tuple(lines)


def walkover(club: str, stage: Stage, scoring: Scoring) -> tuple[Line, ...]:
    """A club that is alone in its battlefield wins it."""
    return score([club], {club: Report()}, stage, scoring)


def _check_shoot_out(shown: list[str], reports: Mapping[str, Report], stage: Stage) -> None:
    kicks = [report.penalties for report in reports.values() if report.penalties is not None]
    if not kicks and not any(report.extra_time for report in reports.values()):
        return
    if not stage.head_to_head or len(shown) != 2:
        raise BadResult(phrase("only a match that both sides played has extra time or penalties"))
    if len(kicks) == 1:
        raise BadResult(phrase("give the penalties of both sides, or of neither"))
    if kicks and kicks[0] == kicks[1]:
        raise BadResult(
            phrase(
                "a shoot-out needs a winner, and cannot end {kicks}–{against}",
                kicks=kicks[0],
                against=kicks[1],
            )
        )
    first, second = (reports[club].score for club in shown)
    if kicks and first != second and not _is_a_leg(stage):
        raise BadResult(
            phrase(
                "a shoot-out follows a level score, not {first}–{second}; leave its goals out of the score",
                first=first,
                second=second,
            )
        )


def _is_a_leg(stage: Stage) -> bool:
    """Its shoot-out then decides the tie, and nothing about the match."""
    return stage.knockout and stage.may_draw


def _check_games(scores: list[Decimal], stage: Stage) -> None:
    if not stage.best_of or len(scores) != 2:
        return
    enough = stage.best_of // 2 + 1
    ends = [(enough, lost) for lost in range(stage.best_of - enough + 1)]
    ends += [] if stage.best_of % 2 else [(enough - 1, enough - 1)]
    if not any(max(scores) == won and min(scores) == lost for won, lost in ends):
        listed = [f"{won}–{lost}" for won, lost in ends]
        possible = (
            series(listed, " or ")
            if len(listed) < 5
            else phrase("between {listed} and {last}", listed=listed[0], last=listed[-1])
        )
        raise BadResult(
            phrase(
                "a best of {best_of} cannot end {high}–{low}; in games won, it ends {possible}",
                best_of=stage.best_of,
                high=max(scores),
                low=min(scores),
                possible=possible,
            )
        )


def _places(
    shown: list[str], reports: Mapping[str, Report], stage: Stage, scoring: Scoring
) -> dict[str, int]:
    stated = {club: place for club in shown if (place := reports[club].place) is not None}
    scores = {club: made for club in shown if (made := reports[club].score) is not None}
    may_share = stage.may_draw if stage.head_to_head else scoring.share_places
    if stated:
        if len(stated) < len(shown) or stated != _ranked(stated, may_share):
            raise _wrong_places(shown, stated, scoring.share_places and not stage.head_to_head)
        return stated
    if len(shown) > 1 and len(scores) < len(shown):
        club = next(club for club in shown if club not in scores)
        raise BadResult(phrase("{club!r} has no score; give it one, or the status no-show", club=club), club)
    if stage.head_to_head and len(shown) == 2 and scores[shown[0]] == scores[shown[1]] and not may_share:
        if reports[shown[0]].penalties is None:
            raise BadResult(
                phrase(
                    "a knockout match needs a winner: with equal scores, give the places 1 and 2, or the penalties"
                )
            )
        return _ranked({club: -(reports[club].penalties or 0) for club in shown}, False)
    return _ranked({club: -scores.get(club, ZERO) for club in shown}, may_share)


def _ranked(keys: Mapping[str, Decimal | int], share: bool) -> dict[str, int]:
    """Places, the lowest key first. Equal keys share one (1, 2, 2, 4), or else keep their order."""
    places: dict[str, int] = {}
    for _, level in groupby(sorted(keys, key=keys.__getitem__), keys.__getitem__):
        first = len(places) + 1
        for club in level:
            places[club] = first if share else len(places) + 1
    return places


def _wrong_places(shown: list[str], stated: Mapping[str, int], shared: bool) -> BadResult:
    rule = phrase("places must be 1 to {count}, one for each club that showed", count=len(shown))
    if shared and len(stated) == len(shown):
        due = _ranked(stated, True)
        club = next(club for club in due if due[club] != stated[club])
        return BadResult(
            phrase(
                "shared places go as in 1, 2, 2, 4, so {club!r} has place {due}", club=club, due=due[club]
            ),
            club,
        )
    holders: dict[int, str] = {}
    for club in shown:
        if club not in stated:
            return BadResult(phrase("{rule}: {club!r} has none", rule=rule, club=club), club)
        if holders.setdefault(stated[club], club) != club and not shared:
            return BadResult(
                phrase(
                    "{rule}: {holders!r} and {club!r} both have place {stated}",
                    rule=rule,
                    holders=holders[stated[club]],
                    club=club,
                    stated=stated[club],
                ),
                club,
            )
    gap = min(set(range(1, len(shown) + 1)) - holders.keys())
    return BadResult(phrase("{rule}: nobody has place {gap}", rule=rule, gap=gap), holders[max(holders)])


def _earned(
    places: Mapping[str, int], facts: Mapping[str, Report | Line], stage: Stage, scoring: Scoring
) -> dict[str, Decimal]:
    if not stage.head_to_head:
        worth = {place: _worth(place, clubs, scoring) for place, clubs in Counter(places.values()).items()}
        return {club: worth[place] for club, place in places.items()}
    kicks = {club: goals for club in places if (goals := facts[club].penalties) is not None}
    if kicks and not _is_a_leg(stage):
        best = max(kicks.values())
        paid = {c: scoring.shoot_out_win if kicks[c] == best else scoring.shoot_out_loss for c in kicks}
        return {club: scoring.draw if points is None else points for club, points in paid.items()}
    if list(places.values()) == [1, 1]:
        return dict.fromkeys(places, scoring.draw)
    win, loss = scoring.win, scoring.loss
    if any(facts[club].extra_time for club in places):
        win = win if scoring.extra_time_win is None else scoring.extra_time_win
        loss = loss if scoring.extra_time_loss is None else scoring.extra_time_loss
    return {club: win if place == 1 else loss for club, place in places.items()}


def _worth(place: int, clubs: int, scoring: Scoring) -> Decimal:
    """What each gets of the clubs that hold a place, to as many decimals as a rulebook's points may have."""
    if clubs == 1:
        return scoring.places[place - 1] if place <= len(scoring.places) else ZERO
    return round(sum(scoring.places[place - 1 : place - 1 + clubs], ZERO) / clubs, 4)


def not_drawn(club: str, fixture: Fixture) -> BadResult:
    return BadResult(phrase("{club!r} was not drawn in {battlefield}", club=club, battlefield=fixture.name))


def without(club: str, fixture: Fixture, stage: Stage, scoring: Scoring) -> tuple[Line, ...]:
    """The same result with `club` disqualified: those behind it move up, and bonuses and fair play stay.

    A match is then won outright, however long it took.
    """
    if club not in fixture.draw.clubs:
        raise not_drawn(club, fixture)
    if fixture.state != "finished":
        raise NoResultYet(
            "{battlefield} has no result; give {club} the status disqualified when it has one",
            battlefield=fixture.name,
            club=club,
        )
    lines = {line.club: line for line in fixture.lines}
    had = {line.club: line.place for line in fixture.lines if line.place}
    earned = _earned(had, lines, stage, stage.scoring or scoring)
    places = _ranked({other: place for other, place in had.items() if other != club}, True)
    reports = {}
    for other, line in lines.items():
        bonus, place = line.points - earned.get(other, ZERO) * stage.weight, places.get(other)
        reports[other] = Report(line.score, place, line.status, bonus, not place, fair_play=line.fair_play)
    reports[club] = Report(status="disqualified", fair_play=lines[club].fair_play)
    return score(list(lines), reports, stage, scoring)


def rank_members(figures: Iterable[Figure]) -> tuple[Figure, ...]:
    """Personal ranks: by score, then kills, then fewest deaths, then member id."""
    order = sorted(figures, key=lambda figure: (-figure.score, -figure.kills, figure.deaths, figure.member))
    return tuple(figure.model_copy(update={"rank": rank}) for rank, figure in enumerate(order, 1))
