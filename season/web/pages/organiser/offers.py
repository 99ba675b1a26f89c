"""What the desk's fields offer to choose from, so that nobody has to know an id."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from markupsafe import Markup

from season import FixtureRow
from season.api.values import Stage
from season.web.pages.organiser.fields import Field, Options
from season.web.pages.viewer import Viewer

MOST = 400
"""Past this, a club is typed, and a battlefield is reached from its own page."""
Offered = Iterable[tuple[object, str]]


def clubs(viewer: Viewer) -> Offered:
    return [(row.club, row.name) for row in viewer.league.clubs(limit=MOST)]


def former_clubs(viewer: Viewer) -> Offered:
    return [(row.club, row.name) for row in viewer.league.clubs(disbanded=True) if not row.island][:MOST]


def members(viewer: Viewer) -> Offered:
    """Where nobody has any, the clubs may be the people."""
    few = viewer.about.clubs <= MOST
    return [(row.member, row.name) for row in (viewer.league.members()[:MOST] if few else ())] or (
        clubs(viewer) if few else []
    )


def islands(viewer: Viewer) -> Offered:
    return [(row.island, viewer.titles.island(row.island)) for row in viewer.league.islands()]


def earlier_seasons(viewer: Viewer) -> Offered:
    """None while there is only the one that is meant by default."""
    begun = [row.season for row in reversed(viewer.league.seasons()) if row.opened]
    return [(number, viewer.words.say("common.season", season=number)) for number in begun if len(begun) > 1]


def _recent(viewer: Viewer) -> list[int]:
    return [row.season for row in viewer.league.seasons() if row.opened][-2:]


def battlefields(*states: str, together: tuple[str, ...] = ()) -> Options:
    """Those that wait come oldest first, and the others newest first.

    A round that has several in the states `together` is offered too, and stands for those.
    """

    def offered(viewer: Viewer) -> Offered:
        found = (row for number in _recent(viewer) for row in viewer.league.fixtures(season=number))
        rows = [row for row in found if row.state in states]
        rows = rows[::-1] if "finished" in states else rows
        counts, rows = Counter(row.round for row in rows if row.state in together), rows[:MOST]
        phrase = "field.all_interrupted" if together == ("interrupted",) else "field.whole_round"
        whole = [
            (name, viewer.words.say(phrase, round=viewer.titles.subject(name), n=count))
            for name, count in counts.items()
            if count > 1
        ]
        names = viewer.league.names(club for row in rows if len(row.clubs) == 2 for club in row.clubs)
        return [*((row.battlefield, called(viewer, row, names)) for row in rows), *whole[:MOST]]

    return offered


def called(viewer: Viewer, row: FixtureRow, names: dict[str, str]) -> str:
    if len(row.clubs) != 2:
        return viewer.titles.subject(row.battlefield)
    return Markup("{} – {} · {}").format(*(names[club] for club in row.clubs), viewer.titles.round(row.round))


def rounds(viewer: Viewer, *, drawn: bool = False) -> Offered:
    coming = [row.season for row in viewer.league.seasons() if row.state != "closed"][:2]
    rows = (
        row
        for number in (_recent(viewer) if drawn else coming)
        for row in viewer.titles.rounds(number).values()
    )
    wanted = [row for row in rows if not row.seeding and (row.entrants if drawn else row.state != "settled")]
    return [(row.round, viewer.titles.subject(row.round)) for row in wanted[:MOST]]


def banned_members(viewer: Viewer) -> Offered:
    return [(ban.member, ban.member) for ban in viewer.league.bans() if ban.member]


def banned_clubs(viewer: Viewer) -> Offered:
    return list(viewer.league.names(ban.club for ban in viewer.league.bans() if ban.club).items())


def grants(viewer: Viewer) -> Offered:
    words, rows = viewer.words, [row for row in viewer.league.grants() if not row.taken_back][-MOST:]
    label = Markup("{} × {:,} · {} · {}").format
    return [
        (r.grant, label(words.term("item", r.item), r.amount, r.reason, words.date(r.at))) for r in rows[::-1]
    ]


def items(viewer: Viewer) -> Offered:
    rewards = [reward for island in viewer.titles.book().islands for reward in island.rewards]
    rewards += [reward for stage in stages(viewer) for reward in (*stage.rewards, *stage.personal_rewards)]
    return {item: viewer.words.term("item", item) for reward in rewards for item in reward.items}.items()


def receivers(viewer: Viewer) -> Offered:
    return [
        (to, viewer.words.say(f"field.paid_to.{to}")) for to in ("club", "members")[: 1 + has_members(viewer)]
    ]


def audiences(viewer: Viewer) -> Offered:
    drawn = battlefields("finished", "void", "interrupted", "open", "overdue")(viewer)
    kinds = {"island": islands(viewer), "round": rounds(viewer, drawn=True), "battlefield": drawn}
    named = [(f"{kind}:{name}", label) for kind, offered in kinds.items() for name, label in offered]
    return [("all", viewer.words.say("field.whom.all")), *named]


def held_up(state: str) -> Callable[[Viewer], bool]:
    return lambda viewer: any(item.state == state for item in viewer.league.health().waiting)


def has_members(viewer: Viewer) -> bool:
    """Not where the rulebook calls its clubs people, unless some have been given members."""
    return not viewer.of_people or (viewer.about.clubs <= MOST and bool(viewer.league.members()))


def stages(viewer: Viewer) -> Iterator[Stage]:
    return (stage for island in viewer.titles.book().islands for stage in island.stages)


def is_live(viewer: Viewer) -> bool:
    return viewer.titles.book().calendar.live


def has_battlefields(viewer: Viewer) -> bool:
    return not is_live(viewer)


CLUB = Field("club", suggestions=clubs)
MEMBER = Field("member", suggestions=members)
SEASON = Field("season", "whole", required=False, choices=earlier_seasons)
