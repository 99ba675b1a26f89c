"""Every correction of results, points and dates, and the page that lists them with the incidents."""

from dataclasses import replace

from fastapi import Response
from starlette.datastructures import FormData

from season import League
from season.web.pages.guards import Organiser, field
from season.web.pages.links import url
from season.web.pages.organiser import backups, incidents, offers, result_form, scores, seasons
from season.web.pages.organiser.actions import Action, router_for
from season.web.pages.organiser.fields import FILE, REASON, Field
from season.web.pages.organiser.offers import CLUB, SEASON, battlefields, has_battlefields
from season.web.pages.titles import season_of
from season.web.pages.viewer import Viewer

LISTED = 10
TO = Field("to", "time")
_ONE = Field("battlefields", label="field.battlefield")
_WAITING, _DECIDED = result_form.WAITING, ("finished", "void", "walkover")
_SPOILED = ("interrupted",)
_FOUGHT = (*_WAITING, *_SPOILED, "finished")
_VOIDABLE = (*_FOUGHT, "walkover")


def _dated(viewer: Viewer) -> offers.Offered:
    rounds = offers.rounds(viewer) if viewer.titles.book().calendar.dated else []
    return [*rounds, *battlefields(*_WAITING)(viewer)]


def _goes_by_lots(viewer: Viewer) -> bool:
    islands = viewer.titles.book().islands
    return any("lots" in (*island.table, *stage.table) for island in islands for stage in island.stages)


def _voided(viewer: Viewer, sent: FormData) -> object:
    """A round stands for its battlefields."""
    name = str(_ONE.value(viewer, sent))
    season = season_of(name)
    whole = viewer.titles.rounds(season).get(name) if season else None
    rows = viewer.league.fixtures(season=whole.season, island=whole.island) if whole else []
    return tuple(row.battlefield for row in rows if row.round == name and row.state in _VOIDABLE) or name


def _amended(viewer: Viewer, sent: FormData) -> object:
    return result_form.read(viewer, field(sent, "battlefield"), sent)


AMEND = Action(
    "act.amend",
    League.amend,
    (
        Field("rows", read=_amended),
        REASON,
    ),
    has_battlefields,
    form=lambda viewer, sent, problems: _amending(viewer, field(sent, "battlefield"), sent, problems),
)
RESULTS = (
    AMEND,
    Action("act.amend-file", League.amend, (FILE, REASON), has_battlefields),
    Action(
        "act.void",
        League.void,
        (replace(_ONE, choices=battlefields(*_VOIDABLE, together=_VOIDABLE), read=_voided), REASON),
        lambda viewer: (
            has_battlefields(viewer) and not all(stage.puts_out for stage in offers.stages(viewer))
        ),
    ),
    Action(
        "act.disqualify",
        League.disqualify,
        (
            CLUB,
            Field("battlefields", label="field.only_in", required=False, choices=battlefields("finished")),
            SEASON,
            REASON,
        ),
        has_battlefields,
    ),
    Action("act.adjust", League.adjust, (CLUB, Field("points", "number"), SEASON, REASON), has_battlefields),
    Action("act.adjust-file", League.import_adjustments, (FILE, SEASON), has_battlefields),
    Action("act.lots", League.draw_lots, (Field("clubs", "lines"), SEASON, REASON), _goes_by_lots),
    Action(
        "act.figures",
        League.import_figures,
        (FILE, Field("reason", label="field.replacing", required=False)),
        lambda viewer: any(stage.personal_rewards for stage in offers.stages(viewer)),
    ),
    scores.TAKE_BACK,
)
DATES = (
    Action(
        "act.postpone",
        League.postpone,
        (Field("round_or_battlefield", choices=_dated), TO, Field("with_later", "check"), REASON),
        has_battlefields,
    ),
    Action(
        "act.refight",
        League.refight,
        (replace(_ONE, choices=battlefields(*_FOUGHT, "void", together=_SPOILED)), TO, REASON),
        has_battlefields,
    ),
    Action(
        "act.accept",
        League.accept,
        (replace(_ONE, choices=battlefields(*_SPOILED, together=_SPOILED)), REASON),
        offers.held_up("interrupted"),
    ),
)
router = router_for(action for action in (*RESULTS, *DATES) if action is not scores.TAKE_BACK)


def _amending(viewer: Viewer, name: str, sent: FormData, problems: list[str]) -> Response:
    if name and (problems or "edit" in sent):
        return result_form.show(viewer, name, sent, problems)
    if name:
        return viewer.redirect(url("organiser", "battlefields", name))
    return viewer.page("organiser/amend", which=Field("battlefield", choices=battlefields(*_DECIDED)))


@router.get("/organiser/corrections")
def choose(viewer: Organiser) -> Response:
    groups = {
        "results": RESULTS,
        "dates": (*DATES, *seasons.POSTPONING),
        "bans": incidents.BANS,
        "grants": incidents.GRANTS,
        "clubs": incidents.CLUBS,
        "people": incidents.PEOPLE,
        "league": (
            *seasons.CLOCK,
            incidents.CONFIRM_CLOCK,
            incidents.GO_BACK,
            backups.CHECK,
            backups.REBUILD,
        ),
    }
    bans = viewer.league.bans()[-LISTED:]
    return viewer.page(
        "organiser/corrections",
        groups={name: [one for one in group if one.applies(viewer)] for name, group in groups.items()},
        bans=bans[::-1],
        grants=viewer.league.grants()[-LISTED:][::-1],
        erased=len(viewer.league.erasures()),
        names=viewer.league.names(ban.club for ban in bans if ban.club),
    )
