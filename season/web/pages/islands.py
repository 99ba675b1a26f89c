"""An island's table, today or as it stood."""

from collections import defaultdict
from datetime import datetime, timedelta
from functools import partial
from itertools import groupby, pairwise

from fastapi import HTTPException, Response

from season import ClubRow, RoundRow, Standing
from season.api.doors import competitions
from season.web import threads
from season.web.pages.brackets import champion_of
from season.web.pages.guards import Count, MaybeCount, Reader, Text, page_router
from season.web.pages.links import url
from season.web.pages.matches import current, match_days, match_list, matches_of
from season.web.pages.shown import ShownIsland, find_island
from season.web.pages.viewer import Viewer

router = page_router()
PAGE = 50
_MATCHES_SHOWN, _FORM = 12, 5


@router.get("/islands/{island}")
@threads.READING.runs(kept=True)
def table(
    viewer: Reader,
    island: str,
    season: MaybeCount = None,
    as_of: Text = "",
    page: Count = 1,
    club: Text = "",
    find: Text = "",
) -> Response:
    then = competitions.moment(viewer.league, as_of) if as_of else None
    shown = find_island(viewer, island, season, then)
    matches = search(viewer, find, limit=_MATCHES_SHOWN) if find.strip() else []
    club = matches[0].club if len(matches) == 1 else club
    own = viewer.standing(club, shown.number, as_of) if club and shown.season else None
    if own and (find or own.island != island):
        return viewer.redirect(url("islands", own.island, season=own.season, as_of=as_of, club=club) + "#own")
    asked = {"as_of": as_of, "find": find or ("" if own else club), "matches": matches[1:] and matches}
    return table_page(viewer, shown, then, page, own, **asked)


def table_page(
    viewer: Viewer,
    shown: ShownIsland,
    then: datetime | None = None,
    page: int = 1,
    own: Standing | None = None,
    **more: object,
) -> Response:
    league, rules, number = viewer.league, shown.rules, shown.number
    more = {"as_of": "", "find": "", "matches": [], "shown": shown, "view": "table", "own": own} | more
    if rules.stages[0].format == "cohorts":
        return viewer.page("cohort", then=then, **_cohort(viewer, shown, then, page, own), **more)
    ask = partial(league.standings, island=rules.id, season=number, as_of=then)

    def rows_of(page: int) -> list[Standing]:
        return ask(offset=(page - 1) * PAGE, limit=PAGE + 1) if number else []

    page = (own.rank - 1) // PAGE + 1 if own else page
    rows = rows_of(page)
    # Clubs that share a rank can run over onto later pages.
    while own and len(rows) > PAGE and all(row.club != own.club for row in rows[:PAGE]):
        page += 1
        rows = rows_of(page)
    if page > 1 and not rows:
        raise HTTPException(404)
    rounds = viewer.titles.rounds_on(rules.id, shown.planned) if shown.planned else []
    # Where stages are ranked one above the other, points count only in each stage's own table.
    apart = [s for s in rules.stages if s.groups or ("stages" in rules.table and not s.puts_out)]
    begins = {row.stage: row.week for row in reversed(rounds)}
    apart.sort(key=lambda stage: -begins.get(stage.id, 0))
    tables = [(stage, ask(stage=stage.id)) for stage in apart if number and page == 1]
    unranked = competitions.unranked(league, number, rules.id, then) if number else set()
    followed = (
        number and viewer.followed and viewer.standing(viewer.followed.club, number, str(more["as_of"]))
    )
    live = bool(rows) and not then and number == viewer.about.season
    forecaster = viewer.request.app.state.forecaster
    odds = forecaster.latest(rules.id, rows[0].season, viewer.about.events) if live else None
    days = match_days(viewer.titles, rounds)
    day = current(viewer, days) if days and not then else None
    return viewer.page(
        "island",
        odds=odds,
        odds_coming=live and odds is None,
        stages=[
            (stage, [(name, list(part)) for name, part in groupby(found, lambda row: row.group)])
            for stage, found in tables
            if found
        ],
        rows=rows[:PAGE],
        unranked=unranked,
        entrants=[] if number else league.clubs(island=rules.id, limit=PAGE),
        form={} if then or apart else _form(viewer, shown, rows[:PAGE]),
        adjusted=competitions.adjusted(league, number, rules.id, then) if number else [],
        champion=champion_of(viewer, number, rules.id, True) if number and _ends_alone(shown, then) else None,
        day=day,
        listed=day and match_list(viewer, day.rounds, limit=_MATCHES_SHOWN),
        page=page,
        pages=max(page + 1, -(-shown.size // PAGE)) if len(rows) > PAGE else page,
        followed=followed if followed and followed.island == rules.id else None,
        then=then,
        stops=_stops(viewer, shown, rounds),
        rounds=rounds,
        **more,
    )


def _ends_alone(shown: ShownIsland, then: datetime | None) -> bool:
    """Whether it is over, and has no island above it."""
    return shown.closed and not then and shown.neighbours[0].island == shown.rules.id


def _form(viewer: Viewer, shown: ShownIsland, rows: list[Standing]) -> dict[str, list[competitions.Match]]:
    """Each club's last matches that count in a league table."""
    if not shown.number or "crosstable" not in shown.views:
        return {}
    found, rounds = defaultdict[str, list[competitions.Match]](list), viewer.titles.rounds(shown.number)
    for match in matches_of(viewer, [row.club for row in rows], shown.rules.id, shown.number):
        stage = viewer.titles.stage_of(rounds[match.round])
        for side in (side for side in match.sides if side.outcome and stage.in_table and not stage.knockout):
            found[side.club].append(match)
    return {club: own[-_FORM:] for club, own in found.items()}


def _cohort(
    viewer: Viewer, shown: ShownIsland, then: datetime | None, row: int, own: Standing | None
) -> dict[str, object]:
    """The cohort of the player who was asked for, else the one that holds a row of the island's listing."""
    ask = partial(viewer.league.standings, island=shown.rules.id, season=shown.number, as_of=then)
    first = own or next(iter(ask(offset=row - 1, limit=1) if shown.season else ()), None)
    if first is None and row > 1:
        raise HTTPException(404)
    rows = ask(group=first.group) if first else []
    before = row - first.rank if first and not own else None
    later = before is not None and ask(offset=before + len(rows), limit=1) and before + len(rows) + 1
    return {"rows": rows, "earlier": before, "later": later}


def search(viewer: Viewer, text: str, *, limit: int) -> list[ClubRow]:
    """The one club of exactly that id, else those whose id or name holds the text."""
    text = text.strip()
    if viewer.league.names([text]):
        return [viewer.league.club(text)]
    return viewer.league.clubs(search=text, disbanded=True, limit=limit)


def _stops(viewer: Viewer, shown: ShownIsland, rounds: list[RoundRow]) -> dict[str, RoundRow]:
    """The table "after" a week is the one just before the next began, since results may come in late."""
    firsts: dict[int, tuple[datetime, RoundRow]] = {}
    for row in rounds:
        if row.starts and (row.week not in firsts or row.starts < firsts[row.week][0]):
            firsts[row.week] = row.starts, row
    if not shown.number or viewer.titles.names(shown.rules.id, shown.number).by_days:
        return {}
    return {
        f"{following - timedelta(minutes=1):%Y-%m-%dT%H:%M}": row
        for (began, row), (following, _) in pairwise(firsts[week] for week in sorted(firsts))
        if began < following <= viewer.about.now
    }
