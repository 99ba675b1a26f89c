"""Plays a seeded league through the public API, meddling in every way, and notes all that it answers."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from random import Random

import season
from season import AdjustmentInput, ClubInput, FigureInput, MatchInput, MemberInput, PlacingInput, ResultInput

from .books import BOOKS
from .pins import plain

WHY = {"reason": "a protest"}
CHOICES = ("redo", "keep", "redo-unplayed")
MOST_TURNS = 60


def play(name, folder):
    """The log, and each call with its answer or refusal."""
    book, rules = BOOKS[name], season.Upload("rules.toml", BOOKS[name].text.encode())
    options = {"rules": rules, "first_season": book.first_season, "seed": 12, "manual_clock": "2027-01-01"}
    with season.create(folder / f"{name}.db", **options) as league:
        game = Game(league.acting(actor="organiser"), book, Random(name))
        game.play()
        league.export_log(folder / f"{name}.jsonl")
    lines = map(json.loads, (folder / f"{name}.jsonl").read_text("utf-8").splitlines())
    columns = ("position", "stream", "version", "topic", "at", "actor", "data")
    events = [{column: line[column] for column in columns} for line in lines if line["kind"] == "event"]
    return {"events": events, "calls": game.calls}


class Game:
    def __init__(self, league, book, dice):
        self.league, self.book, self.dice = league, book, dice
        self.calls, self.decks = [], {}
        self.homes = {f"{island}{n}": island for island, count in book.clubs.items() for n in range(count)}
        self.clubs = list(self.homes)

    def call(self, name, /, *args, **kwargs):
        """The answer, or None after a refusal."""
        target = self.league
        for part in name.split("."):
            target = getattr(target, part)
        shown = [repr(plain(arg))[:120] for arg in args if not isinstance(arg, season.Upload)]
        shown += [f"{key}={plain(value)!r:.120}" for key, value in kwargs.items() if key != "executor"]
        note = {"call": f"{name}({', '.join(shown)})"}
        self.calls.append(note)
        try:
            answer = target(*args, **kwargs)
        except season.Refusal as refusal:
            note |= {"refused": refusal.code, "message": str(refusal)}
            return None
        note["answer"] = plain(answer)
        return answer

    def deal(self, *cards):
        """One of the cards, and each of them before any comes again."""
        deck = self.decks.setdefault(cards, [])
        deck += [] if deck else self.dice.sample(cards, len(cards))
        return deck.pop()

    @property
    def now(self):
        return self.league.about().now

    def play(self):
        self.found()
        for turn in range(MOST_TURNS):
            number = self.league.about().season
            if number is None:
                break
            self.turn(number, turn)
            if self.league.about().season != number:
                self.after_the_close(number)
        self.look()
        for query in ("seasons", "moves", "rewards", "results", "fixtures", "members", "check_replay"):
            self.call(query)
        self.call("history", club=self.clubs[0])

    def found(self):
        clubs, days = self.clubs[:3], [date(2027, 1, 9), date(2027, 1, 16), date(2027, 1, 23)]
        if self.book.history == "placings":
            orders = {day: self.dice.sample(clubs, 3) for day in days}
            past = [PlacingInput(str(day), day, c, n) for day in days for n, c in enumerate(orders[day], 1)]
            self.call("import_history", past)
        if self.book.history == "matches":
            self.call("import_history", [MatchInput(clubs[n], clubs[n - 1], n, 1, days[n]) for n in range(3)])
        self.call(
            "import_clubs",
            [
                ClubInput(club, club.title(), ("East", "West")[n % 2], island, auto_signup=n % 5 != 4)
                for n, (club, island) in enumerate(self.homes.items())
            ],
        )
        members = [(club, f"{club}-{n}") for club in self.clubs[:-1] for n in range(3)]
        self.call("import_members", [MemberInput(*pair, power=self.dice.randint(1, 9)) for pair in members])
        self.call("status", self.clubs[0])
        self.call("schedule", "2027-03", months=self.book.seasons)
        self.call("advance", "2027-03-01T01:00")

    def unsettled(self, number):
        return [row for row in self.league.calendar(season=number) if row.state != "settled"]

    def reach(self, moment):
        self.call("advance", max(moment, self.now))

    def turn(self, number, turn):
        """One date: before its lock, after its draw, and after its end."""
        first = min(self.unsettled(number), key=lambda row: (row.ends, row.round))
        self.reach(first.locks - timedelta(hours=1))
        self.sign_ups()
        self.club_life()
        self.reach(first.draw + timedelta(minutes=1))
        self.club_life()
        self.call("sign_up", self.dice.choice(self.clubs))
        if self.deal(True, False):
            self.correct(number)
        if turn % 3 == 1:
            self.look()
        if self.deal(True, False, False):
            self.postpone(number)
        if turn == 0 and self.book.seasons == 1 and "grey" in self.book.clubs:
            self.battle_and_run()
        if turn == 2:
            self.new_rules()
        self.reach(first.ends)
        self.report()
        if turn % 4 == 2:
            self.run_late(number)
        self.correct(number)
        if turn % 3 == 0:
            self.look()

    def sign_ups(self):
        for command in ("sign_up", "withdraw", "sign_up", "sign_up"):
            self.call(command, self.dice.choice(self.clubs))
        if self.deal(True, False, False, False):
            self.call("withdraw_all")
            self.call("sign_up", *self.clubs[:2])
            self.call("sign_up_all")

    def club_life(self):
        club, other = self.dice.sample(self.clubs, 2)
        match self.deal("transfer", "transfer", "order", "pick", "leave", "join", "disband", "rename"):
            case "transfer":
                self.call("import_members", [MemberInput(other, f"{club}-0", power=50)])
            case "order":
                self.call("update_club", club, auto_signup=not self.league.club(club).auto_signup)
            case "pick":
                self.call("pick_roster", club, [f"{club}-1"])
            case "leave":
                self.call("remove_members", f"{club}-2")
            case "join":
                self.clubs.append(f"new{len(self.clubs)}")
                self.call("import_clubs", [ClubInput(self.clubs[-1], auto_signup=True)])
            case "disband":
                self.call("disband", club)
            case "rename":
                self.call("update_club", club, name=f"{club} 号", region="North")

    def lines(self, fixture):
        """Low scores, so that there are ties, except where a match must have a winner."""
        name, clubs = fixture.battlefield, fixture.clubs
        scores = self.dice.sample(range(len(clubs) + 2), len(clubs))
        if fixture.stage not in ("bracket", "playoff") and self.deal(True, False, False):
            scores[0] = scores[-1]
        lines = [ResultInput(name, club, score) for club, score in zip(clubs, scores, strict=True)]
        if self.deal(True, *[False] * 7):
            lines[-1] = ResultInput(name, clubs[-1], status="no-show")
        return lines

    def report(self, held_back=0):
        due = [fixture for fixture in self.league.fixtures(open=True) if fixture.state == "overdue"]
        if due := due[held_back:]:
            club = due[0].clubs[0]
            self.call("import_results", [line for fixture in due for line in self.lines(fixture)])
            if roster := self.call("roster", club, locked_for=due[0].battlefield):
                figures = [
                    FigureInput(due[0].battlefield, m.member, kills=n) for n, m in enumerate(roster, 1)
                ]
                self.call("import_figures", figures)

    def run_late(self, number):
        """One result is missing until the next date has passed."""
        if ends := sorted({row.ends for row in self.unsettled(number)}):
            self.reach(ends[0])
            self.report(held_back=1)
            self.reach(ends[:2][-1] + timedelta(hours=1))
            self.look()
            self.report()
            self.call("health")
        while late := [row for row in self.unsettled(number) if row.state == "late"]:
            to = self.now + timedelta(days=3)
            if not self.call("postpone", late[0].round, to, with_later=True, **WHY):
                self.call("postpone_season", number, f"{self.now + timedelta(days=32):%Y-%m}", **WHY)
                break

    def postpone(self, number):
        rounds, fixtures = self.unsettled(number), self.league.fixtures(season=number, open=True)
        kind = self.deal("battlefield", "round", "later", "season")
        if kind == "battlefield" and fixtures:
            self.call("postpone", fixtures[0].battlefield, fixtures[0].starts + timedelta(hours=5), **WHY)
        elif kind == "season":
            month = f"{self.now + timedelta(days=40):%Y-%m}"
            self.call("postpone_season", self.deal(number, number + 1), month, **WHY)
        elif rounds:
            row = self.dice.choice(rounds[:4])
            to = (row.starts + timedelta(days=1)).date()
            self.call("postpone", row.round, to, with_later=kind == "later", **WHY)

    def correct(self, number):
        played = [row for row in self.league.fixtures(season=number) if row.state in ("finished", "void")]
        if not played:
            return
        fixture = self.dice.choice(sorted(played, key=lambda row: row.starts)[-self.deal(2, 4, 12) :])
        club, points = self.dice.choice(fixture.clubs), self.deal(-40, 25, 0.5)
        name, args, terms = self.dice.choice(
            {
                "amend": [("amend", [self.lines(fixture)], WHY)],
                "void": [("void", [fixture.battlefield], WHY)],
                "disqualify": [
                    ("disqualify", [club, fixture.battlefield], WHY),
                    ("disqualify", [club], WHY | {"season": number}),
                ],
                "adjust": [
                    ("adjust", [club, points], WHY | {"season": number}),
                    ("import_adjustments", [[AdjustmentInput(club, points, "a fine")]], {"season": number}),
                ],
            }[self.deal("amend", "amend", "void", "disqualify", "adjust")]
        )
        if not self.call(name, *args, **terms) and self.calls[-1]["refused"] == "already-published":
            self.call(name, *args, **terms, dry_run=True)
            if not self.call(name, *args, **terms, published=self.deal(*CHOICES)):
                self.call(name, *args, **terms, published="redo-unplayed")

    def after_the_close(self, number):
        for _ in range(4):
            self.correct(number)
        for query in ("standings", "bracket", "calendar"):
            self.call(query, season=number)
        if grants := self.call("collect", "mail", limit=5):
            self.call("acknowledge", "mail", grants[-1].cursor)

    def new_rules(self):
        text = self.book.text.replace("places = [20,", "places = [30,").replace("win = 3", "win = 2")
        self.call("use_rules", season.Upload("rules.toml", text.encode()))

    def battle_and_run(self):
        smallest = min(self.league.fixtures(open=True), key=lambda row: len(row.clubs))
        self.call("battles.simulate", smallest.battlefield, seed=1, pace=300)
        self.call("rankings", smallest.battlefield)
        for begin in ("runs.start", "runs.enter"):
            view = self.call(begin, f"{self.dice.choice(self.clubs[:4])}-1", seed=1)
            for _ in range(8):
                if view and view.moves:
                    move = self.dice.choice(view.moves)
                    view = self.call("runs.move", view.run, move.step, move.target)
            if view and view.moves:
                self.call("runs.move", view.run, "leave")

    def look(self):
        for club in self.clubs:
            self.call("status", club)
        self.call("standings")
        self.call("standings", as_of=self.now - timedelta(days=6))
        self.call("health")
        with ThreadPoolExecutor(1) as executor:
            self.call("odds", futures=8, executor=executor)
