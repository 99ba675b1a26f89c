"""Seasons and the clock, lists of fixtures, and the rulebook."""

from collections.abc import Iterator
from typing import Any

from fastapi import Response
from starlette.datastructures import FormData

from season import League, Outcome, ReadOptions, Rulebook, Upload, built_in_rulebooks, rulebook_text
from season.api.doors import foresight, founding
from season.api.doors.arguments import island_moves
from season.web.pages.guards import MaybeCount, Organiser, field
from season.web.pages.organiser import fields, offers
from season.web.pages.organiser.actions import Action, router_for
from season.web.pages.organiser.clubs import asked, several_islands
from season.web.pages.organiser.fields import FILE, REASON, Field
from season.web.pages.viewer import Viewer

_SEASONS, _FIXTURES, _RULES = "/organiser/seasons", "/organiser/fixtures", "/organiser/rules"
_DIFFERENCES_SHOWN = 200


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


def _rulebook(viewer: Viewer, sent: FormData) -> Upload:
    if name := field(sent, "shipped"):
        return Upload(name, rulebook_text(name).encode())
    return fields.upload(viewer, sent)


def _adopt(
    league: League, rules: Upload, reason: str, shipped: str = "", moves: tuple[str, ...] = ()
) -> Outcome:
    return league.use_rules(rules, reason=reason, moves=island_moves(moves))


def differences(before: Any, after: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """The keys of two rulebooks whose values differ. Items of a list are matched by id, or else by place."""
    if isinstance(before, Rulebook):
        before, after = (book.model_dump(mode="json", by_alias=True) for book in (before, after))
    if all(isinstance(side, list) and side and isinstance(side[0], dict) for side in (before, after)):
        before, after = (
            {one.get("id", str(at)): one for at, one in enumerate(side, 1)} for side in (before, after)
        )
        if list(before) != list(after):
            yield path, list(before), list(after)
        before, after = (
            {name: side[name] for name in side if name in before and name in after}
            for side in (before, after)
        )
    if isinstance(before, dict) and isinstance(after, dict):
        for name in before | after:
            yield from differences(before.get(name), after.get(name), f"{path}.{name}".lstrip("."))
    elif before != after:
        yield path, before, after


def _rule_changes(before: League, after: League) -> dict[str, object]:
    return {"rule_changes": [*differences(before.rulebook(), after.rulebook())][:_DIFFERENCES_SHOWN]}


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
_SHIPPED = asked("shipped", choices=lambda viewer: [(name, name) for name in built_in_rulebooks()])
ADOPT = _course(
    "use-rules",
    _adopt,
    Field("rules", "rulebook", read=_rulebook),
    _SHIPPED,
    asked("moves", "lines"),
    REASON,
    back=_RULES,
    compared=_rule_changes,
)
POSTPONING = tuple(action for action in SEASONS if action.method is League.postpone_season)
router = router_for((*SEASONS, *CLOCK, LIST, ADOPT))


@router.get(_SEASONS)
def seasons(viewer: Organiser) -> Response:
    rows, health = viewer.league.seasons()[::-1], viewer.league.health()
    return viewer.page("organiser/seasons", rows=rows, actions=SEASONS, clock=CLOCK, next_due=health.next_due)


@router.get(_FIXTURES)
def fixtures(viewer: Organiser) -> Response:
    rows = sorted(viewer.league.fixtures(open=True), key=lambda row: row.starts or viewer.about.now)
    return viewer.page("organiser/fixtures", rows=rows, actions=[LIST] if takes_lists(viewer) else [])


@router.get(_RULES)
def rules(viewer: Organiser) -> Response:
    book, season = viewer.titles.book(), viewer.about.season
    older = season if season and viewer.titles.book(season) != book else None
    return viewer.page("organiser/rules", book=book, text=founding.as_toml(book), older=older, adopt=ADOPT)


@router.get(f"{_RULES}.toml")
def rules_file(viewer: Organiser, season: MaybeCount = None) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="rulebook.toml"', "Cache-Control": "no-store"}
    return Response(
        founding.as_toml(viewer.league.rulebook(season)), headers=headers, media_type="application/toml"
    )
