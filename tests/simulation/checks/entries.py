"""Who is where: clubs on islands and in battlefields, members in clubs and on rosters."""

from collections import defaultdict
from itertools import combinations

from tests.simulation.checks.evidence import Evidence, Island
from tests.simulation.notebook import expect, same


def clubs_and_members_are_as_acknowledged(evidence: Evidence) -> None:
    league, notes = evidence.league, evidence.notes
    gone = {row.club: row.island is None for row in league.clubs(disbanded=True)}
    same(gone, {club: club in notes.disbanded for club in notes.clubs}, "the clubs, and which have disbanded")
    same({row.member: row.club for row in league.members()}, notes.members, "the members' clubs")


def each_club_is_on_one_island(evidence: Evidence) -> None:
    """Where the last season left it; on the lowest if it is new, or its island is no more."""
    notes, league = evidence.notes, evidence.league
    homes, since = {club: joined.island for club, joined in notes.clubs.items()}, 0
    for opened, closed in zip(*map(evidence.of_type, ("season.opened", "season.closed")), strict=True):
        number = opened.data["season"]
        islands = [island for island in evidence.islands if island.season == number]
        ids, during = [island.id for island in islands], range(opened.position, closed.position)
        _follow_rulings(evidence, homes, range(since, opened.position), ids)
        present = [c for c in homes if evidence.position_of[notes.clubs[c].actor] < closed.position]
        homes |= {club: ids[0] for club in present if homes[club] not in ids}
        homes |= {
            r.club: r.island for r in notes.rulings if r.island and evidence.position_of[r.actor] in during
        }
        found = sorted((row.club, island.id) for island in islands for row in island.table)
        # A move that is redone does not carry a club that has disbanded since.
        homes |= {
            club: home for club, home in found if club in notes.released and _moved_again(evidence, club)
        }
        back = {club for club, _, actor in notes.restored if evidence.position_of[actor] in during}
        gone = evidence.gone_by(opened.position) - back
        wanted = sorted((club, homes[club]) for club in present if club not in gone)
        same(found, wanted, f"the islands of season {number}")
        for island in islands:
            for fixture in island.fixtures:
                away = island.away_at(
                    island.events("battlefield.drawn", battlefield=fixture.battlefield)[0].position
                )
                strangers = {club for club in fixture.clubs if club not in island.seeds or club in away}
                same(strangers, set(), f"clubs that were drawn on {island} and live elsewhere")
        homes |= {move.club: move.to for move in league.moves(season=number)}
        _follow_merges(evidence, homes, during, ids)
        since = closed.position
    _follow_rulings(evidence, homes, range(since, len(evidence.events) + 1), ids)
    now = {row.club: row.island for row in league.clubs() if row.island in ids and homes[row.club] in ids}
    same(now, {club: homes[club] for club in now}, "the islands after the last season")


def _higher(ladder: list[str], *islands: str | None) -> str:
    return max({*islands} & {*ladder} | {ladder[0]}, key=ladder.index)


def _follow_rulings(evidence: Evidence, homes: dict, between_seasons: range, ladder: list[str]) -> None:
    for actor, club, island, _, merged in evidence.notes.rulings:
        if evidence.position_of[actor] in between_seasons:
            homes[club] = island or _higher(ladder, homes[club], homes[merged])


def _follow_merges(evidence: Evidence, homes: dict, during: range, ladder: list[str]) -> None:
    """After the season's moves, unless the one club has been placed since or the other restored."""
    notes, at = evidence.notes, evidence.position_of
    rulings = [ruling for ruling in notes.rulings if at[ruling.actor] in during]
    called_off = {since for _, since, until in notes.restored if at[until] in during}
    for index, (actor, club, _, _, merged) in enumerate(rulings):
        overruled = any(later.island and later.club == club for later in rulings[index:])
        if merged and actor not in called_off and not overruled:
            homes[club] = _higher(ladder, homes[club], homes[merged])


def _moved_again(evidence: Evidence, club: str) -> bool:
    again = (event for event in evidence.of_type("island.clubs_finished") if event.data["reason"])
    return any(finish["club"] == club for event in again for finish in event.data["finishes"])


