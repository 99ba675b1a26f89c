"""An island's odds: what the futures counted, beside what the bounds prove."""

from concurrent.futures import Executor
from math import sqrt
from typing import Any

from domain.league import island_table
from season.engine.transaction import Progress
from season.odds import futures as playing
from season.odds.between import Between, either
from season.odds.bounds import Bounds
from season.odds.position import Ints
from season.odds.reading import Today
from season.odds.rows import Odds
from season.odds.strengths import estimate


def odds_of(
    today: Today, futures: int | None, seed: int, executor: Executor | str | None, progress: Progress | None
) -> list[Odds]:
    book, position, background, names, linked = today
    rules, model = position.rules, estimate(position, background)
    model.linked = {name: estimate(position.linked[name], one) for name, one in linked.items()}
    way = playing.player(position, model)
    total = futures or playing.usual_futures(position, way[1] is not None)

    def report(done: int) -> None:
        if progress:
            progress(f"Playing futures of {rules.id}", done, total)

    counts = playing.count(position, model, way, total, seed, executor, report)
    bounds, goal = Bounds(position), position.goal.id if position.goal else None
    steps = [book.level(move.to) - book.level(rules.id) for move in rules.moves]

    def moved(way: int) -> tuple[Ints, Between] | None:
        own = [index for index, step in enumerate(steps) if step * way > 0]
        return (counts.moves[own].sum(0), either(bounds.moves[index] for index in own)) if own else None

    questions = {
        "qualify": (counts.qualified, bounds.entered(goal)) if goal else None,
        "promotion": moved(1),
        "relegation": moved(-1),
        "first": (counts.finishes[:, 0], bounds.first()),
    }
    rows = []
    for rank, tally, *_ in island_table.of_island(position.today):
        at, chances = position.index[tally.club], dict[str, Any]()
        for name, question in questions.items():
            chance = error = verdict = None
            if question:
                times, verdict = int(question[0][at]), question[1].verdict(tally.club)
                if position.over:
                    verdict = "clinched" if times else "out-of-reach"
                chance, error = times / total, 0.0 if verdict else _error(times, total)
            chances |= {name: chance, f"{name}_error": error, f"{name}_verdict": verdict}
        rows.append(
            Odds(
                *(position.season, rules.id, rank, tally.club, names.get(tally.club, tally.club)),
                stage=goal,
                **chances,
                mean_rank=round(int(counts.rank_total[at]) / total, 2),
                finishes=tuple(
                    (counts.finishes[at, : len(position.clubs) - len(position.left)] / total).tolist()
                )
                if playing.lists_finishes(position)
                else (),
                futures=total,
                fallback=way[1],
            )
        )
    return rows


def _error(times: int, total: int) -> float:
    """With one future more each way, so that what was never seen has an error too."""
    chance = (times + 1) / (total + 2)
    return round(sqrt(chance * (1 - chance) / total), 6)
