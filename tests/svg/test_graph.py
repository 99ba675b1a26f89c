import re
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from season.svg import routes
from season.svg.graph import Edge, Graph, Node, graph_picture
from tests.svg.reading import SVG, Picture, points_along


def drawn(nodes, edges=(), language="en", **options):
    nodes = [Node(node, node) if isinstance(node, str) else node for node in nodes]
    edges = [edge if isinstance(edge, Edge) else Edge(*edge) for edge in edges]
    return Picture(graph_picture(Graph("A title", nodes, edges, **options), language))


@st.composite
def graphs(draw):
    cells = draw(
        st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=12, unique=True)
    )
    fixed = draw(st.integers(0, 2))
    nodes = [
        Node(str(at), "路" * row * 3, column=column if fixed else None, row=row if fixed == 2 else None)
        for at, (column, row) in enumerate(cells)
    ]
    ids = st.sampled_from([node.id for node in nodes])
    edges = [Edge(*pair) for pair in draw(st.lists(st.tuples(ids, ids), max_size=24))]
    rooms, directed, keep_order = (draw(st.booleans()) for _ in range(3))
    return Graph("Any", nodes, edges, rooms=rooms, directed=directed, keep_order=keep_order)


@settings(max_examples=80)
@given(graphs(), st.sampled_from([2, routes.PASSING_SLOTS]))
def test_everything_is_drawn_once_and_nothing_runs_through_a_node(graph, slots):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(routes, "PASSING_SLOTS", slots)
        svg = graph_picture(graph)
    picture = Picture(svg)
    assert list(picture.nodes) == [node.id for node in graph.nodes]
    assert picture.pairs() == sorted((edge.source, edge.target) for edge in graph.edges)
    assert not re.search(r"\d\.\d", svg)
    boxes = [picture.box(node) for node in picture.nodes]
    for (x, y, width, height), (x2, y2, width2, height2) in combinations(boxes, 2):
        assert x + width < x2 or x2 + width2 < x or y + height < y2 or y2 + height2 < y
    for edge in picture.edges:
        for px, py in points_along(edge):
            assert not any(x + 0.5 < px < x + w - 0.5 and y + 0.5 < py < y + h - 0.5 for x, y, w, h in boxes)
        tip = edge.find(f"{SVG}polygon")
        assert (tip is not None) == graph.directed
        if graph.directed:
            px, py = map(int, tip.get("points").split()[0].split(","))
            x, y, width, height = picture.box(edge.get("data-to"))
            assert x <= px <= x + width and y <= py <= y + height


def test_a_node_stands_right_of_all_that_lead_to_it_but_for_a_cycle():
    picture = drawn("adcb", ["ab", "bc", "cd", "ad", "db"])
    assert sorted("abcd", key=picture.box) == list("abcd")


def test_crossings_that_can_be_undone_are():
    edges = ["az", "by", "cx", "x3", "y1", "z2"]
    picture = drawn("abcxyz123", edges)
    for one, other in [*combinations(edges[:3], 2), *combinations(edges[3:], 2)]:
        assert (picture.box(one[0]) < picture.box(other[0])) == (picture.box(one[1]) < picture.box(other[1]))


def test_rows_can_keep_their_order_and_columns_have_headings():
    nodes = [Node(name, column=column) for column, names in enumerate(["ab", "xy"]) for name in names]
    picture = drawn(nodes, ["ay", "bx"], keep_order=True, headings=["城墙", "Town"])
    assert sorted("abxy", key=picture.box) == list("abxy")
    assert {"城墙", "Town"} <= set(picture.texts)


def test_a_grid_of_square_rooms():
    nodes = [Node(f"{row}{column}", column=column, row=row) for row, column in [(1, 1), (0, 0), (0, 1)]]
    picture = drawn(nodes, [("00", "01"), ("01", "11")], rooms=True, directed=False)
    (x, y, width, height), right, below = map(picture.box, ["00", "01", "11"])
    assert width == height
    assert (right[1], below[0]) == (y, right[0])
    assert right[0] - x == below[1] - y > width


def test_walked_is_solid_and_the_rest_dashed_and_heat_thickens():
    edges = [Edge("a", "b", walked=True), Edge("a", "c"), Edge("a", "d", heat=0.01), Edge("a", "e", heat=1)]
    lines = {edge.get("data-to"): edge.find(f"{SVG}path") for edge in drawn("abcde", edges).edges}
    assert [name for name, line in lines.items() if line.get("stroke-dasharray")] == ["c"]
    assert int(lines["d"].get("stroke-width")) < int(lines["e"].get("stroke-width"))


@pytest.mark.parametrize("rooms", [False, True])
def test_no_state_rests_on_colour_alone(rooms):
    nodes = [Node(state, state=state) for state in ("plain", "passed", "current", "open", "missed")]
    nodes += [Node(flag, **{flag: True}) for flag in ("ending", "boss", "fogged", "fault")]
    shapes = {
        tuple((part.tag, part.get("d"), part.get("stroke-dasharray")) for part in group)
        for group in drawn(nodes, rooms=rooms).nodes.values()
    }
    assert len(shapes) == len(nodes)


def test_the_legend_explains_what_is_shown_in_either_language():
    nodes = [Node("a", state="current"), Node("b", boss=True)]
    assert drawn(nodes, ["ab"]).legend() == ["Not walked", "You are here", "Boss"]
    assert drawn(nodes, ["ab"], "zh-CN").legend() == ["未走路线", "当前位置", "首领"]
    assert drawn(nodes, legend={"boss": "Final"}).legend() == ["You are here", "Final"]


def test_users_text_brings_no_markup_and_nothing_needs_a_lax_policy():
    text = '"><script style="x">'
    picture = drawn([Node(text, text, text, text)], [Edge(text, text, hint=text)], headings=[text])
    assert list(picture.nodes) == [text]
    assert text in picture.texts
    for element in picture.root.iter():
        assert element.tag.removeprefix(SVG) not in ("script", "style")
        assert not {"style", "id", "href"} & set(element.attrib)


def test_a_long_chain_and_an_empty_graph_draw():
    names = list(map(str, range(3000)))
    picture = drawn(names, zip(names, [*names[1:], "0"], strict=True))
    assert (len(picture.nodes), len(picture.edges)) == (3000, 3000)
    assert not drawn([]).nodes
