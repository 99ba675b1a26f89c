"""The report on a dungeon pack. Each stage is played by itself, with a new hero and new rooms in every run."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from domain.runs.dungeons import shuffle_rooms
from domain.runs.fog import cell_of
from domain.runs.maps import NodeMap
from domain.runs.packs import Pack, Stage
from domain.runs.run import rehearse_stage
from domain.runs.tuning import Tuning
from season.reach.playing import dungeon_player
from season.reach.question import Question
from season.reach.report import ReachReport
from season.reach.trials import Trials, first_choices, kind_of_place, never_completed, stage_result
from season.svg.graph import Edge, Graph, Node
from season.text.translator import Translator


def pack_report(
    title: str, pack: Pack, stages: Sequence[Stage], tuning: Tuning, play: str, question: Question
) -> ReachReport:
    trials, results = Trials(question, lambda run: _place(run.map, run.path[-1])), []
    for stage in stages:
        # A stream for each, so that a stage's figures do not depend on the others.
        player = dungeon_player(play, question.seed)
        runs = trials.runs(partial(rehearse_stage, pack, stage, tuning), player, stage.id)
        fell = Counter(kind_of_place(run) for run in runs if not run.hero.health)
        results.append(stage_result(stage.id, question.walks - fell.total(), fell))
    # The doors, the start and the boss's room are the same under any seed.
    charts = [shuffle_rooms(pack.dimensions[stage.dimension_id], stage, 0) for stage in stages]
    return trials.report(
        partial(_graph, title, charts),
        [_place(charts[0], room) for room in first_choices(charts[0])],
        never_completed(results),
        title=title,
        play=play,
        endings={it.stage: it.completed for it in results},
        bosses={},
        stages=results,
    )


def _place(chart: NodeMap, room: str) -> str:
    return f"{chart.id} {room}"


def _graph(title: str, charts: Sequence[NodeMap], language: str) -> Graph:
    """Each stage's rooms below the last one's, under a box for the stage itself."""
    words, top = Translator(language), 0
    nodes: list[Node] = []
    for chart in charts:
        nodes.append(Node(chart.id, words.term("runs.name", chart.id), column=0, row=top))
        for room in chart.nodes:
            kind, (row, column) = room.type if room.type in ("start", "boss") else "", cell_of(room.id)
            nodes.append(
                Node(
                    _place(chart, room.id),
                    room.id,
                    icon=kind,
                    ending=kind == "boss",
                    column=column,
                    row=top + 1 + row,
                )
            )
        top += 2 + row
    edges = [Edge(_place(chart, one), _place(chart, other)) for chart in charts for one, other in chart.edges]
    return Graph(title, nodes, edges, directed=False)
