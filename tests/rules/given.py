"""Tiny seasons for the rules, with no database. A club is one letter, and seeds go by the alphabet."""

from datetime import UTC, datetime, timedelta

from domain.league import entering, island_table, scoring
from domain.league.entries import Applicant
from domain.league.in_memory import SeasonInMemory
from domain.league.island import Island
from domain.league.plans import Moments, RoundPlan
from domain.league.rulebook import IslandRules, Scoring
from domain.league.scoring import Report
from domain.league.tally import Tally

DAY = datetime(2027, 3, 6, tzinfo=UTC)


def at(hour):
    return DAY + timedelta(hours=hour)


# Sign-up opens at 1, and so on.
HOURS = Moments(signup_opens=at(1), locks=at(2), draw=at(3), entry=at(4), starts=at(5), ends=at(6))


class Given(SeasonInMemory):
    """`Given("abcd", stage, …)`. Every club has a standing order, unless `idle` names it."""

    def __init__(self, clubs, *stages, idle="", small="", **island):
        rules = IslandRules.model_validate({"id": "i", "stages": stages} | island)
        tallies = {club: Tally(club, "i") for club in clubs}
        super().__init__(1, rules, Scoring(places=(4, 3, 2, 1)), tallies, disbanded=set())
        self.idle, self.small, self.said = idle, small, {}

    def applicants(self):
        return [Applicant(c, c not in self.idle, c not in self.small) for c, *_ in super().applicants()]

    def answers(self, round_id, among=None):
        return self.said

    def __getitem__(self, name):
        return self.island.rounds[f"S1-i-{name}"]

    def field(self, name):
        """Who would be locked in the round."""
        return "".join(entering.lock(self, self[name]).field)

    def drawn(self, name):
        self.lock(self[name])
        return ["".join(group.clubs) for group in self.draw(self[name])]

    def ends(self, name, order):
        """Each battlefield of the round ends in this order, the best first. A club that is left out is a no-show."""
        reports = {club: Report(100 - order.index(club)) for club in order}
        results = {
            number: scoring.score(
                clubs,
                {club: reports.get(club, Report(status="no-show")) for club in clubs},
                self.stage(self[name]),
                self.scoring,
            )
            for number, (_, clubs) in enumerate(self.pairings(self[name].id))
        }
        self.report(self[name], results)

    def play(self, name, order):
        self.drawn(name)
        self.ends(name, order)
        self.settle(self[name])
        return self

    def order(self):
        return "".join(row.tally.club for row in island_table.of_island(self))


def island_with_a_round():
    """An island whose one round, `r`, is planned for `HOURS`."""
    island = Island("S1-i")
    island.plan(1, "i", ("points",), [RoundPlan(round="r", stage="s", week=1, moments=HOURS)], at(0))
    recorded(island)
    return island, island.rounds["r"]


def recorded(aggregate):
    """The types of the events since this was last asked."""
    return [item.event.topic.rpartition(".v")[0] for item in aggregate.collect_events()]
