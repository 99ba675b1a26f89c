"""Checking, generating and drawing maps, with no league."""

from domain.errors import BadInput, Problem
from domain.runs.fog import MapView, view_map
from domain.runs.generator import Level, Recipe, generate
from domain.runs.legality import faults_of, warnings_of
from domain.runs.maps import NodeMap
from season.engine.argument_types import typed
from season.files.document import place_of, read_json
from season.files.source import Source, name_of
from season.runs.levels import find_level, is_story, load_level, load_tuning, parse_level
from season.runs.packs import Folder, load_pack
from season.runs.pictures import map_picture
from season.runs.rows import MapCheck, NodeRow, PackRow
from season.svg.graph import graph_picture


@typed
def check_pack(folder: Folder) -> list[PackRow]:
    """A legal pack's stages, in the order in which they unlock."""
    return [PackRow(stage.id, stage.order, stage.dimension_id) for stage in load_pack(folder).stages.values()]


@typed
def check_map(source: Source, *, seed: int = 1) -> MapCheck:
    """A legal map's nodes and warnings. For a generator's parameters, those of the map that `seed` gives."""
    level = load_level(source)
    chart = _chart(level, seed)
    # Only a warning, since a tuning of the designer's own may have such a token.
    warnings = [*warnings_of(chart), *faults_of(level, load_tuning().tokens)]
    return MapCheck(
        [NodeRow(node.id, node.type, chart.depths[node.id], chart.layers[node.id]) for node in chart.nodes],
        [Problem(place_of(name_of(source), path), cause) for path, cause in warnings],
    )


@typed
def generate_map(source: Source, *, seed: int) -> NodeMap:
    level = load_level(source)
    if not isinstance(level, Recipe):
        cause = "this is a map already; a generator's file has layers, width, weights and bosses"
        raise BadInput(Problem(name_of(source), cause))
    return generate(level, seed)


@typed
def draw_map(source: Source | NodeMap | MapView, *, language: str = "en", seed: int = 1) -> str:
    """SVG of a run's map, of a level, or of a graph with state."""
    if isinstance(source, MapView):
        return map_picture(source, language)
    if isinstance(source, NodeMap):
        level = load_level(source)
    else:
        from season.reach.story_file import story_graph, story_of

        source = find_level(source)
        document = read_json(source)
        if is_story(document):
            return graph_picture(story_graph(story_of(document, name_of(source))), language)
        level = parse_level(document, name_of(source))
    return map_picture(view_map(_chart(level, seed), whole=True), language)


def _chart(level: Level, seed: int) -> NodeMap:
    return generate(level, seed) if isinstance(level, Recipe) else level
