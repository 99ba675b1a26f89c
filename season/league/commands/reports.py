"""From a row of a file or a request to what `scoring` is told."""

from dataclasses import replace

from domain.amounts import amount
from domain.league import scoring, ties
from domain.league.fixture import Fixture
from domain.league.fixture_events import Line
from domain.league.scoring import BadResult, Report
from domain.phrases import phrase
from season.engine.transaction import Writing
from season.league.inputs import MatchInput, Number, ResultInput, Status, flag
from season.league.stored import place_of

_MOST_PENALTIES = 10**6


def of_line(row: ResultInput) -> Report:
    report = _report(row.score, "score", row.status)
    if row.place is not None and (type(row.place) is not int or row.place < 1):
        raise BadResult(phrase("place {place!r} is not a whole number from 1", place=row.place))
    if row.place is not None and row.status:
        raise BadResult(
            phrase(
                "{club!r} has both a place and the status {status}; take one out",
                club=row.club,
                status=row.status,
            )
        )
    return report if row.place is None else replace(report, place=row.place)


def of_match(row: MatchInput, home: str, away: str) -> dict[str, Report]:
    """`home` and `away` are the ids of its clubs."""
    if home == away:
        raise BadResult(phrase("{home!r} cannot play itself", home=home))
    reports = {}
    for club, side, score, status, penalties, fair_play in (
        (home, "home", row.home_score, row.home_status, row.home_penalties, row.home_fair_play),
        (away, "away", row.away_score, row.away_status, row.away_penalties, row.away_fair_play),
    ):
        if score is None and not (row.home_status or row.away_status):
            raise BadResult(phrase("{side}_score is empty", side=side))
        if penalties is not None and (type(penalties) is not int or not 0 <= penalties <= _MOST_PENALTIES):
            raise BadResult(
                phrase(
                    "penalties {penalties!r} is not a whole number from 0 to {most:,}",
                    penalties=penalties,
                    most=_MOST_PENALTIES,
                )
            )
        reports[club] = replace(
            _report(score, f"{side}_score", status),
            extra_time=flag(row.extra_time),
            penalties=penalties,
            fair_play=None if fair_play is None else amount(fair_play, f"{side}_fair_play"),
        )
    return reports


def _report(score: Number | None, name: str, status: Status | None) -> Report:
    if status not in (None, "no-show", "disqualified"):
        raise BadResult(phrase("status {status!r} is neither no-show nor disqualified", status=status))
    return Report(None if score is None else amount(score, name), status=status)


def lines_of(tx: Writing, fixture: Fixture, reports: dict[str, Report]) -> tuple[Line, ...]:
    season, stage = place_of(tx, fixture)
    try:
        lines = scoring.score(fixture.draw.clubs, reports, stage, season.scoring)
        ties.must_be_decided(season, season.island.rounds[fixture.draw.round], lines)
        return lines
    except BadResult as fault:
        raise BadResult(
            phrase("{battlefield}: {fault}", battlefield=fixture.name, fault=fault.phrase), club=fault.club
        ) from None
