"""From what was reported of a battlefield to places and points."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from domain.amounts import ZERO, plain
from domain.errors import Refusal
from domain.league.fixture import Figure, Fixture, Line, NoResultYet, Status
from domain.league.rulebook import Scoring, Stage


class BadResult(Refusal):
    def __init__(self, cause: str, club: str | None = None) -> None:
        super().__init__(cause)
        self.club = club
        """Whose line is at fault, if one club's is."""


@dataclass(frozen=True, slots=True)
class Report:
    score: Decimal | None = None
    place: int | None = None
    status: Status | None = None
    bonus: Decimal = ZERO
    unplaced: bool = False
    """It took part and took no place, as a driver who did not finish."""


def score(
    clubs: Sequence[str], reports: Mapping[str, Report], stage: Stage, scoring: Scoring
) -> tuple[Line, ...]:
    """A battlefield's result, best first. `clubs` come by seed, which decides between equal scores."""
    if missing := [club for club in clubs if club not in reports]:
        names = ", ".join(map(repr, missing[:20]))
        raise BadResult(f"the result leaves out {names}; give each a score, or the status no-show")
    shown = [club for club in clubs if not reports[club].status and not reports[club].unplaced]
    places = _places(shown, reports, stage)
    scoring = stage.scoring or scoring
    drawn = stage.head_to_head and list(places.values()) == [1, 1]
    lines = []
    for club in sorted(clubs, key=lambda club: places.get(club, len(clubs) + 1)):
        report, place = reports[club], places.get(club)
        earned = _earned(place, drawn, stage, scoring) * stage.weight + report.bonus
        made = (report.score or ZERO) if place else None
        lines.append(Line(club=club, place=place, score=made, points=plain(earned), status=report.status))
    return tuple(lines)


def walkover(club: str, stage: Stage, scoring: Scoring) -> tuple[Line, ...]:
    """A club that is alone in its battlefield wins it."""
    return score([club], {club: Report()}, stage, scoring)


def _places(shown: list[str], reports: Mapping[str, Report], stage: Stage) -> dict[str, int]:
    stated = {club: place for club in shown if (place := reports[club].place) is not None}
    scores = {club: made for club in shown if (made := reports[club].score) is not None}
    if stated:
        given = sorted(stated.values())
        if given != list(range(1, len(shown) + 1)) and not (stage.may_draw and given == [1, 1]):
            raise _wrong_places(shown, stated)
        return stated
    if len(shown) > 1 and len(scores) < len(shown):
        club = next(club for club in shown if club not in scores)
        raise BadResult(f"{club!r} has no score; give it one, or the status no-show", club)
    if stage.head_to_head and len(shown) == 2 and scores[shown[0]] == scores[shown[1]]:
        if not stage.may_draw:
            raise BadResult("a knockout match needs a winner: with equal scores, give the places 1 and 2")
        return dict.fromkeys(shown, 1)
    order = sorted(shown, key=lambda club: -scores.get(club, ZERO))
    return {club: place for place, club in enumerate(order, 1)}


def _wrong_places(shown: list[str], stated: Mapping[str, int]) -> BadResult:
    rule = f"places must be 1 to {len(shown)}, one for each club that showed"
    holders: dict[int, str] = {}
    for club in shown:
        if club not in stated:
            return BadResult(f"{rule}: {club!r} has none", club)
        if holders.setdefault(stated[club], club) != club:
            return BadResult(
                f"{rule}: {holders[stated[club]]!r} and {club!r} both have place {stated[club]}", club
            )
    gap = min(set(range(1, len(shown) + 1)) - holders.keys())
    return BadResult(f"{rule}: nobody has place {gap}", holders[max(holders)])


def _earned(place: int | None, drawn: bool, stage: Stage, scoring: Scoring) -> Decimal:
    if place is None:
        return ZERO
    if stage.head_to_head:
        return scoring.draw if drawn else scoring.win if place == 1 else scoring.loss
    return scoring.places[place - 1] if place <= len(scoring.places) else ZERO


def without(club: str, fixture: Fixture, stage: Stage, scoring: Scoring) -> tuple[Line, ...]:
    """The same result with `club` disqualified: those behind it move up, and bonuses stay."""
    if club not in fixture.draw.clubs:
        raise BadResult(f"{club!r} was not drawn in {fixture.name}")
    if fixture.state != "finished":
        raise NoResultYet(
            f"{fixture.name} has no result; give {club} the status disqualified when it has one"
        )
    lines = fixture.lines
    drawn = stage.head_to_head and [line.place for line in lines] == [1, 1]
    reports, place = {}, 0
    for line in lines:
        placed = line.place is not None and line.club != club
        place += placed
        bonus = line.points - _earned(line.place, drawn, stage, stage.scoring or scoring) * stage.weight
        reports[line.club] = Report(line.score, place if placed else None, line.status, bonus, not placed)
    reports[club] = Report(status="disqualified")
    return score([line.club for line in lines], reports, stage, scoring)


def rank_members(figures: Iterable[Figure]) -> tuple[Figure, ...]:
    """Personal ranks: by score, then kills, then fewest deaths, then member id."""
    order = sorted(figures, key=lambda figure: (-figure.score, -figure.kills, figure.deaths, figure.member))
    return tuple(figure.model_copy(update={"rank": rank}) for rank, figure in enumerate(order, 1))
