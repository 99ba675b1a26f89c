import pkgutil
from importlib import import_module

import domain
from domain.events import TOPICS
from season.text.narrator import Narrator
from season.text.sentences import FOR_A_CLUB, FOR_ANYONE, RESULTS
from season.text.translator import Translator, message
from tests.text.test_catalogues import fields

for module in pkgutil.walk_packages(domain.__path__, "domain."):
    import_module(module.name)
EVENTS = {kind: event for kind, event in TOPICS.items() if event.__module__.startswith("domain.")}


def test_every_type_of_event_can_be_told():
    assert {*FOR_A_CLUB, *FOR_ANYONE} <= set(EVENTS)
    for kind, event in EVENTS.items():
        always_of_a_club = kind.startswith("club.") or kind in RESULTS
        if kind in FOR_ANYONE or (always_of_a_club and kind in FOR_A_CLUB):
            continue
        forms = message(f"history.{'own.' * always_of_a_club}{kind}")
        assert forms, kind
        known = {*event.model_fields, *["starts"] * ("moments" in event.model_fields)}
        assert {name.partition("[")[0] for name in fields(forms["en"][0])} <= known, kind


def test_a_match_is_told_of_the_club_that_asks_and_else_of_its_winner():
    lines = [
        {"club": "a", "place": 1, "score": 2, "points": 3},
        {"club": "b", "place": 2, "score": 0, "points": 0},
    ]
    data = {"round": "R", "battlefield": "R-1", "clubs": ["a", "b"], "match": True, "lines": lines}

    def line(kind, language="en", club=None, **more):
        return Narrator(Translator(language), club).line(f"battlefield.{kind}", data | more, "")

    assert line("result_recorded") == "a: Beat b 2–0 in R-1 (points +3)"
    assert line("result_amended", club="b", reason="misread") == "b: Lost 0–2 to a in R-1 (amended): misread"
    assert line("result_recorded", "zh", "b") == "b: R-1以 0–2 负于 a"
    assert line("voided", reason="a storm") == "R-1 is void: a storm"
