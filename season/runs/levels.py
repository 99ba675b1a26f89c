"""Levels and tuning, from files or by the names of those that ship."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from itertools import chain
from pathlib import Path, PurePath

from pydantic import ValidationError

from domain.errors import BadInput, Problem, did_you_mean
from domain.runs.errors import UnknownLevel
from domain.runs.generator import Level, Recipe
from domain.runs.legality import faults_of
from domain.runs.maps import NodeMap
from domain.runs.tuning import Tuning
from season.files.document import place_of, problems_of, read_json
from season.files.source import Source, Upload, name_of

FOLDER = Path(__file__).parent.parent / "data" / "levels"
SETS = {
    "standard": ("first-descent", "coral-maze", "storm-keep"),
    "perilous": ("reef-run", "dead-calm", "black-tide"),
}
LEVELS = tuple(chain(*SETS.values()))


class LevelName(str):
    """For a caller who must not name a file: any other text may be taken for a path."""

    __slots__ = ()


def find_level(source: Source, others: Iterable[str] = ()) -> Source:
    """The file of a level that ships, if `source` is the name of one. The caller also knows the `others`."""
    if isinstance(source, str) and source in LEVELS:
        return FOLDER / f"{source}.json"
    if isinstance(source, str) and not os.path.exists(source):
        if source in SETS:
            raise BadInput(Problem(source, f"this is a set; name one of {', '.join(SETS[source])}"))
        if hint := did_you_mean(source, [*LEVELS, *SETS, *others]):
            raise BadInput(Problem(source, f"there is no such file or level{hint}"))
    return source


def _unpacked(sources: Source | Iterable[Source | Level], but: Collection[str]) -> Iterator[Source | Level]:
    """One level or several, with the levels of a set that ships in place of its name."""
    for source in [sources] if isinstance(sources, str | os.PathLike | Upload) else sources:
        if isinstance(source, str) and source in SETS and source not in but:
            yield from map(find_level, SETS[source])
        else:
            yield source


def load_levels(
    sources: Source | Iterable[Source | Level], adopted: Mapping[str, Level] | None = None
) -> tuple[Level, ...]:
    """Refused with the faults of every one of them. The id of an `adopted` level comes before any other name."""
    levels, problems, own = [], list[Problem](), adopted or {}
    for source in _unpacked(sources, own):
        if isinstance(source, LevelName) and source not in own and source not in LEVELS:
            known = list(dict.fromkeys([*own, *LEVELS, *SETS]))
            hint = did_you_mean(source, known)
            raise UnknownLevel(f"there is no level {source!r}{hint}; levels: {', '.join(known)}")
        try:
            if isinstance(source, str):
                levels.append(own.get(source) or load_level(find_level(source, own)))
            else:
                levels.append(load_level(source))
        except BadInput as refusal:
            problems += refusal.problems
    if problems:
        raise BadInput(*problems)
    return tuple(levels)


@cache
def shipped_levels() -> tuple[Level, ...]:
    """Those of a run that asks for none, in a league that has adopted none."""
    return load_levels("standard")


def load_level(source: Source | Level) -> Level:
    """A written map or a generator's parameters, checked."""
    if isinstance(source, NodeMap | Recipe):
        return parse_level(source.model_dump(), source.id)
    source = find_level(source)
    return parse_level(read_json(source), name_of(source))


def is_story(document: object) -> bool:
    """Whether a JSON value is meant as a story rather than as a level."""
    if not isinstance(document, dict) or "edges" in document:
        return False
    nodes = document.get("nodes")
    return bool(document.keys() & {"start", "variables"}) or (
        isinstance(nodes, list) and any(isinstance(node, dict) and "choices" in node for node in nodes)
    )


def parse_level(data: object, file_name: str) -> Level:
    if is_story(data):
        raise BadInput(Problem(file_name, "this is a story, not a level; `season reach` checks a story"))
    if isinstance(data, dict):
        if data.keys() & {"dimensionId", "roomGroupCount"}:
            raise BadInput(Problem(file_name, "this is one file of a dungeon pack; give the pack's folder"))
        data = {"id": PurePath(file_name).stem[:200] or "level"} | data
    generated = isinstance(data, dict) and "nodes" not in data and data.keys() & {"layers", "weights"}
    try:
        level: Level = Recipe.model_validate(data) if generated else NodeMap.model_validate(data)
    except ValidationError as error:
        raise BadInput(*problems_of(error, file_name), *_faults(_outline(data), file_name)) from None
    if problems := _faults(level, file_name):
        raise BadInput(*problems)
    return level


def load_tuning(source: Source | None = None) -> Tuning:
    """The tuning that ships, with each section that a file gives in place of its own."""
    if source is None:
        return _shipped_tuning()
    data = read_json(source)
    try:
        return Tuning.model_validate(dict(_shipped_tuning()) | data if isinstance(data, dict) else data)
    except ValidationError as error:
        raise BadInput(*problems_of(error, name_of(source))) from None


@cache
def _shipped_tuning() -> Tuning:
    return Tuning.model_validate(read_json(FOLDER / "tuning.json"))


def _faults(level: Level | None, file_name: str) -> list[Problem]:
    return [Problem(place_of(file_name, path), cause) for path, cause in (faults_of(level) if level else ())]


def _outline(data: object) -> NodeMap | None:
    """The bare graph of a map with a bad key or value, so that one message can give its other faults too."""
    if not isinstance(data, dict):
        return None
    try:
        nodes = [{"id": node["id"], "type": node["type"]} for node in data["nodes"]]
        return NodeMap.model_validate({"id": "outline", "nodes": nodes, "edges": data["edges"]})
    except (KeyError, TypeError, ValidationError):
        return None
