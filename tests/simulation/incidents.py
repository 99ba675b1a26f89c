"""What the organiser does about people and clubs: bans, grants, erasures and merges."""

from datetime import timedelta
from decimal import Decimal
from pathlib import Path

from tests.simulation.client import Client
from tests.simulation.disk import is_a_file
from tests.simulation.notebook import Ban, Gift, Ruling, expect, same


class Incidents:
    def __init__(self, client: Client) -> None:
        self.client, self.dice, self.notes = client, client.dice, client.notes

    def ban(self, suspects: list[str] | None = None) -> None:
        """A few are banned again and again, which replaces their ends."""
        dice, notes, now = self.dice, self.notes, self.client.catch_up()
        pool = suspects or (notes.active if dice.random() < 0.3 else notes.everyone[:: dice.choice((1, 4))])
        if not pool:
            return
        who, claws = dice.choice(pool), dice.random() < 0.4
        until = now + timedelta(hours=dice.choice((5, 48, 100, 168, 400))) if dice.random() < 0.6 else None
        since = dice.choice(self.client.league.seasons()).season if claws and dice.random() < 0.2 else None
        kind = "club" if who in notes.clubs else "member"
        terms = {"reason": "cheating", "until": until, "claw_back": claws, "season": since}
        actor = self.client.remedy(f"ban_{kind}", who, **terms).actor
        since = (since or self._latest_season()) if claws else None
        notes.bans.append(Ban(actor, who, until, since))
        self.client.tally["claw-backs"] += claws
        for name, figures in notes.figures.items():
            if since and int(name[1:].partition("-")[0]) >= since:
                notes.figures[name] = {m: club for m, club in figures.items() if who not in (m, club)}
        if who in notes.members:
            roster = [row.member for row in self.client.league.roster(notes.members[who])]
            expect(who not in roster, f"{who} is banned, and on a roster")

    def _latest_season(self) -> int:
        seasons = self.client.league.seasons()
        return max((row.season for row in seasons if row.state != "scheduled"), default=seasons[0].season)

    def lift(self, everyone: bool = False) -> None:
        banned = sorted(self.notes.banned(self.client.catch_up()))
        same(sorted(row.member or row.club for row in self.client.league.bans()), banned, "the bans in force")
        for who in banned if everyone else self.dice.sample(banned, min(1, len(banned))):
            sent = self.client.remedy("unban_club" if who in self.notes.clubs else "unban_member", who)
            self.notes.bans.append(Ban(sent.actor, who, lifts=True))

    def grant(self) -> None:
        dice, banned = self.dice, self.notes.banned(self.client.catch_up())
        to = dice.choice(("club", "members"))
        whom, clubs = self._audience()
        named = [(club, member) for club in clubs for member in clubs[club]]
        everyone = named if to == "members" or "member" in whom else [(club, None) for club in clubs]
        receivers = [receiver for receiver in everyone if not banned & set(receiver)]
        item, amount = dice.choice(("gem", "ticket")), dice.randint(1, 50)
        refusals = "" if receivers else "Banned NobodyToGrant"
        sent = self.client.remedy(
            "grant", item, amount, **whom, to=to, reason="sorry", once=True, refusals=refusals
        )
        if not sent.refusal:
            self.notes.gifts[sent.value.grant] = Gift(sent.actor, item, amount, receivers)

    def _audience(self) -> tuple[dict, dict[str, list[str]]]:
        """How it is named, and its clubs with their members."""
        dice, notes, league = self.dice, self.notes, self.client.league
        kind = dice.choice(("club", "member", "battlefield", "round", "island", "all"))
        if kind == "member" and notes.members:
            member = dice.choice(sorted(notes.members))
            return {"member": member}, {notes.members[member]: [member]}
        if kind in ("battlefield", "round") and (fixtures := league.fixtures()):
            fixture = dice.choice(fixtures)
            name = getattr(fixture, kind)
            clubs = [club for other in fixtures if getattr(other, kind) == name for club in other.clubs]
            return {kind: name}, {
                c: [m.member for m in league.roster(c, locked_for=fixture.round)] for c in clubs
            }
        whom, clubs = {"all": True}, notes.active
        if kind == "club":
            clubs = [dice.choice(clubs)]
            whom = {"club": clubs[0]}
        elif kind == "island":
            rows = league.clubs()
            whom = {"island": dice.choice(rows).island}
            clubs = [row.club for row in rows if row.island == whom["island"]]
        return whom, {club: notes.members_of(club) for club in clubs}

    def take_back(self) -> None:
        if self.notes.gifts:
            name = self.dice.choice(list(self.notes.gifts))
            self.client.remedy("take_back", name, reason="a slip")
            self.notes.gifts[name] = self.notes.gifts[name]._replace(receivers=[])

    def multiply(self) -> None:
        self.client.catch_up()
        if rounds := [row.round for row in self.client.league.calendar() if row.state != "settled"]:
            name, factor = self.dice.choice(rounds[:3]), Decimal(self.dice.choice(("2", "1.5", "0.3")))
            # One that is open again for a refight has paid already.
            refusals = "AlreadySettled" * (name in self.notes.refought)
            if not self.client.remedy(
                "multiply_rewards", name, factor, reason="a feast", refusals=refusals
            ).refusal:
                self.notes.factors[name] = factor

    def erase(self) -> None:
        client, notes = self.client, self.notes
        if not (people := [member for member in notes.everyone if member not in notes.stand_ins.values()]):
            return
        person = self.dice.choice(people)
        client.catch_up()
        client.note_log()
        before = client.league.standings(), client.league.rewards()
        stand_in = client.send("erase_member", person, once=True).value.stand_in
        notes.rename(person, stand_in)
        after = client.league.standings(), client.league.rewards()
        same(repr(after), notes.reworded(repr(before)), f"the tables and the ledger, without {person}")
        for file in Path(client.location).parent.iterdir() if is_a_file(client.location) else ():
            # Closing any descriptor of the index would drop this process's locks on it.
            if not file.name.endswith("-shm"):
                expect(person.encode() not in file.read_bytes(), f"{person} is still in {file.name}")

    def merge(self) -> None:
        notes = self.notes
        if len(notes.active) > 2:
            banned, (club, into) = notes.banned(self.client.catch_up()), self.dice.sample(notes.active, 2)
            refusal = "Banned" if banned & {club, into} else None
            sent = self.client.remedy("merge_club", club, into, reason="too few", refusals=refusal or "")
            same(sent.refusal, refusal, f"merging {club} into {into}")
            if not refusal:
                moving = [member for member in notes.members_of(club) if member not in banned]
                notes.disband(club, sent.actor)
                notes.enrol(dict.fromkeys(moving, into))
                notes.rulings.append(Ruling(sent.actor, into, merged=club))

    def restore(self) -> None:
        notes, banned = self.notes, self.notes.banned(self.client.catch_up())
        if notes.disbanded and self.client.league.about().season:
            club = self.dice.choice(list(notes.disbanded))
            actor, gone = (
                self.client.remedy("restore_club", club, reason="an appeal").actor,
                notes.disbanded.pop(club),
            )
            notes.restored.append((club, gone, actor))
            host = next((ruling.club for ruling in notes.rulings if ruling.actor == gone), None)
            away = {*banned, *notes.stand_ins.values()}
            notes.enrol(
                {
                    m: club
                    for m in notes.released[club]
                    if m not in away and notes.members.get(m) in (None, host)
                }
            )

    def place(self) -> None:
        client = self.client
        client.catch_up()
        rows = client.league.clubs()
        club, origin = self.dice.choice([(row.club, row.island) for row in rows])
        if others := [row.island for row in rows if row.island != origin]:
            island = self.dice.choice(others)
            start = client.note_log() + 1
            sent = client.remedy("place_club", club, island, reason="an appeal", refusals="InARound")
            if not sent.refusal:
                self.notes.rulings.append(Ruling(sent.actor, club, island, origin))
                # Its answer to a sign-up goes with it.
                for event in client.league.history(club=club, start=start):
                    if event.type in ("club.signed_up", "club.withdrew") and event.actor == sent.actor:
                        self.notes.answers[event.data["round"], club] = event.type == "club.signed_up"
