"""Draws, cuts, routes and moves. Those that the organiser kept against the rules are passed over."""

from collections import Counter
from itertools import combinations
from math import ceil

from tests.simulation.checks.evidence import Evidence, Island, Line
from tests.simulation.checks.tables import recount, struck
from tests.simulation.notebook import expect, same


def _gone(island: Island, decided: int) -> set[str] | None:
    """The clubs that had disbanded or were banned at a decision. None if it cannot be judged: it was kept, or that
    changed for a club and a correction followed, so that the rules may be read with or without that club."""
    evidence = island.evidence
    here = [who for who, *where in evidence.notes.corrections if where == [island.season, island.id]]
    later = [at for who in here if (at := evidence.position_of.get(who, 0)) > decided]
    later += [e.position for e in evidence.of_type("season.closed_again", season=island.season)]
    gone = island.barred_at(decided)
    changed = any((island.barred_at(at) ^ gone) & island.seeds.keys() for at in later)
    return None if island.kept or changed else gone


def _adjusted_since_played(island: Island, stage: str, week: int) -> bool:
    """An adjustment says nothing of a round that was played before it, or on which such a round rests."""
    evidence, made = island.evidence, island.events("club.points_adjusted")
    resting = {f.round for f in island.fixtures if f.week > week or (f.stage, f.week) == (stage, week)}
    results = [e for e in island.events("battlefield.result_recorded") if e.data["round"] in resting]
    played = min(e.position for e in (*results, *evidence.of_type("season.closed", season=island.season)))
    return any(event.position > played for event in made)


def _left(island: Island, stage: str, week: int) -> set[str]:
    """The clubs that had disbanded, or were banned, at a round's lock or its draw."""
    locked, drawn = (island.last(kind, stage, week) for kind in ("round.locked", "round.drawn"))
    return island.barred_at(locked) | island.barred_at(drawn)


def draws_follow_the_rules(evidence: Evidence) -> None:
    for island in (island for island in evidence.islands if not island.matches):
        for (stage, week), fixtures in island.rounds.items():
            rules, round_ = island.stages[stage], fixtures[0].round
            sizes = [len(fixture.clubs) for fixture in fixtures]
            expect(max(sizes) <= rules["size"], f"{round_} has a battlefield of {max(sizes)}")
            if rules["draw"] != "region":
                even = len(sizes) == ceil(sum(sizes) / rules["size"]) and max(sizes) - min(sizes) <= 1
                expect(even, f"{round_} has battlefields of {sizes}")
            if (
                rules["draw"] == "snake"
                and not island.kept
                and not _adjusted_since_played(island, stage, week)
            ):
                order = (
                    sorted(island.seeds, key=lambda club: (struck(island, club, week), island.seeds[club]))
                    if "final" in island.stages
                    else recount(island, week)
                )
                order = [club for club in order if club in island.drawn(stage, week)]
                there_and_back = [*fixtures, *reversed(fixtures)] * len(order)
                wanted = {club: f.battlefield for club, f in zip(order, there_and_back, strict=False)}
                same({c: f.battlefield for f in fixtures for c in f.clubs}, wanted, f"the snake of {round_}")


def cuts_follow_the_rules(evidence: Evidence) -> None:
    for island in (island for island in evidence.islands if "monthly" in island.stages):
        gone, cut = (
            _gone(island, island.last("round.locked", "monthly", island.closing)),
            island.stages["monthly"]["cut"],
        )
        if gone is not None and not _adjusted_since_played(island, "monthly", island.closing):
            running = island.drawn(cut["of"], *island.weeks) if "of" in cut else island.placed("weekly")
            best = [club for club in recount(island, island.closing) if club in running - gone][: cut["top"]]
            same(
                island.drawn("monthly", island.closing),
                set(best) - _left(island, "monthly", island.closing),
                f"the cut of {island}",
            )


def _best(
    island: Island, stage: str, week: int, most: int = 1_000, *, halves: bool = True
) -> list[str] | None:
    """The top of each battlefield of a round, in order of merit; None if that cannot be judged."""
    gone, lines = _gone(island, island.last("round.settled", stage, week)), list[Line]()
    for fixture in island.rounds.get((stage, week), ()) if gone is not None else ():
        placed = [line for line in island.lines[fixture.battlefield] if line.place and line.club not in gone]
        lines += placed[: min(most, ceil(len(fixture.clubs) / 2)) if halves else None]
    return None if gone is None else [line.club for line in sorted(lines, key=island.merit)]