def each_club_plays_once_a_date(evidence: Evidence) -> None:
    own = defaultdict(list)
    for fixture in (fixture for island in evidence.islands for fixture in island.fixtures):
        for club in fixture.clubs:
            own[club].append(fixture)
    for club, fixtures in own.items():
        for a, b in combinations(fixtures, 2):
            clash = a.starts < b.ends and b.starts < a.ends and a.state == b.state == "finished"
            # A club that is placed on an island which runs late may meet the same week there.
            twice = (a.season, a.island, a.week) == (b.season, b.island, b.week)
            expect(not clash and not twice, f"{club} is in {a.battlefield} and {b.battlefield} at once")
    for drawn in evidence.of_type("battlefield.drawn"):
        name = drawn.data["battlefield"]
        same(
            set(drawn.data["clubs"]) & evidence.barred_at(drawn.position),
            set(),
            f"disbanded or banned clubs in {name}",
        )


def weeklies_take_those_that_signed_up(evidence: Evidence) -> None:
    """After a redo a club may be entered in a week that it could not answer for, but none may be left out."""
    notes = evidence.notes
    for island in (island for island in evidence.islands if "weekly" in island.stages):
        for week in island.weeks:
            round_ = f"{island}-weekly-{week}"
            locks = island.events("round.locked", round=round_)
            # One that a ban took out of an earlier draw stays out when the round is done again.
            moments = [
                event.position for event in (locks[0], locks[-1], *island.events("round.drawn", round=round_))
            ]
            barred = _advanced(island, week).union(*map(island.barred_at, moments))
            wanted = {
                club
                for club in island.seeds.keys() - barred
                if notes.answers.get((round_, club), notes.clubs[club].standing_order)
                and evidence.position_of[notes.clubs[club].actor] < locks[0].position
            }
            found = island.drawn("weekly", week)
            same(wanted - found, set(), f"clubs that signed up for {round_} and were left out")
            if not _redone(island):
                same(found - wanted, set(), f"clubs in {round_} that did not sign up")


def _advanced(island: Island, before: int) -> set[str]:
    """As published, and so with a club that disbanded before it could play in the advancement."""
    routed = (event.data for event in island.events("round.clubs_routed") if event.data["week"] < before)
    onward = {(data["round"], way["club"]): way["onward"] for data in routed for way in data["ways"]}
    return {club for (_, club), to in onward.items() if to}


def _redone(island: Island) -> bool:
    corrected = any(number == island.season - 1 for _, number, _ in island.evidence.notes.corrections)
    return bool(island.events("round.rewound")) or corrected or island.kept


def each_member_is_on_one_roster(evidence: Evidence) -> None:
    holders: dict[tuple[int, int, str], str] = {}
    for island in evidence.islands:
        frozen: dict[str, frozenset[str]] = {}
        for (stage, week), fixtures in island.rounds.items():
            for club in (club for fixture in fixtures for club in fixture.clubs):
                round_ = fixtures[0].round
                roster = evidence.rosters[round_, club]
                expect(len(roster) <= island.book["rosters"]["size"], f"{club} has too many in {round_}")
                for member in roster:
                    expect((member, club) in evidence.notes.memberships, f"{member} was never in {club}")
                    holder = holders.setdefault((island.season, week, member), club)
                    expect(holder == club, f"{member} is locked by {holder} and by {club} in {round_}")
                if island.stages[stage].get("roster") == "frozen":
                    newcomers = roster - frozen.setdefault(club, roster)
                    same(newcomers, set(), f"members added to the frozen roster of {club} in {round_}")


def no_lock_takes_a_banned_member(evidence: Evidence) -> None:
    """A roster that is frozen or used again only lacks them for as long as the ban lasts."""
    for island in (island for island in evidence.islands if not island.matches and not _redone(island)):
        for fixture in (f for f in island.fixtures if "roster" not in island.stages[f.stage]):
            banned = evidence.banned_at(island.last("round.locked", fixture.stage, fixture.week))
            locked = {member for club in fixture.clubs for member in evidence.rosters[fixture.round, club]}
            same(locked & banned, set(), f"banned members that were locked for {fixture.round}")


def frozen_members_are_locked_by_nobody_else(evidence: Evidence) -> None:
    locks = [
        (island.last("round.locked", f.stage, f.week), island.season, club, f.round, island.stages[f.stage])
        for island in evidence.islands
        for f in island.fixtures
        for club in f.clubs
    ]
    frozen: dict[tuple[int, str], str] = {}
    for position, number, club, round_, stage in sorted(locks, key=lambda lock: lock[:3]):
        for member in evidence.rosters[round_, club]:
            holder = frozen.get((number, member), club)
            free = holder == club or holder in evidence.gone_by(position)
            expect(free, f"{member} is frozen with {holder}, and locked by {club} in {round_}")
            if "roster" in stage:
                frozen[number, member] = club
