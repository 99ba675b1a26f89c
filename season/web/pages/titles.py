"""What the rulebook calls islands, stages and rounds, in the visitor's language."""

import re
from functools import cache

from markupsafe import Markup, escape

from season import League, RoundRow
from season.api.values import IslandRules
from season.text.translator import Translator

THEMES = ("salt", "sanxingdui", "maya", "moon", "palace")


def season_of(name: str) -> int | None:
    """The season of a round's or a battlefield's id."""
    found = re.match(r"S([0-9]{1,9})-", name)
    return int(found[1]) if found else None


class Titles:
    """It remembers what it has read, and lasts for one page."""

    def __init__(self, league: League, words: Translator) -> None:
        self._words, self.book = words, cache(league.rulebook)
        self.rounds = cache(lambda season: {row.round: row for row in league.calendar(season=season)})

    def rules(self, island: str, season: int | None = None) -> IslandRules | None:
        """None for an island that a later rulebook dropped."""
        return next((rules for rules in self.book(season).islands if rules.id == island), None)

    def island(self, island: str, season: int | None = None) -> str:
        rules = self.rules(island, season) or self.rules(island)
        return self._words.name(rules) if rules else island

    def theme(self, island: str | None, season: int | None = None) -> str:
        rules = self.rules(island, season) if island else None
        return rules.theme if rules and rules.theme in THEMES else THEMES[0]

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
        return say(
            "common.round" if row.locks else "common.round_undated", stage=self.part(row), week=row.week
        )

    def part(self, row: RoundRow) -> str:
        """Its stage, with its group or tie."""
        say, stage = self._words.say, self.stage(row.island, row.stage, row.season)
        word = "seeding" if row.seeding else "awaited" if row.awaited else None
        own = say(f"common.{word}") if word else row.tie and self.tie(row)
        for part in filter(None, (row.group and say("common.group", group=row.group), own)):
            stage = say("common.part", stage=stage, part=part)
        return stage

    def tie(self, row: RoundRow) -> str:
        return self._words.tie(
            self.book(row.season).island(row.island).stage(row.stage), str(row.tie), row.leg
        )

    def week(self, week: int, season: int) -> str:
        """Rounds that are played when ready have no weeks."""
        return self._words.say(
            "common.week" if self.book(season).calendar.dated else "common.turn", week=week
        )

    def subject(self, name: str) -> str:
        """What the league calls by an id such as `S7-grey` or `S7-grey-weekly-2`. Anything else stands as it is."""
        season = season_of(name)
        for row in self.rounds(season).values() if season else ():
            island = escape(self.island(row.island, season))
            if name == row.round:
                return Markup("{} · {}").format(island, self.round(name))
            if re.fullmatch(rf"{re.escape(row.round)}-\d{{3,}}", name):
                return Markup("{} · {} · {}").format(island, self.round(row.round), self.battlefield(name))
            if name == f"S{season}-{row.island}":
                return island
        return escape(name)

    def battlefield(self, name: str) -> str:
        number = name.rpartition("-")[2]
        return self._words.say("common.battlefield", number=number.lstrip("0"))
