"""The rulebook, and changing it for the seasons to come."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fastapi import Response
from starlette.datastructures import FormData

from season import League, Outcome, Rulebook, Upload, built_in_rulebooks, rulebook_text
from season.api.doors import founding
from season.api.doors.arguments import island_moves
from season.web.pages.guards import MaybeCount, Organiser, field
from season.web.pages.organiser import answers, fields
from season.web.pages.organiser.actions import Action, router_for
from season.web.pages.organiser.clubs import asked
from season.web.pages.organiser.fields import REASON, Field
from season.web.pages.organiser.kinds import clash
from season.web.pages.typed import carried
from season.web.pages.viewer import Viewer

_RULES = "/organiser/rules"
_DIFFERENCES_SHOWN = 200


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
    if isinstance(before or {}, dict) and isinstance(after or {}, dict) and (before or after):
        before, after = before or {}, after or {}
        for name in before | after:
            yield from differences(before.get(name), after.get(name), f"{path}.{name}".lstrip("."))
    elif before != after:
        yield path, before, after


def _rule_changes(before: League, after: League) -> dict[str, object]:
    return {"rule_changes": [*differences(before.rulebook(), after.rulebook())][:_DIFFERENCES_SHOWN]}


def _answered(viewer: Viewer, sent: FormData) -> Upload:
    book = viewer.titles.book()
    if (kind := answers.kind_of(book)) is None:
        raise fields.fault(viewer, "no_questions")
    given = fields.values(viewer, answers.asked_again(kind, book), sent)
    if fault := clash(given):
        raise fields.fault(viewer, fault)
    return kind.answered(answers.written(book), given)


def _questions(viewer: Viewer, sent: FormData, problems: list[str]) -> Response:
    book = viewer.titles.book()
    if (kind := answers.kind_of(book)) is None:
        return viewer.redirect(_RULES)
    return viewer.page(
        "organiser/action",
        422 if problems else 200,
        action=replace(ANSWER, fields=(*answers.asked_again(kind, book), REASON)),
        given=carried(sent) if "reason" in sent else answers.given_by(book),
        back=_RULES,
        once="",
        problems=problems,
    )


_SHIPPED = asked("shipped", choices=lambda viewer: [(name, name) for name in built_in_rulebooks()])
ADOPT = Action(
    "manage.use-rules",
    _adopt,
    (Field("rules", "rulebook", read=_rulebook), _SHIPPED, asked("moves", "lines"), REASON),
    back=_RULES,
    foreseen=True,
    compared=_rule_changes,
)
ANSWER = replace(
    ADOPT,
    key="manage.change-rules",
    fields=(Field("rules", "none", read=_answered), REASON),
    applies=lambda viewer: answers.kind_of(viewer.titles.book()),
    form=_questions,
)
router = router_for((ANSWER, ADOPT))


@router.get(_RULES)
def rules(viewer: Organiser) -> Response:
    book, season = viewer.titles.book(), viewer.about.season
    older = season if season and viewer.titles.book(season) != book else None
    return viewer.page(
        "organiser/rules", book=book, text=founding.as_toml(book), older=older, answer=ANSWER, adopt=ADOPT
    )


@router.get(f"{_RULES}.toml")
def rules_file(viewer: Organiser, season: MaybeCount = None) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="rulebook.toml"', "Cache-Control": "no-store"}
    return Response(
        founding.as_toml(viewer.league.rulebook(season)), headers=headers, media_type="application/toml"
    )
