"""The rows of a past season, gathered into its rounds and battlefields."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from hashlib import sha256
from itertools import count

from sqlalchemy import select

from domain.amounts import ZERO, amount
from domain.errors import Refusal
from domain.league.scoring import BadResult, Report
from domain.phrases import phrase
from domain.text import checked, spelt
from schedulers.calendar import YEARS
from season.engine.transaction import Writing
from season.league.commands.faults import Faults
from season.league.commands.reports import of_match
from season.league.inputs import Located, MatchInput, PlacingInput
from season.league.projections.clubs import clubs
from season.league.queries.lookup import Directory

MOST_ROUNDS = 2_000


class HistoryDoesNotFit(Refusal):
    pass


@dataclass
class Field:
    first: Located
    reports: dict[str, Report] = field(default_factory=dict)
    rows: dict[str, Located] = field(default_factory=dict)


@dataclass
class ImportedRound:
    date: date | None
    fields: dict[object, Field] = field(default_factory=dict)
    clubs: set[str] = field(default_factory=set)


def club_finder(tx: Writing, rows: Sequence[PlacingInput | MatchInput]) -> Callable[[str], str]:
    """From a word of these rows to the id of its club, which may be new."""
    words = (
        word
        for row in rows
        for word in ((row.home, row.away) if isinstance(row, MatchInput) else (row.club,))
    )
    directory = Directory(tx, words)
    spellings = {_folded(club): club for club in tx.db.scalars(select(clubs.c.club))}

    def club_of(word: str) -> str:
        if directory.knows(word):
            return str(directory.find(word).club)
        # A new club that is a slip of case or spacing away from another would split one club in two.
        word = spelt(checked(word, "club"))
        if (other := spellings.setdefault(_folded(word), word)) != word:
            raise BadResult(
                phrase(
                    "{word!r} is spelt {other!r} elsewhere; if they are two clubs, import both first",
                    word=word,
                    other=other,
                )
            )
        return word

    return club_of


def rounds_of(tx: Writing, rows: list[PlacingInput | MatchInput], faults: Faults) -> list[ImportedRound]:
    club_of, rounds = club_finder(tx, rows), dict[object, ImportedRound]()
    for number, row in enumerate(rows):
        if len(rounds) > MOST_ROUNDS:
            raise HistoryDoesNotFit(
                "a history holds up to {most:,} rounds; import one season at a time", most=MOST_ROUNDS
            )
        with faults.at(row):
            if (row.date is None) != (rows[0].date is None):
                raise BadResult(phrase("some rows have a date and some have none; date all of them, or none"))
            if row.date and row.date.year not in YEARS:
                raise BadResult(
                    phrase(
                        "{date} is outside the years {first} to {last}",
                        date=row.date,
                        first=YEARS[0],
                        last=YEARS[-1],
                    )
                )
            if isinstance(row, MatchInput):
                reports = of_match(row, club_of(row.home), club_of(row.away))
                # A club plays once in a round, so a match goes in the first of its date that has neither.
                turn = next(turn for turn in count() if _is_free(rounds.get((row.date, turn)), reports))
                round_ = rounds.setdefault((row.date, turn), ImportedRound(row.date))
                key: object = number
            else:
                reports = {club_of(row.club): _placing(row)}
                round_, key = rounds.setdefault(row.round, ImportedRound(row.date)), row.battlefield
                if round_.date != row.date:
                    raise BadResult(
                        phrase(
                            "round {round} is dated both {date} and {other}",
                            round=row.round,
                            date=round_.date,
                            other=row.date,
                        )
                    )
                if not round_.clubs.isdisjoint(reports):
                    raise BadResult(
                        phrase("{club!r} is in round {round} twice", club=row.club, round=row.round)
                    )
            one = round_.fields.setdefault(key, Field(row))
            one.reports.update(reports)
            one.rows.update(dict.fromkeys(reports, row))
            round_.clubs.update(reports)
    return sorted((r for r in rounds.values() if r.clubs), key=lambda round_: round_.date or date.min)


def _folded(name: str) -> str:
    return "".join(name.split()).casefold()


def _is_free(round_: ImportedRound | None, reports: dict[str, Report]) -> bool:
    return round_ is None or round_.clubs.isdisjoint(reports)


def _placing(row: PlacingInput) -> Report:
    score = None if row.score is None else amount(row.score, "score")
    bonus = ZERO if row.bonus is None else amount(row.bonus, "bonus")
    return Report(score, row.place, None, bonus, unplaced=row.place is None)


def _more(report: Report) -> tuple[str, ...]:
    """Nothing for a plain result, whose digest is stored in older leagues."""
    facts = report.status, report.extra_time or None, report.penalties, report.fair_play
    return () if facts == (None,) * 4 else tuple(map(str, facts))


def digest_of(rounds: list[ImportedRound]) -> str:
    """The same for the same season, however its file is sorted or saved."""
    lines = (
        repr(
            (
                str(round_.date),
                sorted(
                    (c, str(r.score), r.place or 0, str(r.bonus), *_more(r)) for c, r in f.reports.items()
                ),
            )
        )
        for round_ in rounds
        for f in round_.fields.values()
    )
    return sha256("\n".join(sorted(lines)).encode()).hexdigest()
