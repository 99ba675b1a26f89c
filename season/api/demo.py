"""A league with clubs and members on every island, played through the real engine with made-up results."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import TypeVar

from domain.chance import Dice
from season.api.league import League, Location, found
from season.engine.argument_types import typed
from season.engine.handle import check_range
from season.engine.transaction import Progress, real_time
from season.league.inputs import ClubInput, MemberInput, ResultInput
from season.league.rows import FixtureRow

T = TypeVar("T")
FIRST_MONTH = "2026-01"
# An import holds all its rows, which for millions of members would be most of the demo's memory.
_CLUBS_TO_A_CALL = 5_000
# The islands above the lowest, highest first, at the sizes at which they settle, of 3,000 clubs.
_UPPER_ISLANDS = (40, 80, 200, 280)
# A quarter of the usual number of turns, which keeps the demo quick.
_BOTS_PACE = 60
_WEEKS_BEGUN, _OVERDUE, _RUNS = 2, 3, 8
_REGIONS = ("east", "north", "south", "west")
_ENGLISH = (
    "Salt Amber Iron Jade Coral Storm Ember Frost Tidal Onyx Copper Cloud Silver Crimson Dawn Night",
    "Herons Corsairs Lanterns Anchors Tigers Cranes Otters Krakens Falcons Wolves Sails Dragons Foxes Kites",
)
_CHINESE = (
    "沧海 长风 赤霄 青云 白浪 玄铁 流星 北辰 惊涛 紫电 碧落 逐月",
    "战盟 水师 船队 剑阁 商会 远征军 同盟 行会",
)


@typed
def demo(
    location: Location,
    *,
    clubs: int = 3_000,
    seasons: int = 3,
    seed: int = 1,
    progress: Progress | None = None,
    under_way: bool = False,
) -> League:
    """Make and play a demo league. It replaces an earlier demo at `location`, and never any other league.

    With `under_way` it goes on into one more season, in which members have made runs and some results are overdue.
    """
    check_range(1, 1_000_000, clubs=clubs)
    check_range(1, 240, seasons=seasons)
    league = found(location, "grand-line", None, None, seed, "2025-12-28", real_time, None, demo=True)
    league = league.acting(actor="demo")
    report = progress or (lambda task, done, total: None)
    report("Registering clubs and members", 0, 1)
    strengths = populate(league, clubs, seed)
    report("Registering clubs and members", 1, 1)
    league.schedule(FIRST_MONTH, months=seasons + under_way)
    dates = sorted({(row.season, row.week) for row in league.calendar()})
    last = league.seasons()[-1].season
    dates = [
        (season, week) for season, week in dates if not under_way or season < last or week <= _WEEKS_BEGUN
    ]
    for done, (season, week) in enumerate(dates):
        report("Playing", done, len(dates))
        latest, final = done == len(dates) - 1, under_way and done == len(dates) - 1 - _WEEKS_BEGUN
        left = _OVERDUE if under_way and latest else 0
        play_week(league, season, week, strengths, seed, fight=latest or final, left=left)
    if under_way:
        _make_runs(league, seed)
    report("Playing", len(dates), len(dates))
    return league


def populate(league: League, clubs: int, seed: int, *, members: bool = True) -> dict[str, float]:
    """Register clubs and members, the stronger on the higher islands. Returns each club's strength."""
    entrants = _entrants([row.island for row in league.islands()], clubs, Dice(seed, "clubs"))
    strengths, dice = dict[str, float](), Dice(seed, "members")
    for some in _in_calls(entrants):
        league.import_clubs(row for row, _ in some)
        strengths.update((row.club, strength) for row, strength in some)
    for owners in _in_calls(strengths.items()) if members else ():
        league.import_members(
            MemberInput(club, f"{club}-{number:02}", None, round(strength * (500 + dice.below(1000))) * 1000)
            for club, strength in owners
            for number in range(1, 19 + dice.below(15))
        )
    return strengths


def _in_calls(clubs: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(clubs)
    return iter(lambda: list(islice(rest, _CLUBS_TO_A_CALL)), [])


def _entrants(islands: list[str], clubs: int, dice: Dice) -> Iterator[tuple[ClubInput, float]]:
    sizes = [min(size, max(clubs * size // 1_200, min(4, clubs // 5))) for size in _UPPER_ISLANDS]
    homes = [level for level, size in enumerate(sizes) for _ in range(size)]
    homes += [len(sizes)] * (clubs - len(homes))
    named: dict[str, int] = {}
    for number, level in enumerate(dice.shuffled(homes), 1):
        chinese = dice.below(3) == 0
        words = [part.split() for part in (_CHINESE if chinese else _ENGLISH)]
        name = ("" if chinese else " ").join(part[dice.below(len(part))] for part in words)
        named[name] = named.get(name, 0) + 1
        club = ClubInput(
            f"c{number:0{max(4, len(str(clubs)))}}",
            name if named[name] == 1 else f"{name} {named[name]}",
            _REGIONS[dice.below(len(_REGIONS))],
            islands[level],
            auto_signup=dice.below(100) > 0,
        )
        # A few clubs are far better than their island, which gives them a way to climb.
        yield club, (1 + 2 * dice.fraction() ** 8) * 1.2 ** (len(sizes) - level) * (1 + dice.fraction() / 2)


def play_week(
    league: League,
    season: int,
    week: int,
    strengths: Mapping[str, float],
    seed: int,
    *,
    fight: bool = False,
    left: int = 0,
) -> None:
    """With `fight`, bots really play the highest island's battlefields. The last `left` get no result."""
    rounds = [row for row in league.calendar(season=season) if row.week == week]
    if opens := [row.signup_opens for row in rounds if row.signup_opens]:
        league.advance(max(opens))
        by_hand = [club.club for club in league.clubs() if not club.auto_signup]
        league.sign_up(*(club for club in by_hand if league.status(club).state == "signup-open"))
    if fight:
        league.advance(min(row.entry for row in rounds if row.entry))
        highest = league.fixtures(season=season, island=league.islands()[0].island, open=True)
        league.battles.simulate(
            *(f.battlefield for f in highest if len(f.clubs) > 1), seed=seed, pace=_BOTS_PACE
        )
    league.advance(max(row.ends for row in rounds if row.ends))
    waiting = league.fixtures(season=season, open=True)
    waiting = waiting[: max(0, len(waiting) - left)]
    league.import_results(line for fixture in waiting for line in made_up(fixture, strengths, seed))


def _make_runs(league: League, seed: int) -> None:
    """Each takes any move that is open, and the last stops part of the way."""
    dice, clubs = Dice(seed, "runs"), league.clubs(limit=_RUNS)
    for number, club in enumerate(clubs, 1):
        begin = league.runs.enter if number % 4 == 1 else league.runs.start
        run = begin(league.members(club.club)[0].member, seed=dice.below(10**9))
        for _ in range(6 if number == len(clubs) else 200):
            if moves := [move for move in run.moves if move.step != "leave"]:
                move = moves[dice.below(len(moves))]
                run = league.runs.move(run.run, move.step, move.target)


def made_up(fixture: FixtureRow, strengths: Mapping[str, float], seed: int) -> Iterator[ResultInput]:
    dice = Dice(seed, "result", fixture.battlefield)
    for club in fixture.clubs:
        if dice.below(100) == 0:
            yield ResultInput(fixture.battlefield, club, status="no-show")
        else:
            yield ResultInput(fixture.battlefield, club, round(strengths[club] * (600 + dice.below(800))))
