"""A run on a terminal, and the loop of `season run play`."""

import shlex
import unicodedata
from contextlib import suppress

from rich.console import Console

import season
from season.cli.context import GLOBALS, say
from season.text import runs
from season.text.translator import Translator


class Screen:
    def __init__(self, league: "season.League", language: str) -> None:
        self._runs, self._words = league.runs, Translator(language)
        self._console = Console(markup=False, emoji=False, highlight=False)

    def tell(self, run: str, since: int) -> None:
        events = [(event.type, event.data) for event in self._runs.events(run, after=since)]
        for line in runs.news(events, self._words):
            self._console.print(line, style="cyan")

    def show(self, view: "season.RunView") -> None:
        words, out = self._words, self._console
        out.print(f"\n{view.run} · {view.player} · {words.term('runs.name', view.map.id)}", style="bold")
        if view.phase == "choose" or view.map.whole:
            out.print(runs.chart(view.map, words, out.width))
            out.print(words.say("runs.key"), style="dim")
        for line in runs.status(view, words):
            out.print(line)

    def commands(self, view: "season.RunView") -> None:
        """The command for each thing that can be done next."""
        for move in view.moves:
            typed = shlex.join(filter(None, (move.step, view.run, move.target)))
            self._console.print(f"  season run {typed:24} {runs.describe(move, view, self._words)}")
        if view.battle:
            self._console.print(f"  season run report {view.run} {view.battle.number} won|lost --health N")
        elif view.phase == "clearing":
            self._console.print(f"  season run inventory-cleared {view.run} {view.level}")

    def play(self, view: "season.RunView") -> None:
        with suppress(EOFError, KeyboardInterrupt):
            self.show(view)
            while view.moves and (move := self._ask(view)):
                since = view.version
                try:
                    view = self._runs.move(view.run, move.step, move.target, version=since)
                except season.StorageFailure:
                    raise
                except season.Refusal as refusal:
                    # Time ran out, or another terminal moved first.
                    say(f"Refused: {refusal}")
                    view = self._runs.show(view.run)
                self.tell(view.run, since)
                self.show(view)
        if view.phase != "ended":
            command = f"{GLOBALS.command} run play --run {view.run}"
            self._console.print("\n" + self._words.say("runs.paused", command=command), soft_wrap=True)

    def _ask(self, view: "season.RunView") -> "season.OpenMove | None":
        moves = {str(number): move for number, move in enumerate(view.moves, 1)}
        for number, move in moves.items():
            self._console.print(f"  {number}  {runs.describe(move, view, self._words)}")
        while True:
            # A Chinese keyboard may type its digits full width.
            answer = (
                unicodedata.normalize("NFKC", input(f"{self._words.say('runs.prompt')}> ")).strip().lower()
            )
            if answer in ("q", "quit"):
                return None
            if answer in ("give up", "放弃"):
                return season.OpenMove(step="leave", target="")
            if not answer and len(moves) == 1:
                return moves["1"]
            if answer in moves:
                return moves[answer]
            self._console.print(self._words.say("runs.not-a-move", most=len(moves)))
