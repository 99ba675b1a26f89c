"""What needs doing now, each with the control that does it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from season import FixtureRow, Health, SeasonRow, Waiting
from season.api.doors import webhooks
from season.web.pages.links import url
from season.web.pages.organiser.seasons import POSTPONING
from season.web.pages.viewer import Viewer

DESK = "/organiser"
MOST_OF_A_KIND = 5


@dataclass(frozen=True)
class Task:
    state: str
    """`todo.STATE` is its heading, and `todo.STATE.how` says more."""
    values: dict[str, object]
    controls: tuple[tuple[str, str], ...] = ()
    """Each a message's key and an address. The first is the usual thing to do."""
    urgent: bool = False


def tasks(viewer: Viewer, health: Health, ready: list[FixtureRow]) -> list[Task]:
    held = [*_held_up(viewer, health, ready), *_webhooks(viewer)]
    # Nothing else can be done until the clock is believed.
    return [task for task in held if task.state == "jumped"] or [*held, *_season(viewer, ready)]


def _do(name: str, **given: object) -> tuple[str, str]:
    return f"act.{name}", url("organiser", "do", name, **given)


def _held_up(viewer: Viewer, health: Health, ready: list[FixtureRow]) -> Iterator[Task]:
    order = ("jumped", "ahead", "due", "interrupted", "late", "overdue", "blocked")
    for state in order:
        items = [item for item in health.waiting if item.state == state]
        if state == "overdue" and items:
            missing = [row for row in ready if row.state == "overdue"]
            first = url("organiser", "battlefields", missing[0].battlefield) if missing else "#ready"
            since = viewer.words.when(min(item.since for item in items))
            yield Task(state, {"n": len(missing), "since": since}, (("todo.enter", first),), True)
            continue
        if state == "interrupted":
            items = _by_round(viewer, items)
        # A round that waits for another is put right with that one.
        items = [item for item in items if state != "blocked" or item.subject.startswith("season ")]
        yield from (_remedy(viewer, item) for item in items[: 1 if state == "due" else MOST_OF_A_KIND])
        if state != "due" and len(items) > MOST_OF_A_KIND:
            yield Task("more", {"n": len(items) - MOST_OF_A_KIND})


def _by_round(viewer: Viewer, battles: list[Waiting]) -> list[Waiting]:
    """An outage spoils many at once, and their round stands for them all."""
    rounds = defaultdict[str, list[Waiting]](list)
    for item in battles:
        rounds[viewer.league.fixture(item.subject).round].append(item)
    return [replace(own[0], subject=name) if own[1:] else own[0] for name, own in rounds.items()]


def _remedy(viewer: Viewer, item: Waiting) -> Task:
    name, season = item.subject, item.subject.removeprefix("season ")
    later = (one for one in POSTPONING if item.state == "blocked" and one.applies(viewer))
    controls = {
        "jumped": (_do("confirm-clock"),),
        "ahead": (_do("go-back"),),
        "due": (("todo.run", url("organiser", "do", "advance")),),
        "interrupted": (_do("refight", battlefields=name), _do("accept", battlefields=name)),
        "late": (_do("postpone", round_or_battlefield=name),),
        "blocked": tuple((one.key, one.url(season=season, next=DESK)) for one in later),
    }
    values = {"subject": viewer.titles.subject(name), "since": viewer.words.when(item.since)}
    return Task(item.state, values | {"season": season}, controls[item.state], True)


def _webhooks(viewer: Viewer) -> Iterator[Task]:
    for hook in webhooks.list_webhooks(viewer.league):
        if hook.failures or hook.disabled:
            values: dict[str, object] = {"name": hook.name, "n": hook.backlog, "error": hook.error}
            state = "webhook_gone" if hook.disabled else "webhook"
            yield Task(state, values, (("todo.see_webhooks", "/organiser/webhooks"),), True)


def _season(viewer: Viewer, ready: list[FixtureRow]) -> Iterator[Task]:
    seasons, calendar, when = viewer.league.seasons(), viewer.titles.book().calendar, viewer.words.when
    coming = next((row for row in seasons if row.state != "closed"), None)
    start, entrants = url("organiser", "do", "start", next=DESK), ("todo.add_entrants", "/organiser/clubs")
    if viewer.about.clubs < 2 and not calendar.live:
        yield Task("no_entrants", {}, (entrants,))
    elif coming and coming.state == "open" and (calendar.dated or coming.starts):
        yield from _under_way(viewer, coming, ready)
    elif coming and (coming.starts or calendar.dated):
        begins = when(coming.starts) if coming.starts else coming.month
        yield Task(
            "scheduled",
            {"season": coming.season, "when": begins},
            (("todo.see_seasons", "/organiser/seasons"),),
        )
    elif closed := [row for row in seasons if row.state == "closed"]:
        controls = (("todo.start_next", start), ("todo.see_tables", "/"))
        yield Task("over", {"season": closed[-1].season}, controls)
    else:
        yield Task("not_started", {"n": viewer.about.clubs}, (("todo.start", start), entrants))


def _under_way(viewer: Viewer, season: SeasonRow, ready: list[FixtureRow]) -> Iterator[Task]:
    when = viewer.words.when
    if viewer.titles.book(season.season).calendar.live:
        controls = (_do("score"), _do("upload-scores"), ("todo.see_scores", "/organiser/scores"))
        yield Task("scoring", {"season": season.season, "ends": when(season.ends)}, controls)
        return
    rounds = viewer.titles.rounds(season.season).values()
    if fresh := [row for row in ready if row.state == "open"]:
        yield Task("ready", {"n": len(fresh)})
    if locks := [row.locks for row in rounds if row.state == "open" and row.locks and row.signup_opens]:
        yield Task("signup", {"locks": when(min(locks))}, (("todo.see_signups", "/organiser/sign-ups"),))
    if not ready and any(row.awaited and row.state != "settled" for row in rounds):
        yield Task("awaited", {}, (("todo.upload_list", "/organiser/fixtures"),))
