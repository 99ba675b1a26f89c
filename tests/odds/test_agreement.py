"""The same scores give the same cuts and moves: in arrays, by the rules in memory, and in the engine."""

import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import season
from domain.league.table import Tally
from season.odds import futures, real
from season.odds.bounds import Bounds
from season.odds.luck import Luck
from season.odds.position import Position
from tests.league.builders import ids
from tests.odds.books import FAMILIES
from tests.odds.engine import fickle, league_of, live_through

DEPTH = int(os.environ.get("SEASON_ODDS_DEPTH", 1))
SEEDS = st.integers(0, 10**6)


def story(position, endings):
    """The first future: each club's rank, its next island, and the stages that it played in."""
    moves = [*(move.to for move in position.rules.moves), position.rules.id]
    return {
        club: (
            endings.rank[0, at],
            moves[endings.move[0, at]],
            {stage for stage, entered in endings.entered.items() if entered[0, at]},
        )
        for club, at in position.index.items()
    }


def published(league, position):
    asked = {"season": position.season, "island": position.rules.id}
    moved = {row.club: row.to for row in league.moves(season=position.season)}
    drawn = [(club, fixture.stage) for fixture in league.fixtures(**asked) for club in fixture.clubs]
    return {
        row.club: (row.rank, moved.get(row.club, row.island), {s for club, s in drawn if club == row.club})
        for row in league.standings(**asked)
    }


def assert_within_bounds(position, endings):
    bounds, own = Bounds(position), set(position.clubs)
    claims = [(bounds.first(), endings.rank == 1)]
    claims += [(bounds.entered(stage), entered) for stage, entered in endings.entered.items()]
    claims += [(zone, endings.move == index) for index, zone in enumerate(bounds.moves)]
    for claim, happened in claims:
        assert happened[:, position.mask(claim.sure & own)].all()
        assert not happened[:, ~position.mask(claim.maybe & own)].any()


def assert_same(one, other):
    for mine, theirs in zip(one, other, strict=True):
        np.testing.assert_equal(mine, theirs)


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=2 * DEPTH)
@given(data=st.data(), seed=SEEDS, disband_at=st.none() | st.integers(0, 8))
def test_from_any_moment_of_a_season_a_future_ends_as_the_engine_does(
    tmp_path_factory, family, data, seed, disband_at
):
    book, island, clubs = data.draw(FAMILIES[family])
    model = fickle(clubs)
    with league_of(tmp_path_factory.mktemp("league"), book, island, clubs) as league:
        positions = live_through(league, island, Luck(model, 1, seed), disband_at)
        truth = published(league, positions[0])
    for position in positions:
        play, fallback = futures.player(position, model)
        assert (fallback is not None) == (family in ("play-offs", "by-strength"))
        told = story(position, play(Luck(model, 1, seed)))
        assert {club: told[club][:2] for club in told} == {club: truth[club][:2] for club in truth}
        # A club may enter a head-to-head stage and have nobody to play, so only battlefields show entrants.
        fields = {stage.id for stage in position.rules.stages if not stage.head_to_head}
        for club, (_, _, stages) in told.items():
            assert truth[club][2] <= stages
            assert stages & fields <= truth[club][2]
        others = play(Luck(model, 4 if fallback else 200, seed + 1))
        assert_within_bounds(position, others)
        if not fallback:
            assert_same(play(Luck(model, 2, seed)), real.play(position, Luck(model, 2, seed)))


@pytest.mark.parametrize("family", ["grand-line", "battlefields", "round-robins"])
@settings(max_examples=10 * DEPTH)
@given(data=st.data(), seed=SEEDS, huge=st.booleans())
def test_arrays_and_the_real_rules_end_every_future_alike(family, data, seed, huge):
    source, island, clubs = data.draw(FAMILIES[family])
    book, model = season.load_rulebook(source), fickle(clubs)
    if huge:
        # Too wide to be packed into one word with the other keys.
        model.score_spread = 1e15
    names = ids("c", clubs)
    regions = dict(zip(names, np.random.default_rng(seed).choice(list("aaabbcde"), clubs), strict=True))
    position = Position(
        7, book.island(island), book.scoring, [Tally(club, island) for club in names], regions
    )
    play, fallback = futures.player(position, model)
    assert fallback is None
    assert_same(play(Luck(model, 8, seed)), real.play(position, Luck(model, 8, seed)))
