"""What clubs do: join, sign up, withdraw, trade members and disband."""

from season import ClubInput, MemberInput
from tests.simulation.client import Client
from tests.simulation.notebook import Joined, expect, same


class Clubs:
    def __init__(self, client: Client) -> None:
        self.client, self.dice, self.notes = client, client.dice, client.notes

    def register(self, islands: list[str | None]) -> None:
        dice, known = self.dice, len(self.notes.clubs)
        rows = [
            ClubInput(f"c{number}", None, dice.choice((None, "east", "west")), island, dice.random() < 0.85)
            for number, island in enumerate(islands, known + 1)
        ]
        actor = self.client.send("import_clubs", rows).actor
        self.notes.clubs |= {row.club: Joined(actor, row.island, row.auto_signup) for row in rows}
        self._enrol(
            {f"{row.club}-member{n}": row.club for row in rows for n in range(dice.choice((0, 1, 2, 2, 3)))}
        )

    def join(self) -> None:
        self.register([None])

    def _enrol(self, members: dict[str, str]) -> None:
        rows = [MemberInput(club, member, power=self.dice.randint(1, 4)) for member, club in members.items()]
        banned = self.notes.banned(self.client.now())
        barred = any(
            member in banned and self.notes.members.get(member) != members[member] for member in members
        )
        sent = self.client.send("import_members", rows, refusals="Banned" * barred)
        same(bool(sent.refusal), barred, f"whether {members} is refused")
        if not barred:
            self.notes.enrol(members)

    def transfer(self) -> None:
        if everyone := self.notes.everyone:
            # A few members move again and again, which is what strains the rules of rosters.
            member = self.dice.choice(everyone[:: self.dice.choice((1, 5))])
            if self.dice.random() < 0.85:
                self._enrol({member: self.dice.choice(self.notes.active)})
            else:
                self.client.send("remove_members", member)
                self.notes.members.pop(member, None)

    def pick_roster(self) -> None:
        club = self.dice.choice(self.notes.active)
        own = self.notes.members_of(club)
        picked = self.dice.sample(own, self.dice.randint(0, len(own)))
        refusals = "BadRoster " * (len(picked) > 1) + "Banned" * any(
            ban.who in picked for ban in self.notes.bans
        )
        self.client.send("pick_roster", club, picked, refusals=refusals)

    def answer(self) -> None:
        club = self.dice.choice(self.notes.active)
        enters = not self.notes.clubs[club].standing_order or self.dice.random() < 0.3
        enters ^= self.dice.random() < 0.1
        barred = enters and club in self.notes.banned(self.client.now())
        refusals = "Banned" if barred else "SignupClosed"
        sent = self.client.send("sign_up" if enters else "withdraw", club, refusals=refusals)
        expect(sent.refusal or not barred, f"{club} is banned, and signed up")
        if not sent.refusal:
            said = self.client.league.history(club=club, start=len(self.notes.log) + 1)
            for event in (event for event in said if event.actor == sent.actor):
                self.notes.answers[event.data["round"], club] = enters
            if sent.value[0].state in ("signed-up", "signup-open"):
                self.notes.answers[sent.value[0].round, club] = enters

    def disband(self) -> None:
        if len(self.notes.active) > 2:
            club = self.dice.choice(self.notes.active)
            self.notes.disband(club, self.client.send("disband", club).actor)
