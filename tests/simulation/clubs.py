"""What clubs do: join, sign up, withdraw, trade members and disband."""

from season import ClubInput, MemberInput
from tests.simulation.client import Client
from tests.simulation.notebook import Joined


class Clubs:
    def __init__(self, client: Client) -> None:
        self.client, self.dice, self.notes = client, client.dice, client.notes

    def _active(self) -> list[str]:
        return [club for club in self.notes.clubs if club not in self.notes.disbanded]

    def register(self, islands: list[str | None]) -> None:
        dice, known = self.dice, len(self.notes.clubs)
        rows = [
            ClubInput(f"c{number}", None, dice.choice((None, "east", "west")), island, dice.random() < 0.85)
            for number, island in enumerate(islands, known + 1)
        ]
        actor = self.client.send("import_clubs", rows).actor
        self.notes.clubs |= {row.club: Joined(actor, row.island, row.auto_signup) for row in rows}
        self._enrol({f"{row.club}m{n}": row.club for row in rows for n in range(dice.randint(0, 3))})

    def join(self) -> None:
        self.register([None])

    def _enrol(self, members: dict[str, str]) -> None:
        rows = [MemberInput(club, member, power=self.dice.randint(1, 4)) for member, club in members.items()]
        self.client.send("import_members", rows)
        self.notes.members |= members
        self.notes.memberships |= members.items()

    def transfer(self) -> None:
        if everyone := sorted({member for member, _ in self.notes.memberships}):
            # A few members move again and again, which is what strains the rules of rosters.
            member = self.dice.choice(everyone[:: self.dice.choice((1, 5))])
            if self.dice.random() < 0.85:
                self._enrol({member: self.dice.choice(self._active())})
            else:
                self.client.send("remove_members", member)
                self.notes.members.pop(member, None)

    def pick_roster(self) -> None:
        club = self.dice.choice(self._active())
        own = [member for member, theirs in self.notes.members.items() if theirs == club]
        picked = self.dice.sample(own, self.dice.randint(0, len(own)))
        self.client.send("pick_roster", club, picked, refusals="BadRoster" if len(picked) > 1 else "")

    def answer(self) -> None:
        club = self.dice.choice(self._active())
        enters = not self.notes.clubs[club].standing_order or self.dice.random() < 0.3
        enters ^= self.dice.random() < 0.1
        sent = self.client.send("sign_up" if enters else "withdraw", club, refusals="SignupClosed")
        if not sent.refusal:
            said = self.client.league.history(club=club, start=len(self.notes.log) + 1)
            for event in (event for event in said if event.actor == sent.actor):
                self.notes.answers[event.data["round"], club] = enters
            if sent.value[0].state in ("signed-up", "signup-open"):
                self.notes.answers[sent.value[0].round, club] = enters

    def disband(self) -> None:
        if len(self._active()) > 2:
            club = self.dice.choice(self._active())
            self.notes.disbanded[club] = self.client.send("disband", club).actor
            self.notes.members = {m: theirs for m, theirs in self.notes.members.items() if theirs != club}
