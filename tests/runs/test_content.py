"""A league adopts a studio's own levels, pack and tuning."""

import json
import re

import pytest

import season
from season import BadInput, Upload
from season.runs.packs import DIMENSIONS, STAGES
from tests.league.builders import make
from tests.runs.builders import OUTER, chart
from tests.runs.test_dungeons import HALL, STAGE
from tests.runs.test_league_runs import win
from tests.web.servers import ok, refusal, serving

FILES = {
    f"{DIMENSIONS}/hall.json": HALL | {"floorBlock": "my:tiles"},
    f"data/{STAGES}/one.json": STAGE | {"extraction": "altar"},
}
PACK = [Upload(path, json.dumps(document).encode()) for path, document in FILES.items()]
HERO = {"hero": {"health": 7, "max_health": 7, "attack": 1}}
SECRET = {
    "id": "cove",
    "nodes": [{"id": "a", "type": "battle", "elite": True}, {"id": "z", "type": "boss", "boss": "kraken"}],
    "edges": [["a", "z"]],
}


def contents(league):
    return [(row.kind, row.id) for row in league.runs.content() if row.adopted]


def test_what_is_adopted_is_stored_for_every_server_and_runs_under_way_keep_theirs(location):
    with make(location, grey=2, months=0) as league:
        before = league.runs.enter("ann")
        assert league.runs.use(pack=PACK, dry_run=True).changed == 1
        assert contents(league) == []
        assert league.runs.use(pack=PACK, levels=[chart("h z")]).changed == 2
    with season.open(location) as other:
        assert other.runs.use(pack=PACK, levels=[chart("h z")]).changed == 0
        assert contents(other) == [("level", "m"), ("stage", "my:one")]
        assert other.runs.show(before.run).site.stage == OUTER
        assert [node.node for node in other.runs.start("bo").map.nodes] == ["h", "z"]
        view = other.runs.enter("cy", combat="game")
        assert (view.site.altar, view.site.world) == ("0-2", {"floorBlock": "my:tiles"})
        assert win(other.runs, view).outcome == "extracted"
        assert [(row.stage, row.state) for row in other.runs.stages("cy")] == [("my:one", "complete")]
        assert other.check_replay() == []


def test_nothing_is_adopted_unless_all_of_it_fits(tmp_path):
    selling = SECRET | {"nodes": [{"id": "a", "type": "shop", "sells": ["rum"]}, SECRET["nodes"][1]]}
    with make(tmp_path / "league.db", grey=2, months=0) as league:
        for levels, message in (
            ([Upload("cove.json", json.dumps(selling).encode())], "'rum'"),
            ([chart("h z"), chart("b z")], "two different levels have this id"),
            ([], "from 1 to 100 levels"),
        ):
            with pytest.raises(BadInput, match=message):
                league.runs.use(levels=levels, pack=PACK)
        assert contents(league) == []


def test_over_http_a_studio_adopts_its_own_and_players_see_nothing_that_fog_hides(tmp_path):
    with serving(make(tmp_path / "league.db", grey=2, months=0)) as site:
        own, entry = {"pack": FILES, "levels": [SECRET], "tuning": HERO}, {"player": "p", "stage": "my:one"}
        assert refusal(site.game.post("/api/runs/dungeon", json=entry)) == (404, "unknown-stage")
        assert refusal(site.game.post("/api/runs/content", json=own)) == (403, "wrong-role")
        broken = site.admin.post("/api/runs/content", json={"pack": {f"{STAGES}/one.json": STAGE}})
        assert (broken.status_code, f"{STAGES}/one.json" in broken.text) == (422, True)
        for paths in ({"pack": str(tmp_path)}, {"levels": [str(tmp_path)]}):
            assert site.admin.post("/api/runs/content", json=paths).status_code in (404, 422)
        assert ok(site.admin.post("/api/runs/content", json=own))["changed"] == 3

        told = site.anyone.get("/api/history").text + site.anyone.get("/api/runs/content").text
        assert ("cove" in told, "kraken" in told, "my:tiles" in told) == (True, False, False)
        assert ok(site.game.post("/api/runs/dungeon", json=entry))["hero"]["health"] == 7
        assert re.search("The way out is the altar .*, 0-2", site.anyone.get("/runs/R1").text)
        view = ok(site.game.post("/api/runs", json={"player": "q", "levels": ["cove", "reef-run"]}))
        assert [node["node"] for node in view["map"]["nodes"]] == ["a", "z"]

        ok(site.admin.post("/api/runs/content", json={"pack": "sunken-vault"}))
        assert ok(site.game.post("/api/runs/dungeon", json={"player": "r"}))["site"]["stage"] == OUTER


def test_an_adopted_level_is_asked_for_by_its_id_but_a_set_is_always_as_it_ships(tmp_path):
    with make(tmp_path / "league.db", grey=2, months=0) as league:
        cove = chart("h z").model_copy(update={"id": "cove"})
        league.runs.use(levels=[cove, cove.model_copy(update={"id": "first-descent"})])
        own, shipped = (league.runs.start("ann", levels=[name]) for name in ("first-descent", "standard"))
        assert (own.map.nodes[0].node, shipped.map.nodes[0].node) == ("h", "0-0")
        with pytest.raises(BadInput, match="did you mean 'cove'"):
            league.runs.start("ann", levels=["covee"])
        league.runs.use(levels=["reef-run", "cove"])
        assert contents(league) == [("level", "reef-run"), ("level", "cove")]
