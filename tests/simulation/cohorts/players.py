"""The game's servers send scores, and the organiser takes some back. Each answer is held against the model."""

from datetime import datetime, timedelta
from decimal import Decimal
from itertools import count

from season import ClubInput, MemberInput, Scored, ScoreInput
from tests.simulation.client import Client
from tests.simulation.cohorts.model import Cohort, Model, Score
from tests.simulation.cohorts.setups import ISLANDS, Setup
from tests.simulation.notebook import Joined, same

_REGIONS = (None, "east", "west")
# A short list, so that totals are often equal.
_POINTS = (0, 1, 1, 2, 3, 5, 8, -2, Decimal("0.5"))


class Players:
    def __init__(self, client: Client, setup: Setup, model: Model) -> None:
        self.client, self.dice, self.notes, self.tally = client, client.dice, client.notes, client.tally
        self.setup, self.model = setup, model
        self._regions: dict[str, str | None] = {}
        self._keyed: dict[str, Score] = {}
        self._sent: list[ScoreInput] = []
        self._keys = count()

    def register(self, how_many: int = 1) -> None:
        """Clubs, most of them with members. Only the first may choose their islands."""
        dice, names = self.dice, [f"c{len(self.notes.clubs) + n}" for n in range(how_many)]
        islands = ISLANDS[:1] if self.notes.clubs else ISLANDS
        rows = [ClubInput(name, None, dice.choice(_REGIONS), dice.choice(islands)) for name in names]
        actor = self.client.send("import_clubs", rows).actor
        for row in rows:
            self.notes.clubs[row.club] = Joined(actor, row.island, False)
            self.model.islands[row.club], self._regions[row.club] = row.island, row.region
        members = {f"{name}-member{n}": name for name in names for n in range(dice.randint(0, 2))}
        self.client.send("import_members", [MemberInput(club, member) for member, club in members.items()])
        self.notes.enrol(members)

    def send(self, now: datetime) -> None:
        client, dice = self.client, self.dice
        rows = [self._row(now) for _ in range(dice.choice((1, 3, 8, 14)))]
        rows += dice.sample(rows, 1) if dice.random() < 0.2 else []
        ratings = {}
        if any(island["stages"][0].get("draw") == "rating" for island in self.model.book["islands"]):
            client.catch_up()
            ratings = {row.club: row.rating for row in client.league.ratings()}
        once = not all(row.key for row in rows)
        sent = client.send("submit_scores", rows, once=once)
        for row, answer in zip(rows, sent.value, strict=True):
            self._hear(sent.actor, row, answer, now, ratings, once)
        self._sent += (row for row in rows if row.key)

    def _row(self, now: datetime) -> ScoreInput:
        dice, notes = self.dice, self.notes
        if self._sent and dice.random() < 0.12:
            old = dice.choice(self._sent)
            return old if (old.member or old.club) not in notes.stand_ins else self._row(now)
        people = [member for member in notes.everyone if member not in notes.stand_ins.values()]
        club, member = dice.choice([*notes.clubs, f"p{len(notes.clubs)}"]), None
        if people and dice.random() < 0.2:
            member = dice.choice(people)
            club = dice.choice((None, None, notes.members.get(member), club))
        key = f"{member or club} {next(self._keys)}" if dice.random() < 0.9 else None
        began = self.setup.end_of(self.model.season - 1)
        at = dice.choice((*[None] * 9, now, now, began, began - timedelta(seconds=1)))
        return ScoreInput(club, dice.choice(_POINTS), key, at, member, dice.choice(_REGIONS))

    def _refusals(self, row: ScoreInput, club: str | None, now: datetime) -> set[str]:
        causes = {
            "unknown-member": row.member and (not club or row.club not in (None, club)),
            "banned": {club, row.member} & self.notes.banned(now),
            "disbanded": club in self.notes.disbanded,
            "score-too-late": row.at and row.at < self.setup.end_of(self.model.season - 1),
        }
        return {code for code, holds in causes.items() if holds}

    def _hear(
        self, actor: str, row: ScoreInput, answer: Scored, now: datetime, ratings: dict, once: bool
    ) -> None:
        notes, model, what = self.notes, self.model, f"the answer to {row}"
        if first := self._keyed.get(row.key):
            self.tally["scores sent again"] += 1
            return same((answer.counted, answer.submission, answer.club), (False, first.id, first.club), what)
        club = notes.members.get(row.member) if row.member else row.club
        if refusals := self._refusals(row, club, now):
            self.tally[f"scores refused: {answer.code}"] += 1
            return same({answer.code} - refusals, set(), f"{what}, beside {refusals}")
        notes.clubs.setdefault(club, Joined(actor, None, False))
        notes.wrote.add(actor)
        stage, region = model.rules_for(club)["stages"][0], self._regions.setdefault(club, row.region)
        lanes = {"region": region, "rating": ratings.get(club, 25) // stage.get("rating_band", 1)}
        cohort, score = model.count(club, row.score, lanes.get(stage.get("draw")), now)
        self._keyed |= {row.key: score} if row.key else {}
        self.tally.update(["scores", *["members' scores"] * bool(row.member)])
        wanted = {"code": None, "submission": score.id, "club": club, "score": score.points}
        wanted |= {"season": model.season, "island": cohort.island, "group": cohort.name}
        # Otherwise a commit was written and said to have failed, and this answer tells of a later table.
        if once or answer.counted:
            table, to = cohort.table(), cohort.ways(notes.disbanded, notes.banned(now)).get(club)
            wanted |= {"counted": True, "total": table[club], "rank": list(table).index(club) + 1, "to": to}
            wanted["zone"] = (
                to and ("relegation", "promotion")[ISLANDS.index(to) > ISLANDS.index(cohort.island)]
            )
        return same({name: getattr(answer, name) for name in wanted}, wanted, what)

    def take_back(self) -> None:
        dice, model, now = self.dice, self.model, self.client.now()
        number = model.season - dice.choice((0, 0, 1, 1, 1, 2))
        if not (cohorts := [cohort for cohort in model.of_season(number) if cohort.table()]):
            return
        cohort = dice.choice(cohorts)
        standing = [score for score in cohort.scores if not score.taken_back]
        scores = dice.sample(standing, min(len(standing), dice.randint(1, 2)))
        keys = {score.id: key for key, score in self._keyed.items() if "member" not in key}
        words, whose = [dice.choice((score.id, keys.get(score.id, score.id))) for score in scores], {}
        if dice.random() < 0.4:
            words, whose = [], {"club": scores[0].club, "season": number}
            scores = [score for score in standing if score.club == whose["club"]]
        before = self._ways(cohort, now)
        for score in scores:
            score.taken_back = now
        choice = dice.choice((None, "keep", "redo", "redo", "redo-unplayed"))
        changes = self._changes(cohort, before, self._ways(cohort, now)) if number < model.season else {}
        stuck = {club for club in changes if number + 1 < model.season or model.cohort_of(club, number + 1)}
        refusal = {None: changes and "AlreadyPublished", "redo": stuck and "TooLateToRedo"}.get(
            choice
        ) or None
        terms = {"reason": "cheating", "published": choice, "refusals": refusal or "", **whose}
        sent = self.client.remedy("take_back_scores", *words, **terms)
        same(sent.refusal, refusal, f"taking back {scores}")
        if refusal:
            for score in scores:
                score.taken_back = None
        elif number < model.season:
            redone = {c: to for c, to in changes.items() if choice != "keep" and c not in stuck}
            cohort.moves = {c: to for c, to in (cohort.moves | redone).items() if to != cohort.island}
            cohort.pay(self.notes.banned(now))
            model.islands |= redone
            self.tally.update({"take-backs after the close": 1, "moves redone": len(redone)})

    def _ways(self, cohort: Cohort, now: datetime) -> dict[str, str]:
        """Who was passed over stays so, and who has moved loses nothing by what they did later."""
        banned = {*cohort.banned, *self.notes.banned(now)}
        return cohort.ways(self.notes.disbanded.keys() - cohort.moves, banned - cohort.moves.keys())

    def _changes(self, cohort: Cohort, before: dict[str, str], after: dict[str, str]) -> dict[str, str]:
        """What was kept once is not asked again."""
        ways = (
            (club, *(w.get(club, cohort.island) for w in (after, before, cohort.moves)))
            for club in cohort.seats
        )
        return {club: to for club, to, *earlier in ways if to not in earlier}
