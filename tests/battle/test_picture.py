from dataclasses import replace
from datetime import UTC
from xml.etree import ElementTree

from domain.battle.actions import March
from season.battles.maps import read_battle_map
from season.battles.picture import battle_picture, hexmap_picture
from season.battles.rows import view
from tests.battle.arena import Arena


def mid_battle():
    arena = Arena("a1 b1")
    arena.walk("a1", "D2")
    arena.take("a1")
    arena.do(March(member="b1", to="A4"))
    arena.wait(12)
    return view(arena.field, arena.now, arena.field.version, UTC)


def test_the_picture_shows_owners_marches_and_scores():
    picture = ElementTree.fromstring(battle_picture(mid_battle()))
    owners = {e.get("data-building"): e.get("data-owner") for e in picture.iterfind(".//*[@data-owner]")}
    assert owners == {"A4": "a", "D2": "a", "G4": "b", "D1": "c"}
    assert [e.get("data-march") for e in picture.iterfind(".//*[@data-march]")] == ["A4"]
    scores = list(picture.find(".//*[@data-scores]").itertext())
    assert scores[3:8] == ["1", "2", "A", "2", "52"]
    assert "no player" in scores


def test_hostile_names_stay_text_in_chinese_too():
    state, name = mid_battle(), "</text><script>\x00"
    state = replace(state, clubs=tuple(replace(club, name=name) for club in state.clubs))
    picture = ElementTree.fromstring(battle_picture(state, "zh"))
    assert not picture.findall(".//{*}script")
    assert {"主城", "</text><script>␀"} <= set(picture.itertext())


def test_an_empty_map_names_its_cells():
    assert {"L12", "B12"} <= set(
        ElementTree.fromstring(hexmap_picture(read_battle_map("moon"), "moon")).itertext()
    )
