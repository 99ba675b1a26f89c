"""A program written against release 55be288 still finds all that it uses."""

import pytest

from tests.release import pins, surface

# Help that says more than the release's did, since a league can adopt levels and packs, and more of them ship,
# and a league can be founded in a browser.
REWORDED = (
    "/commands/serve/help",
    *(f"/commands/run/commands/{it}/options/--level/help" for it in ("play", "start")),
    *(f"/commands/run/commands/{it}/options/--pack/help" for it in ("play", "enter", "stages")),
    *(f"/commands/map/commands/{it}/arguments/0/help" for it in ("check", "draw", "generate")),
    *(f"/commands/reach/{it}" for it in ("help", "arguments/0/help", "options/--witness/help")),
    "/paths//api/runs/dungeon/post/description",
    "/components/schemas/RunStart/properties/levels/description",
)


def kept(name, today):
    lost = [it for it in pins.lost(pins.load(name), today) if it.partition(" was ")[0] not in REWORDED]
    assert not lost, "\n".join(lost)


def test_public_names_keep_their_arguments_and_fields():
    kept("names", surface.names())


def test_every_error_code_is_still_a_refusal_of_its_kind():
    kept("error-codes", surface.error_codes())


def test_commands_keep_their_arguments_options_and_help():
    today = surface.command_line()
    # Its rulebook may be left out, with --live.
    today["commands"]["balance"][surface.REQUIRED].insert(0, "0")
    kept("command-line", today)


def test_routes_keep_their_parameters_and_schemas(tmp_path):
    today = surface.openapi(tmp_path)
    # A `Correction` is an `Outcome` with more keys.
    for path in ("/api/corrections/figures", "/api/files/rulebook"):
        answer = today["paths"][path]["post"]["responses"]["200"]["content"]["application/json"]["schema"]
        answer["$ref"] = answer["$ref"].replace("Correction", "Outcome")
    # Beside a club's line, these take a whole match.
    for name in ("Results", "Amendment"):
        items = today["components"]["schemas"][name]["properties"]["items"]
        items["items"] = items["items"]["oneOf"]["#/components/schemas/ResultLine"]
    # These are null only where a round or match has no date, which no rulebook of the release can have.
    for name, keys in (("FixtureRow", "starts ends"), ("RoundRow", "locks draw entry starts ends")):
        for moment in (today["components"]["schemas"][name]["properties"][key] for key in keys.split()):
            moment |= {"type": "string", "format": "date-time"}
    kept("openapi", today)


@pytest.mark.parametrize(
    ("today", "breaks"),
    [
        ({"a": [{"b": 1, "new": 2}], "new": 3}, False),
        ({"a": [{"b": 2}]}, True),
        ({"a": [{}]}, True),
        ({"a": [{"b": 1}, {"b": 1}]}, True),
    ],
)
def test_only_a_new_key_keeps_a_pin(today, breaks):
    assert bool(list(pins.lost({"a": [{"b": 1}]}, today))) == breaks
