import json

import pytest
from fastapi.testclient import TestClient

import season
from season.api.doors import access
from season.web.app import create_app
from tests.plugins.studio import example, failures, forget

MAP = {
    "id": "bay",
    "nodes": [
        {"id": "w", "type": "studio.wreck"},
        {"id": "h", "type": "recovery"},
        {"id": "s", "type": "shop"},
        {"id": "z", "type": "boss"},
    ],
    "edges": [["w", "s"], ["h", "s"], ["s", "z"]],
}
RECIPE = {"layers": 4, "width": 2, "weights": {"studio.wreck": 1}, "bosses": ["kraken"]}


def level(data):
    return season.Upload("bay.json", json.dumps(data).encode())


def dive(arrival):
    return arrival.change(gold=30, health=-5)


@pytest.fixture
def league():
    season.register_node_type("studio.wreck")(dive)
    with season.create("season.db", seed=1) as league:
        league.runs.use(levels=[level(MAP)], reason="ours")
        yield league


def test_the_manuals_node_type_is_generated_and_played(league):
    example("studio.wreck")
    ambushes = 0
    for seed in range(40):
        start = league.runs.start("ada", levels=[level(RECIPE)], seed=seed, combat="game")
        view = league.runs.move(start.run, "choose", "0-0")
        if view.phase == "battle":
            ambushes += view.battle.elite
        else:
            assert (view.hero.gold, view.hero.health) == (start.hero.gold + 30, start.hero.health - 5)
    # Ten are expected, give or take 2.7.
    assert 3 <= ambushes <= 18
    assert season.reach(level(MAP), walks=20).walks == 20


def test_a_run_is_read_and_played_on_without_it(league):
    done, waiting = (league.runs.start(player).run for player in ("ada", "bo"))
    hero = league.runs.move(done, "choose", "w").hero
    forget()
    with season.open("season.db") as other:
        assert other.check_replay() == [] and other.runs.show(done).hero == hero
        assert other.history(types=["run.hero_changed"])[0].text.endswith("health -5, gold +30.")
        assert other.runs.move(done, "confirm").phase == "choose"
        with pytest.raises(season.Refusal, match=r"no node type 'studio\.wreck'"):
            other.runs.move(waiting, "choose", "w")
        assert other.runs.move(waiting, "choose", "h").node == "h"
        with pytest.raises(season.BadInput, match=r"season\.node_types"):
            other.runs.start("cy")


@pytest.mark.parametrize(("data", "place"), [(MAP, r"nodes\[0\]"), (RECIPE, "weights")])
def test_a_level_that_names_a_missing_one_is_refused(data, place):
    with pytest.raises(season.BadInput, match=rf"bay\.json.*{place}.*no node type 'studio\.wreck'"):
        season.check_map(level(data))


def test_a_fault_refuses_that_move_alone(league):
    faults = {
        "raised KeyError": lambda arrival: {}["secret"],
        "returned None": lambda arrival: None,
        "would change gold by 0.5": lambda arrival: arrival.change(gold=0.5),
        "would change attack by 1000000": lambda arrival: arrival.change(attack=10**6),
        "would sell": lambda arrival: arrival.shop(["moon"]),
    }
    before = league.runs.start("ada")
    for cause, wreck in faults.items():
        season.register_node_type("studio.wreck")(wreck)
        with pytest.raises(season.Refusal, match=cause):
            league.runs.move(before.run, "choose", "w")
        assert league.runs.show(before.run) == before and cause in failures(league)["studio.wreck"]
    season.register_node_type("studio.wreck")(lambda arrival: arrival.shop(["attack"]))
    assert [offer.token for offer in league.runs.move(before.run, "choose", "w").offer] == ["attack"]


def test_a_change_goes_only_as_far_as_the_heros_numbers(league):
    season.register_node_type("studio.wreck")(lambda at: at.change(health=-9999, gold=-9999, attack=-9999))
    hero = league.runs.move(league.runs.start("ada").run, "choose", "w").hero
    assert (hero.health, hero.gold, hero.attack) == (1, 0, 1)


def test_over_http_the_exceptions_text_is_kept_back(league):
    season.register_node_type("studio.wreck")(lambda arrival: {}["secret"])
    run, key = league.runs.start("ada").run, access.add_key(league, "game", "game", None)
    with TestClient(create_app(league), headers={"Authorization": f"Bearer {key}"}) as web:
        answer = web.post(f"/api/runs/{run}/moves", json={"step": "choose", "target": "w"})
        assert 'season_waiting{state="failed"} 1.0' in web.get("/metrics").text
    assert answer.json()["code"] == "plugin-failed"
    assert "raised KeyError" in answer.text and "secret" not in answer.text
