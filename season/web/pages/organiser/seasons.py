"""Seasons and the clock, and lists of fixtures."""

from typing import Any

from fastapi import Response

from season import League, Outcome, ReadOptions, Upload
from season.api.doors import foresight
from season.web.pages.guards import Organiser
from season.web.pages.organiser import offers
from season.web.pages.organiser.actions import Action, router_for
from season.web.pages.organiser.clubs import asked, several_islands
from season.web.pages.organiser.fields import FILE, REASON, Field
from season.web.pages.viewer import Viewer

_SEASONS, _FIXTURES = "/organiser/seasons", "/organiser/fixtures"


def _by_months(viewer: Viewer) -> bool:
    return viewer.titles.book().calendar.kind == "month"


def _by_dates(viewer: Viewer) -> bool:
    return not _by_months(viewer)


def _is_manual(viewer: Viewer) -> bool:
    return viewer.about.clock == "manual"


def _unplayed(viewer: Viewer) -> offers.Offered:
    rows = (row for row in viewer.league.seasons() if row.state != "closed")
    return [(row.season, viewer.words.say("common.season", season=row.season)) for row in rows]


def takes_lists(viewer: Viewer) -> bool:
    return all(stage.head_to_head for stage in offers.stages(viewer))


def _import_list(
    league: League, rows: Upload, options: ReadOptions, island: str | None = None, complete: str = ""
) -> Outcome:
    whole = {"yes": True, "no": False}.get(complete)
    return league.import_fixtures(rows, island=island, complete=whole, options=options)


def _completeness(viewer: Viewer) -> offers.Offered:
    return [(word, viewer.words.say(f"manage.field.complete.{word}")) for word in ("yes", "no")]


def _course(key: str, method: Any, *questions: Field, back: str = _SEASONS, **more: Any) -> Action:
    return Action(f"manage.{key}", method, questions, back=back, foreseen=True, **more)


_MONTH, _COUNT = asked("month", "month", required=True), asked("seasons", "whole", limits=(1, 120))
_DAY = Field("month", "time", "manage.field.begins")
_WHICH = Field("season", "whole", choices=_unplayed)
SEASONS = (
    _course("start", League.start),
    _course("schedule-months", League.schedule, _MONTH, _COUNT, applies=_by_months),
    _course("schedule", League.schedule, _DAY, _COUNT, applies=_by_dates),
    _course(
        "postpone-month",
        League.postpone_season,
        _WHICH,
        _MONTH,
        REASON,
        applies=lambda v: _by_months(v) and _unplayed(v),
    ),
    _course(
        "postpone-season",
        League.postpone_season,
        _WHICH,
        _DAY,
        REASON,
        applies=lambda v: _by_dates(v) and _unplayed(v),
    ),
    _course(
        "import-history",
        League.import_history,
        FILE,
        applies=lambda v: not _unplayed(v) and not offers.is_live(v),
    ),
)
CLOCK = (
    _course("turn-clock", foresight.turn_clock, Field("to", "time", "desk.advance_to"), applies=_is_manual),
    _course("go-live", League.go_live, applies=_is_manual),
)
LIST = _course(
    "import-fixtures",
    _import_list,
    FILE,
    asked("island", choices=several_islands),
    asked("complete", choices=_completeness),
    back=_FIXTURES,
)
POSTPONING = tuple(action for action in SEASONS if action.method is League.postpone_season)
router = router_for((*SEASONS, *CLOCK, LIST))


@router.get(_SEASONS)
def seasons(viewer: Organiser) -> Response:
    rows, health = viewer.league.seasons()[::-1], viewer.league.health()
    return viewer.page("organiser/seasons", rows=rows, actions=SEASONS, clock=CLOCK, next_due=health.next_due)


@router.get(_FIXTURES)
def fixtures(viewer: Organiser) -> Response:
    rows = sorted(viewer.league.fixtures(open=True), key=lambda row: row.starts or viewer.about.now)
    return viewer.page("organiser/fixtures", rows=rows, actions=[LIST] if takes_lists(viewer) else [])
