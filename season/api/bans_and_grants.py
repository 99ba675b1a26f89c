"""Bans, and the organiser's own grants. Each has a `reason`, a `dry_run` and a `version`, as corrections do."""

from domain.amounts import amount as exact
from domain.league.gifts import Audience, BadGrant
from domain.league.gifts import To as To
from domain.text import checked
from season.api.commands import Commands
from season.engine.handle import Time
from season.league import commands, queries
from season.league.answers import Correction, Granted
from season.league.inputs import Number, Terms
from season.league.rows import BanRow, GrantRow


class BansAndGrants(Commands):
    def ban_member(
        self,
        member: str,
        *,
        reason: str,
        until: Time | None = None,
        claw_back: bool = False,
        season: int | None = None,
        dry_run: bool = False,
        version: str | None = None,
    ) -> Correction:
        """Ban a member, or a run's player. A ban that is in force takes the new `until`.

        `claw_back` reverses their grants and strikes their figures, from `season` on: by default the open one,
        else the latest.
        """
        from season.operations import banning

        end, terms = (
            None if until is None else self._handle.moment(until),
            Terms(reason, None, dry_run, version),
        )
        return self._correct(banning.ban_member, terms, member, end, claw_back, season)

    def unban_member(
        self, member: str, *, reason: str = "lifted", dry_run: bool = False, version: str | None = None
    ) -> Correction:
        """What the ban withheld or clawed back stays so."""
        return self._correct(commands.bans.unban_member, Terms(reason, None, dry_run, version), member)

    def ban_club(
        self,
        club: str,
        *,
        reason: str,
        until: Time | None = None,
        claw_back: bool = False,
        season: int | None = None,
        dry_run: bool = False,
        version: str | None = None,
    ) -> Correction:
        """As `ban_member`. The club's results so far stand; `disqualify` takes those away."""
        from season.operations import banning

        end, terms = (
            None if until is None else self._handle.moment(until),
            Terms(reason, None, dry_run, version),
        )
        return self._correct(banning.ban_club, terms, club, end, claw_back, season)

    def unban_club(
        self, club: str, *, reason: str = "lifted", dry_run: bool = False, version: str | None = None
    ) -> Correction:
        return self._correct(commands.bans.unban_club, Terms(reason, None, dry_run, version), club)

    def bans(
        self, *, member: str | None = None, club: str | None = None, ended: bool = False
    ) -> list[BanRow]:
        """The bans in force, oldest first; with `ended`, those that are over too."""
        return self._handle.read(queries.bans.listing, member, club, ended)

    def grant(
        self,
        item: str,
        amount: int,
        *,
        reason: str,
        club: str | None = None,
        member: str | None = None,
        battlefield: str | None = None,
        round: str | None = None,
        island: str | None = None,
        all: bool = False,
        to: To = "club",
        dry_run: bool = False,
        version: str | None = None,
    ) -> Granted:
        """Grant `amount` to each receiver. Every call counts, so give a retry key where it might be sent twice."""
        named = {"club": club, "member": member, "battlefield": battlefield, "round": round, "island": island}
        given = {name: value for name, value in named.items() if value is not None}
        if len(given) + bool(all) != 1:
            raise BadGrant(
                "say whom it is for, by exactly one of {ways}",
                ways="club, member, battlefield, round, island and all",
            )
        whom = Audience(**{name: checked(value, f"the {name}") for name, value in given.items()})
        run = self._handle.try_out if dry_run else self._handle.write
        return run(commands.gifts.grant, item, amount, whom, to, Terms(reason, None, dry_run, version))

    def take_back(
        self, grant: str, *, reason: str, dry_run: bool = False, version: str | None = None
    ) -> Correction:
        """Reverse all that is left of one of the organiser's grants."""
        return self._correct(commands.gifts.take_back, Terms(reason, None, dry_run, version), grant)

    def grants(self, *, season: int | None = None) -> list[GrantRow]:
        """The organiser's grants, oldest first. Each is a `source` in `rewards`."""
        return self._handle.read(queries.ledger.gifts, season)

    def multiply_rewards(
        self, round: str, factor: Number, *, reason: str, dry_run: bool = False, version: str | None = None
    ) -> Correction:
        """For a round that has not settled, in place of any factor that it had."""
        terms = Terms(reason, None, dry_run, version)
        return self._correct(commands.gifts.multiply_rewards, terms, round, exact(factor, "the factor"))
