from statistics import correlation

from domain.battle.battlefield import Battlefield
from season.battles import bots
from season.battles.maps import read_battle_map
from tests.battle.arena import START, terms


def played(powers, seed, **more):
    """Any illegal action of a bot's raises here."""
    field = Battlefield("B")
    field.open(terms(powers, hexmap=read_battle_map("maya"), seed=seed, **more), START)
    for action in bots.muster(field):
        field.act(action, START)
    at = START
    while field.live:
        for action in bots.turn(field, at, seed):
            field.act(action, at)
        at += bots.PACE
        field.advance(at)
    return field


def test_stronger_clubs_do_better_and_the_core_changes_hands():
    powers = {club: 1000 * 2**n for n, club in enumerate("abcdefghij")}
    field = played(powers, 1, members=10, minutes=40)
    places = {line.club: line.place for line in field.result.clubs}
    assert correlation(range(10), [places[club] for club in powers]) < -0.5
    assert field.buildings["core"].captures > 1


def test_bots_cope_with_falling_cities_and_the_last_revival_item():
    rules = {"city": {"hit_points": 10}, "free_revivals": 0, "revival_items": 1, "cooldown_seconds": 40}
    field = played({"a": 1, "b": 100, "c": 10_000}, 2, members=10, **rules)
    assert field.fallen
    assert max(player.revival_items for player in field.players.values()) == 1


def test_the_seed_decides_the_battle():
    first, again, other = (played({"a": 5, "b": 5}, seed, members=5, minutes=10) for seed in (1, 1, 2))
    assert first.pending == again.pending
    assert first.result != other.result
