import json

import season
from domain.runs.view import view_run
from tests.league import builders as leagues
from tests.runs.builders import chart, entered, play, started
from tests.svg.reading import Picture


def test_a_players_picture_has_every_node_and_edge_and_no_hidden_type():
    level = chart("b0 h1 b2 b3 r4 s z, b0 b2")
    svg = season.draw_map(view_run(play(started(level), "choose b0, win, confirm, choose h1")).map)
    picture = Picture(svg)
    assert (set(picture.nodes), picture.pairs()) == (set(level.by_id), sorted(level.edges))
    assert picture.pairs(walked="true") == [("b0", "h1")]
    assert {node for node, group in picture.nodes.items() if group.get("data-fogged")} == {"b0", "s"}
    assert [picture.nodes[node].get("data-state") for node in ("b0", "h1", "b2")] == [
        "passed",
        "current",
        "open",
    ]
    assert "shop" not in svg.lower()


def test_a_dungeon_is_drawn_as_its_rooms_lie():
    run = play(entered(combat="built-in"), "choose 0-1, choose 1-1, choose 1-0")
    picture = Picture(season.draw_map(view_run(run, whole=True).map, language="zh"))
    assert (len(picture.nodes), len(picture.edges)) == (16, 24)
    assert picture.pairs(walked="true") == [("0-0", "0-1"), ("0-1", "1-1"), ("1-0", "1-1")]
    assert picture.box("0-3")[0] == picture.box("3-3")[0] > picture.box("3-0")[0]
    assert picture.texts.count("宝藏") == 2


def test_a_chain_of_three_thousand_nodes_loads_and_draws():
    names = [f"<n&{number}>" for number in range(3000)]
    nodes = [{"id": name, "type": "boss" if name == names[-1] else "battle"} for name in names]
    edges = [names[number : number + 2] for number in range(2999)]
    file = season.Upload("chain.json", json.dumps({"nodes": nodes[::-1], "edges": edges}).encode())
    assert season.check_map(file).nodes[0] == season.NodeRow(names[-1], "boss", 2999, 2999)
    picture = Picture(season.draw_map(file))
    assert (set(picture.nodes), len(picture.edges)) == (set(names), 2999)


def test_a_voyage_shows_a_clubs_rounds_and_the_branches_beside_them(tmp_path):
    with leagues.make(tmp_path, grey=8) as league:
        assert list(Picture(league.voyage("grey001")).nodes) == ["start"]
        leagues.play_season(league)
        best, last = Picture(league.voyage("grey001")), Picture(league.voyage("grey008"))
    course = ["start", "S7-grey-weekly-1", *(f"S7-grey-advancement-{week}" for week in (2, 3, 4))]
    course += ["S7-grey-monthly-5", "S7-to-bronze"]
    assert best.pairs(walked="true") == sorted((course[i], course[i + 1]) for i in range(6))
    assert best.pairs(walked="false") == [
        ("S7-grey-monthly-5", "S7-to-grey"),
        ("S7-grey-weekly-1", "S7-grey-weekly-2"),
    ]
    assert len(best.nodes) == 9
    assert ("S7-out-5", "S7-to-grey") in last.pairs(walked="true")
    assert last.nodes["S7-grey-monthly-5"].get("data-state") == "missed"
