"""Erasure finds people by what events and tables declare. These fail when a new one declares nothing.

Give such a field the type `PersonId` or `PersonName`, or one of the names in `CLUB_FIELDS` if it holds a club.
Or list it here if it can never name a person or a club.
"""

from typing import Any, Literal, get_args, get_origin

from sqlalchemy import LargeBinary, Text

from domain.battle.hexmap import HexMap
from domain.battle.rules import BattleRules
from domain.events import TOPICS, Value
from domain.league.rulebook import Rulebook
from domain.people import Holds, PersonId, declared, hints_of, holds, kinds_within, people_in
from domain.runs.combat import Battle, BattleResult
from domain.runs.generator import Recipe
from domain.runs.maps import NodeMap
from domain.runs.packs import Dimension, Stage
from domain.runs.tuning import Tuning
from season.api.wiring import WIRING
from season.engine.store.columns import Amount
from season.operations.erasure.rewriting import CLUB_COLUMNS, CLUB_LISTS, PERSON_COLUMNS, PERSON_LISTS

# Rules, maps and monsters, which are written before anybody plays.
CONTENT = (Rulebook, BattleRules, HexMap, Tuning, Recipe, NodeMap, Dimension, Stage, Battle, BattleResult)
# The key of a member's score is kept only as a hash, and an erasure makes one of a player's.
_NOBODY = """region island origin Finish.to IdleMoved.to successors timezone month history table
    round stage after fed_by follows dropped cause onward battlefield label source item ban grant trace
    building cell heroes path run node room dimension monsters shelf token tokens
    Listed.name group tie tie_break ResultRecorded.file
    regions lane digest ScoresTaken.keys"""
# These hold clubs, but no club that has fought on a map is erased.
IN_BATTLES = {"Opened.cities", "Captured.previous", "CityFell.to"}
_NOBODY_IN_TABLES = (
    "rulebook late state status standings.places play_off rules kind outcome map finishes.to gifts.to "
    "combine contest turn words earned lots scores.score"
)
NOBODY, NOBODY_IN_TABLES = set(_NOBODY.split()), set(_NOBODY_IN_TABLES.split())
# Each of these has its own lines in `Rewrite`.
REWRITTEN = {
    *PERSON_COLUMNS,
    *CLUB_COLUMNS,
    *map(str, PERSON_LISTS | CLUB_LISTS),
    "reason",
    "members.name",
    "clubs.name",
    "clubs.folded",
}
REWRITTEN |= {"scores.key", "score_keys.key", "standings.sort_key", "former.tally"}


def holds_text(hint):
    return hint in (str, Any) or (get_origin(hint) is not Literal and any(map(holds_text, get_args(hint))))


def undeclared(event):
    content = {inner for kind in CONTENT for inner in kinds_within(kind)}
    return [
        f"{kind.__name__}.{name}"
        for kind in kinds_within(event)
        if kind not in content
        for name, hint in hints_of(kind).items()
        if holds_text(hint)
        and name not in declared(kind)
        and not {name, f"{kind.__name__}.{name}"} & (NOBODY | IN_BATTLES)
    ]


def test_each_text_in_an_event_is_a_person_id_a_person_name_a_reason_or_known_to_name_nobody():
    WIRING.features()
    assert {field for event in TOPICS.values() for field in undeclared(event)} == set()


def test_a_field_that_is_forgotten_is_noticed():
    class Vote(Value):
        voter: str | None
        candidate: PersonId

    class Elected(Value):
        votes: tuple[Vote, ...]

    assert undeclared(Elected) == ["Vote.voter"]
    assert people_in(Elected(votes=(Vote(voter="v", candidate="c"),))) == [("c", None)]


def test_a_club_in_a_field_of_another_name_is_noticed():
    class Swap(Value):
        club: str
        name: str
        rival: str
        to: str

    assert undeclared(Swap) == ["Swap.rival", "Swap.to"]
    assert people_in(Swap(club="a", name="Ada", rival="b", to="c"), Holds.CLUB) == [("a", "Ada")]


def test_nothing_in_a_rulebook_or_a_map_is_taken_for_a_club():
    assert [kind for kind in CONTENT if Holds.CLUB in holds(kind)] == []


def test_people_are_held_alone_or_in_tuples_which_is_where_erasure_looks():
    WIRING.features()
    for kind in {inner for event in TOPICS.values() for inner in kinds_within(event)}:
        for name, hint in hints_of(kind).items():
            inner = kinds_within(type("Holder", (Value,), {"__annotations__": {"held": hint}}))
            if any({Holds.ID, Holds.CLUB} & {*declared(one).values()} for one in inner):
                assert not any(f"{bag}[" in str(hint) for bag in ("dict", "list", "set")), f"{kind}.{name}"


def test_each_text_in_a_table_is_rewritten_or_known_to_name_nobody():
    known = NOBODY | NOBODY_IN_TABLES | REWRITTEN
    columns = (column for table in WIRING.tables.sorted_tables for column in table.c)
    texts = (
        c
        for c in columns
        if isinstance(getattr(c.type, "impl", c.type), Text | LargeBinary) and type(c.type) is not Amount
    )
    assert [str(column) for column in texts if not {column.name, str(column)} & known] == []
