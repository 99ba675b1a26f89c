"""Finding the match that a result means, when it names only two clubs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from domain.errors import Refusal
from domain.league.fixture import AlreadyFinished, Fixture, NoResultYet
from domain.league.fixture_events import Line
from domain.league.scoring import BadResult, Report
from domain.phrases import phrase, recalled, retold, series
from season.engine.transaction import Writing
from season.league.commands import reports
from season.league.commands.faults import Faults
from season.league.inputs import MatchInput
from season.league.projections import entries
from season.league.queries.lookup import Directory, find_fixture
from season.league.queries.status import status
from season.league.stored import islands_of, league_of, place_of, rounds_of


class NoOpenMatch(Refusal):
    pass


class AmbiguousMatch(Refusal):
    pass


class Told(NamedTuple):
    """A row, with its clubs found."""

    row: MatchInput
    reports: dict[str, Report]
    """The home side's first."""

    @property
    def clubs(self) -> tuple[str, ...]:
        return tuple(self.reports)


def read(tx: Writing, rows: Sequence[MatchInput], faults: Faults) -> list[Told]:
    """Without the rows that are still blank."""
    directory, told = Directory(tx, {word for row in rows for word in (row.home, row.away)}), []
    for row in (row for row in rows if not row.blank):
        with faults.at(row):
            near = find_fixture(tx, row.battlefield).draw.clubs if row.battlefield else ()
            home, away = (directory.find(word, near).club for word in (row.home, row.away))
            if near and {home, away} != set(near):
                raise BadResult(
                    phrase(
                        "{battlefield} is not the match between {home!r} and {away!r}",
                        battlefield=row.battlefield,
                        home=home,
                        away=away,
                    )
                )
            told.append(Told(row, reports.of_match(row, home, away)))
    return told


def mark_of(rows: Sequence[MatchInput]) -> str:
    """How many rows a file has, and their digest."""
    said = [(row.home, row.away, *(n and float(n) for n in (row.home_score, row.away_score))) for row in rows]
    return f"{len(rows)}:{sha256(ascii(said).encode()).hexdigest()[:16]}"


def seasons_meant(tx: Writing) -> tuple[list[int], list[int]]:
    """Those in play, else the latest; and the one that closed before them, if any."""
    league = league_of(tx)
    playing = [season.number for season in (*league.reopened_seasons, league.open_season) if season]
    last = [season.number for season in league.seasons.values() if season.state == "closed"][-1:]
    return (playing, [number for number in last if number not in playing]) if playing else (last, [])


class Matches:
    """The matches of some seasons between the clubs of some rows. Each is claimed by one row at most."""

    def __init__(self, tx: Writing, seasons: Sequence[int], told: Sequence[Told]) -> None:
        self._tx, self._seasons = tx, seasons
        self._between: dict[frozenset[str], list[str]] = {}
        self._claimed: set[str] = set()
        self._look_up({club for one in told for club in one.clubs})

    def _look_up(self, clubs: Collection[str]) -> None:
        islands = (island for number in self._seasons for island in islands_of(self._tx, number))
        rounds = [name for i in islands for name, r in rounds_of([i]).items() if i.stage(r).head_to_head]
        sides, found = defaultdict(list), defaultdict(list)
        for entry in entries.of_clubs(self._tx.db, rounds, clubs):
            sides[entry.battlefield].append(entry.club)
        for name, pair in sides.items():
            if name and len(pair) == 2:
                found[frozenset(pair)].append(name)
        self._between |= found

    def all_of(self, told: Told) -> list[Fixture]:
        """Those with the row's home side first, and then the earliest."""
        if told.row.battlefield:
            return [find_fixture(self._tx, told.row.battlefield)]
        fixtures = self._tx.load_many(Fixture, self._between.get(frozenset(told.clubs), ()))
        return sorted(fixtures, key=lambda f: (self._is_ahead(f), f.draw.clubs != told.clubs, f.times or ()))

    def _is_ahead(self, fixture: Fixture) -> bool:
        return fixture.times is not None and fixture.starts > self._tx.now

    def claim(self, fixture: Fixture) -> None:
        self._claimed.add(fixture.name)

    def _free(self, told: Told) -> list[Fixture]:
        named = told.row.battlefield
        return [fixture for fixture in self.all_of(told) if named or fixture.name not in self._claimed]

    def waiting(self, told: Told) -> Fixture | None:
        """The open match, if it has started."""
        return next((f for f in self._free(told) if f.state == "open" and not self._is_ahead(f)), None)

    def known(self, told: Told) -> Fixture | None:
        """A match that has this result, or else one that had it before a correction."""
        fixtures, waiting = self._free(told), self.waiting(told)
        if waiting and waiting.draw.clubs == told.clubs and self._is_a_return(waiting):
            # A return match often ends as the first did. Its home side tells them apart.
            stage = place_of(self._tx, waiting)[1]
            fixtures = [
                f for f in fixtures if f.draw.clubs == told.clubs or place_of(self._tx, f)[1] != stage
            ]
        played = [(f, lines) for f in fixtures if f.state != "open" and (lines := _fitted(self._tx, f, told))]
        same = (f for f, lines in played if lines == f.lines)
        return next(same, None) or next((f for f, lines in played if lines == f.first_lines), None)

    def are_all_new(self, told: Sequence[Told], rows: Sequence[MatchInput]) -> bool:
        """Whether every row that looks known may be a rematch, and none came from this file, or from its top."""
        known = [(one, fixture) for one in told if (fixture := self.known(one))]
        marks = {fixture.file for _, fixture in known if fixture.file}
        again = any(mark == mark_of(rows[: int(mark.partition(":")[0])]) for mark in marks)
        pairs = Counter(frozenset(one.clubs) for one in told)
        rematches = (pairs[frozenset(one.clubs)] == 1 and self.waiting(one) for one, _ in known)
        return not again and all(match and not self._is_a_return(match) for match in rematches)

    def _is_a_return(self, fixture: Fixture) -> bool:
        return place_of(self._tx, fixture)[1].legs > 1

    def opened(self, told: Told) -> Fixture | None:
        """The open match, even if it takes the steps that earlier results have made due."""
        if not self.waiting(told):
            self._tx.do_due_steps()
            self._look_up(told.clubs)
        return self.waiting(told)

    def lacking(self, told: Told) -> Fixture:
        """For a row that has no match to go to: the one that has yet to start, or else a refusal."""
        free, (home, away) = self._free(told), told.clubs
        if over := [fixture for fixture in free if fixture.state != "open"]:
            later = [
                phrase("{battlefield} starts at {time}", battlefield=f.name, time=self._tx.show(f.starts))
                for f in free
                if f.state == "open"
            ]
            raise AlreadyFinished(
                "{home} and {away} have no open match, and their result is another: {names}. To replace "
                "it, use `season amend`, or `season report` with --amend",
                home=home,
                away=away,
                names=series([*map(described, over), *later], "; "),
            )
        if free:
            return free[0]
        why = series(dict.fromkeys(_next_for(self._tx, club) for club in told.clubs), "; ")
        raise NoOpenMatch(
            "{home} and {away} have no further match: {why}"
            if self.all_of(told)
            else "{home} and {away} have no open match: {why}",
            home=home,
            away=away,
            why=why,
        )