def _expect_entrants(island: Island, stage: str, week: int, clubs: set[str]) -> None:
    same(
        island.drawn(stage, week),
        clubs - _left(island, stage, week),
        f"the entrants of {island}-{stage}-{week}",
    )


def routes_follow_the_rules(evidence: Evidence) -> None:
    for island in evidence.islands:
        for week in island.weeks[:-1] if "advancement" in island.stages else ():
            best = _best(island, "weekly", week, island.stages["weekly"]["routes"][0]["top"])
            if best is not None:
                _expect_entrants(
                    island, "advancement", week + 1, island.drawn("advancement", week) | set(best)
                )
        if "final" in island.stages:
            _double_elimination(island)


def _double_elimination(island: Island) -> None:
    evidence, locked = island.evidence, island.last("round.locked", "winners", 1)
    in_time = {
        club for club in island.seeds if evidence.position_of[evidence.notes.clubs[club].actor] < locked
    }
    _expect_entrants(island, "winners", 1, in_time)
    for week in (1, 2, 3):
        stay, go_on = _best(island, "winners", week), _best(island, "losers", week) if week > 1 else []
        if stay is None or go_on is None:
            return
        if week == 3:
            stay = stay[: island.stages["winners"]["routes"][1]["limit"]]
        else:
            _expect_entrants(island, "winners", week + 1, set(stay))
        _expect_entrants(island, "losers", week + 1, island.drawn("winners", week) - set(stay) | set(go_on))
    if (last := _best(island, "losers", 4, halves=False)) is not None:
        _expect_entrants(island, "final", 5, {*stay, *last[: max(1, len(stay))]})


def matches_follow_their_format(evidence: Evidence) -> None:
    for island in (island for island in evidence.islands if island.matches):
        stage = island.rules["stages"][0]
        pairs = Counter(frozenset(fixture.clubs) for fixture in island.fixtures if len(fixture.clubs) == 2)
        stayed = {club for f in island.fixtures for club in f.clubs} - evidence.unsettled
        if stage["format"] == "round-robin":
            met = {pair: pairs[frozenset(pair)] for pair in combinations(sorted(stayed), 2)}
            same(met, dict.fromkeys(met, stage["legs"]), f"how often the clubs of {island} met")
        elif stage["format"] != "swiss" and not island.kept:
            lives = 2 if stage["format"] == "double-elimination" else 1
            lost = Counter(line.club for lines in island.lines.values() for line in lines if line.place != 1)
            expect(
                max(lost.values(), default=0) <= lives,
                f"a club played on when it was out of {island}: {lost}",
            )
            alive = {club for club in stayed if lost[club] < lives}
            same(alive - {island.table[0].club}, set(), f"clubs put out of {island} with a life left")


def moves_follow_the_rules(evidence: Evidence) -> None:
    for island in evidence.islands:
        closed = evidence.of_type("season.closed", season=island.season)[0].position
        gone = _gone(island, closed)
        if gone is None:
            continue
        # A club that was merged into another still moves by its own row, unless it was restored.
        undone = {
            since for _, since, until in evidence.notes.restored if evidence.position_of[until] < closed
        }
        merged = {ruling.merged for ruling in evidence.notes.rulings if ruling.actor not in undone}
        order, wanted = [row.club for row in island.table], dict[str, str]()
        for move in island.rules.get("moves", ()) if island.placed() & {*order} else ():
            # A ban saves nobody from going down.
            staying = (evidence.gone_by(closed) - merged) | (
                evidence.banned_at(closed) if "top" in move else set()
            )
            left = [club for club in order if club not in wanted and club not in staying]
            if "placed_in" in move:
                placed = island.placed(move["placed_in"]) & {*order}
                left = [club for club in left if club in placed][: ceil(2 * len(placed) / 3)]
            if "bottom" in move:
                left = [club for club in left if club in order[-move["bottom"] :]]
            wanted |= dict.fromkeys(left[: move.get("top")], move["to"])
        moves = evidence.league.moves(season=island.season)
        same(
            {move.club: move.to for move in moves if move.from_ == island.id},
            wanted,
            f"the moves of {island}",
        )
