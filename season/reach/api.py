"""The one door to a report, for the command and for Python."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from domain.errors import BadInput, Problem
from domain.runs.generator import Recipe, generate
from season.files.document import read_json
from season.files.source import Source, name_of
from season.reach.levels import level_report
from season.reach.question import Question
from season.reach.report import ReachReport
from season.reach.stories import story_report
from season.reach.story_file import story_of
from season.runs.levels import find_level, is_story, load_tuning, parse_level

STORY_WALKS = 20_000
# A run goes through the real rules, which take about a hundred times as long as a story's walk.
LEVEL_WALKS = 2_000


def reach(
    source: Source,
    *,
    walks: int | None = None,
    seed: int = 20261016,
    thresholds: Sequence[tuple[str, int]] = (),
    witness: tuple[str, int] | None = None,
    exact_limit: int = 50_000,
    play: Literal["random", "careful", "bold"] | None = None,
    tuning: Source | None = None,
    level_number: int | None = None,
    map_seed: int | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> ReachReport:
    """What can be reached in a story or a level, and how often.

    `source` is a JSON file, or the name of a level that ships. `thresholds` are asked about besides the
    file's own, and `witness` is one for which a walk is wanted, such as `("fame", 50)`. `play`, `tuning`,
    `level_number` and `map_seed` are for levels. `progress` is told a task, the work done and the total.
    """
    source = find_level(source)
    document, name = read_json(source), name_of(source)
    story = is_story(document)
    if walks is None:
        walks = STORY_WALKS if story else LEVEL_WALKS
    question = Question(walks, seed, thresholds, witness, exact_limit, progress or (lambda *_: None))
    if story:
        options = {
            "way of playing": play,
            "tuning": tuning,
            "level number": level_number,
            "map seed": map_seed,
        }
        if given := [option for option, value in options.items() if value is not None]:
            raise BadInput(Problem(name, f"this is a story, and only a level takes a {given[0]}"))
        return story_report(story_of(document, name), question)
    level = parse_level(document, name)
    if isinstance(level, Recipe):
        map_seed = 1 if map_seed is None else map_seed
        level = generate(level, map_seed)
    elif map_seed is not None:
        raise BadInput(Problem(name, "this map is written out, and only a generated one takes a map seed"))
    number = 1 if level_number is None else level_number
    report = level_report(level, load_tuning(tuning), play or "random", number, question)
    return replace(report, map_seed=map_seed)
