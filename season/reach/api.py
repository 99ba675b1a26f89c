"""The one door to a report, for the command and for Python."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from domain.errors import BadInput, Problem
from domain.runs.generator import Recipe, generate
from season.engine.argument_types import typed
from season.files.document import read_json
from season.files.source import Source, Upload, name_of
from season.reach.dungeons import pack_report
from season.reach.levels import level_report, run_report
from season.reach.question import Question
from season.reach.report import ReachReport
from season.reach.stories import story_report
from season.reach.story_file import story_of, threshold_named
from season.runs.levels import SETS, find_level, is_story, load_levels, load_tuning, parse_level
from season.runs.packs import SHIPPED, is_pack, load_pack

STORY_WALKS = 20_000
# A run goes through the real rules, which take about a hundred times as long as a story's walk.
RUNS = 2_000


@typed
def reach(
    source: Source | Sequence[Source],
    *,
    walks: int | None = None,
    seed: int = 20261016,
    thresholds: Sequence[tuple[str, int]] = (),
    witness: tuple[str, int] | str | None = None,
    exact_limit: int = 50_000,
    play: Literal["random", "careful", "bold"] | None = None,
    tuning: Source | None = None,
    level_number: int | None = None,
    map_seed: int | None = None,
    stage: str | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> ReachReport:
    """What can be reached in a story, a level, a run of several levels or a dungeon pack, and how often.

    `source` is a JSON file, a list of levels, a pack's folder, or the name of a level, set or pack that ships.
    `thresholds` are asked about besides the file's own, and `witness` is one for which a walk is wanted:
    `("fame", 50)`, or its name in a story. `progress` is told a task, the work done and the total.
    """
    options = {"way of playing": play, "tuning": tuning, "level number": level_number, "map seed": map_seed}
    only = partial(_only, options | {"stage": stage})
    way, number = play or "random", 1 if level_number is None else level_number

    def asked(default: int = RUNS, goal: tuple[str, int] | str | None = witness) -> Question:
        if isinstance(goal, str):
            raise BadInput(Problem("witness", f"only a story names its thresholds; write {goal}=N"))
        count = default if walks is None else walks
        return Question(count, seed, thresholds, goal, exact_limit, progress or (lambda *_: None))

    if not isinstance(source, str | os.PathLike | Upload) or (isinstance(source, str) and source in SETS):
        only("the levels", "a run of several levels", "way of playing", "tuning", "level number")
        return run_report(load_levels(source), load_tuning(tuning), way, number, asked())
    if not isinstance(source, Upload) and is_pack(source):
        name, pack = name_of(source), load_pack(source)
        only(name, "a dungeon pack", "way of playing", "tuning", "stage")
        stages = list(pack.stages.values()) if stage is None else [pack.stage(stage)]
        return pack_report(name, pack, stages, load_tuning(tuning), way, asked())
    source = find_level(source, [SHIPPED.name])
    document, name = read_json(source), name_of(source)
    if is_story(document):
        only(name, "a story")
        story = story_of(document, name)
        goal = threshold_named(story, witness) if isinstance(witness, str) else witness
        return story_report(story, asked(STORY_WALKS, goal))
    level = parse_level(document, name)
    only(name, "a level", *options)
    if isinstance(level, Recipe):
        map_seed = 1 if map_seed is None else map_seed
        level = generate(level, map_seed)
    elif map_seed is not None:
        raise BadInput(Problem(name, "this map is written out, and only a generated one takes a map seed"))
    return replace(level_report(level, load_tuning(tuning), way, number, asked()), map_seed=map_seed)


def _only(options: dict[str, object], name: str, kind: str, *taken: str) -> None:
    if given := [option for option, value in options.items() if value is not None and option not in taken]:
        raise BadInput(Problem(name, f"this is {kind}, which takes no {given[0]}"))