def _fitted(tx: Writing, fixture: Fixture, told: Told) -> tuple[Line, ...]:
    """The row as this match's result; nothing if the match could not end so."""
    try:
        return reports.lines_of(tx, fixture, told.reports)
    except BadResult:
        return ()


def described(fixture: Fixture) -> str:
    if not fixture.lines:
        return phrase("{battlefield} is {state}", battlefield=fixture.name, state=recalled(fixture.state))
    lines = sorted(fixture.lines, key=lambda line: fixture.draw.clubs.index(line.club))
    text = series(
        phrase("{club} {score}", club=line.club, score=recalled(line.status) if line.status else line.score)
        for line in lines
    )
    text += phrase(" after extra time") if lines[0].extra_time else ""
    if lines[0].penalties is not None:
        text += phrase(
            ", {penalties}–{against} on penalties", penalties=lines[0].penalties, against=lines[1].penalties
        )
    return phrase("{battlefield} ended {text}", battlefield=fixture.name, text=text)


def _next_for(tx: Writing, club: str) -> str:
    now = status(tx, club)
    if now.battlefield:
        others = [other for other in find_fixture(tx, now.battlefield).draw.clubs if other != club]
        whom = (
            phrase("has a bye")
            if not others
            else phrase("plays {other}", other=others[0])
            if len(others) == 1
            else phrase("is one of many")
        )
        return phrase("{club} {whom} in {battlefield}", club=club, whom=whom, battlefield=now.battlefield)
    if now.round and not now.reason:
        return phrase("{club} waits for the draw of {round}", club=club, round=now.round)
    whole = recalled(now.reason or now.state)
    reason = retold(whole.removeprefix(f"{now.state}: "), whole)
    return reason if now.state == "closed" else phrase("{club}: {reason}", club=club, reason=reason)


def to_amend(tx: Writing, rows: Sequence[MatchInput], faults: Faults) -> Iterator[tuple[Fixture, Told]]:
    """The played match of each row, in the season in play or else the one before. It never guesses."""
    told, pairs = read(tx, rows, faults), defaultdict[object, list[Told]](list)
    for one in told:
        pairs[one.row.battlefield or frozenset(one.clubs)].append(one)
    now, before = (Matches(tx, seasons, told) for seasons in seasons_meant(tx))
    for group in pairs.values():
        first = group[0]
        met = [f for f in now.all_of(first) if f.state != "open"] or before.all_of(first)
        if len(group) == len(met) > 1:
            # The file has all their matches, so a row that is as it was accounts for its match.
            for one in list(group):
                if same := next((f for f in met if f.lines and _fitted(tx, f, one) == f.lines), None):
                    group.remove(one)
                    met.remove(same)
        for one in group:
            with faults.at(one.row):
                _must_be_one(one, met, len(group))
            if len(met) == len(group) == 1:
                yield met[0], one


def _must_be_one(told: Told, met: Sequence[Fixture], rows: int) -> None:
    home, away = told.clubs
    if not met:
        raise NoResultYet(
            "{home} and {away} have no result to amend; record one with `season report`", home=home, away=away
        )
    if len(met) > 1:
        raise AmbiguousMatch(
            "{home} and {away} have met more than once: {names}. Name the one that is meant as the battlefield",
            home=home,
            away=away,
            names=series(map(described, met), "; "),
        )
    if rows > 1:
        raise AmbiguousMatch("{rows} rows would amend {met}; keep one", rows=rows, met=met[0].name)
