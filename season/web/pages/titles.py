"""What the rulebook calls islands, stages and rounds, in the visitor's language."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from markupsafe import Markup, escape

from season import League, NotFound, RoundRow, SeasonRow
from season.api.values import IslandRules, Source, Stage
from season.text.rounds import RoundNames, position
from season.text.translator import Translator

THEMES = ("salt", "sanxingdui", "maya", "moon", "palace")


def season_of(name: str) -> int | None:
    """The season of a round's or a battlefield's id."""
    found = re.match(r"S([0-9]{1,9})-", name)
    return int(found[1]) if found else None


class Titles:
    """It remembers what it has read, and lasts for one page."""

    def __init__(self, league: League, words: Translator) -> None:
        self.league, self._words, self.book = league, words, cache(league.rulebook)
        self.rounds = cache(lambda season: {row.round: row for row in league.calendar(season=season)})
        self.names = cache(self._names)

    def _names(self, island: str, season: int) -> RoundNames:
        book, rounds = (
            self.book(season),
            (row for row in self.rounds(season).values() if row.island == island),
        )
        return RoundNames(self._words, book.calendar, book.island(island), rounds)

    def rounds_on(self, island: str, season: int) -> list[RoundRow]:
        """Those that are played."""
        return [row for row in self.rounds(season).values() if row.island == island and not row.seeding]

    def stage_of(self, row: RoundRow) -> Stage:
        return self.book(row.season).island(row.island).stage(row.stage)

    def round_of(self, battlefield: str) -> RoundRow | None:
        season, name = season_of(battlefield), battlefield.rpartition("-")[0]
        rounds: dict[str, RoundRow] = self.rounds(season) if season else {}
        return rounds.get(name) or rounds.get(re.sub(r"-r\d+$", "", name))

    def rules(self, island: str, season: int | None = None) -> IslandRules | None:
        """None for an island that a later rulebook dropped."""
        return next((rules for rules in self.book(season).islands if rules.id == island), None)

    def island(self, island: str, season: int | None = None) -> str:
        rules = self.rules(island, season) or self.rules(island)
        return self._words.name(rules) if rules else island

    def theme(self, island: str | None, season: int | None = None) -> str:
        rules = self.rules(island, season) if island else None
        return rules.theme if rules and rules.theme in THEMES else "sea"

    def stage(self, island: str, stage: str, season: int | None = None) -> str:
        rules = self.rules(island, season)
        stages = rules.stages if rules else ()
        return next((self._words.name(one) for one in stages if one.id == stage), stage)

    def round(self, name: str) -> str:
        """Such as "Weekly, week 2". A round that is no longer in the calendar keeps its id."""
        season, say = season_of(name), self._words.say
        row = self.rounds(season).get(name) if season else None
        if row is None:
            return escape(name)
        if row.tie or row.seeding or row.awaited:
            return self.part(row)
        names, alone = (
            self.names(row.island, row.season),
            len(self.book(season).island(row.island).stages) == 1,
        )
        if names.by_days or (alone and self.stage_of(row).head_to_head and not row.group):
            return self.turn(row)
        return say(f"round.{names.unit(row)}_of", stage=self.part(row), number=names.number(row))

    def part(self, row: RoundRow) -> str:
        """Its stage, with its group or tie."""
        say, stage = self._words.say, self.stage(row.island, row.stage, row.season)
        word = "seeding" if row.seeding else "awaited" if row.awaited else None
        own = say(f"common.{word}") if word else row.tie and self.tie(row)
        for part in filter(None, (row.group and say("common.group", group=row.group), own)):
            stage = say("common.part", stage=stage, part=part)
        return stage

    def tie(self, row: RoundRow) -> str:
        return self.names(row.island, row.season).tie(row.stage, str(row.tie), row.leg)

    def short(self, island: str, season: int, stage: Stage, label: str, depth: int | None = None) -> str:
        """A tie's name where there is little room: the early ones go by their labels, such as W1-3."""
        level = position(label)[1]
        if level and (stage.format == "double-elimination" or not depth or depth - level > 2):
            return escape(label)
        return self.names(island, season).tie(stage.id, label, 0, depth)

    def source(self, island: str, season: int, stage: Stage, source: Source, depth: int | None = None) -> str:
        """Such as "Winner of Semi-final 1" or "2nd in group A"."""
        say, there = self._words.say, source.island or island
        if source.seed:
            return say("round.seed", number=source.seed)
        if source.match:
            of = self.book(season).island(there).stage(source.of) if source.of else stage
            name = self.short(there, season, of, source.match, None if source.of else depth)
            told = say("round.winner" if source.winner else "round.loser", tie=name)
        elif source.group:
            told = say("round.of_group", group=source.group, place=self._words.place(source.rank or 0))
        elif source.best:
            told = say("round.best", number=source.best, place=self._words.place(source.rank or 0))
        else:
            told = say("round.of_table", place=self._words.place(source.rank or 0))
        if source.of and not source.group:
            told = say("common.part", stage=self.stage(there, source.of, season), part=told)
        return told if there == island else say("common.part", stage=self.island(there, season), part=told)

    def turn(self, row: RoundRow) -> str:
        """Such as "Week 2", "Match day 3" or "Semi-finals"."""
        name = self.names(row.island, row.season).turn(row)
        return self._words.say(f"common.leg.{row.leg}", tie=name) if row.leg else name

    def turns(self, rows: Iterable[RoundRow]) -> str:
        """What rounds that are played together are called."""
        return Markup(" · ").join(dict.fromkeys(self.turn(row) for row in rows if not row.seeding))

    def week(self, week: int, season: int) -> str:
        return self.turns(row for row in self.rounds(season).values() if row.week == week)

    def years(self, season: SeasonRow) -> str:
        """Such as "2027" or "2023–24"."""
        rounds = self.rounds(season.season).values()
        years = [row.starts.year for row in rounds if row.starts] or [int(season.month[:4])]
        return f"{min(years)}–{max(years) % 100:02}" if min(years) < max(years) else str(years[0])

    def subject(self, name: str) -> str:
        """What the league calls by an id such as `S7-grey` or `S7-grey-weekly-2`. Anything else stands as it is."""
        season = season_of(name)
        for row in self.rounds(season).values() if season else ():
            island = escape(self.island(row.island, season))
            where = [island] if self.book(season).islands[1:] else []
            if name == row.round:
                return Markup(" · ").join([*where, self.round(name)])
            if re.fullmatch(rf"{re.escape(row.round)}(-r\d+)?-\d{{3,}}", name):
                return Markup(" · ").join([*where, self.round(row.round), self.battlefield(name)])
            if name == f"S{season}-{row.island}":
                return island
            if cohort := re.fullmatch(rf"S{season}-{re.escape(row.island)}-(C\d+)", name):
                return Markup("{} · {}").format(island, self._words.say("cohort.title", name=cohort[1]))
        return escape(name)

    def battlefield(self, name: str) -> str:
        """A match goes by its sides, home first."""
        if (row := self.round_of(name)) and self.stage_of(row).head_to_head:
            with suppress(NotFound):
                clubs = self.league.fixture(name).clubs
                return Markup(" – ").join(map(self.league.names(clubs).__getitem__, clubs))
        number = name.rpartition("-")[2]
        return self._words.say("common.battlefield", number=number.lstrip("0"))
