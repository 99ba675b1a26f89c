"""Sampled counts against a plain loop, and exact odds against brute force."""

import json
from collections import Counter
from itertools import islice

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from season.reach import walks
from season.reach.rows import per_mille
from tests.reach.plain import brute_force, plain_loop
from tests.reach.stories import FOLDER, chain, report, stories, story, to


def counts(found):
    deaths = Counter()
    for death in found.deaths:
        deaths[death.node] += death.count
    assert found.dead == deaths.total()
    return {
        "endings": Counter(found.endings),
        "deaths": deaths,
        "met": Counter({(it.variable, it.threshold): it.count for it in found.thresholds}),
        "taken": Counter({(it.source, it.target): it.taken for it in found.edges}),
        "peaks": {it.variable: it.peak for it in found.peaks},
    }


def test_the_stream_is_minstd():
    # The C++ standard gives this as the 10,000th value of minstd_rand.
    assert next(islice(walks.minstd(1), 9_999, None)) == 399268537


@settings(max_examples=30)
@given(stories(), st.integers(1, 2**40), st.sampled_from([0, 3, 1000]))
def test_counts_equal_the_plain_loop_whatever_is_remembered(document, seed, remembered):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(walks, "BATCH", 11)
        patch.setattr(walks, "STATES_REMEMBERED", remembered)
        found = report(document, 25, seed=seed, exact_limit=0)
    assert counts(found) == plain_loop(document, 25, seed)


def test_the_sample_story_by_default():
    document = json.loads((FOLDER / "lighthouse.json").read_bytes())
    found = report(document, None)
    assert counts(found) == plain_loop(document)
    assert (len(document["nodes"]), len(found.endings)) == (50, 5)
    assert {it.verdict for it in found.thresholds} == {"reached", "not seen", "unreachable", "late"}
    both = [(it.count, it.exact) for it in found.thresholds] + [(found.dead, found.exact.dead)]
    for count, chance in both + [(found.endings[it], found.exact.endings[it]) for it in found.endings]:
        assert abs(count - 20_000 * chance) <= 4 * (20_000 * chance * (1 - chance)) ** 0.5


def assert_exact(document):
    found, chances = report(document, 1), brute_force(document)
    ours = found.exact.endings | {None: found.exact.dead}
    ours |= {(it.variable, it.threshold): it.exact for it in found.thresholds}
    assert ours == pytest.approx({key: float(chances[key]) for key in ours}, rel=1e-9, abs=0)
    for it in found.thresholds:
        assert (it.verdict == "unreachable") == (chances[it.variable, it.threshold] == 0)


@settings(max_examples=30)
@given(stories(cycles=False))
def test_exact_odds_equal_brute_force(document):
    assert_exact(document)


@settings(max_examples=12)
@given(stories(widest=1))
@example(
    story(
        {"a": [to("a", x=1), to("a", x=-2), to("z", {"x": {"min": 2}})], "z": None},
        x={"max": 4, "thresholds": [4]},
    )
)
def test_exact_odds_equal_brute_force_with_cycles(document):
    assert_exact(document)


def test_a_threshold_counts_the_peak_and_the_initial_value():
    nodes = {"a": [to("b", x=5), to("b", x=-9)], "b": [to("z", x=-9)], "z": None}
    found = report(story(nodes, x={"initial": 3, "thresholds": [3, 8, 9]}))
    assert [it.exact for it in found.thresholds] == [1, 0.5, 0]


def test_an_ending_on_step_200_counts_and_one_on_step_201_does_not():
    just, past = (report(chain(steps, x={"thresholds": [200, 201]}), 7) for steps in (200, 201))
    assert (just.endings, just.dead, just.exact.endings, just.exact.dead) == ({"200": 7}, 0, {"200": 1}, 0)
    assert (past.endings, past.dead, past.exact.endings, past.exact.dead) == ({"201": 0}, 7, {"201": 0}, 1)
    assert [(it.node, it.cause) for it in past.deaths] == [("200", "out of steps")]
    assert [(it.count, it.exact) for it in past.thresholds] == [(7, 1), (0, 0)]
    assert past.thresholds[1].reason == "no walk gets there in 200 steps"


def test_on_a_chain_one_walk_covers_all():
    covered = report(chain(30), 1).coverage
    assert (covered.edges, covered.first_choice, covered.sample, covered.reachable) == (30, 1000, 1000, 1000)


def test_a_story_that_starts_at_its_ending():
    found = report(chain(0, x={"thresholds": [0, 1]}), 3, witness=("x", 0))
    assert (found.endings, found.exact.endings) == ({"0": 3}, {"0": 1})
    assert [it.count for it in found.thresholds] == [3, 0]
    assert found.witness.met_at == 0


def test_past_the_exact_limit_it_samples_and_proves_only_by_the_bound():
    gate = {name: {"min": 9} for name in "wxyz"}
    nodes = {"a": [*(to("a", **{name: 1}) for name in "wxyz"), to("end", gate)], "end": None}
    document = story(nodes, w={}, x={}, y={}, z={"max": 500, "thresholds": [10, 400, 501]})
    found = report(document, 100)
    assert found.exact is None
    assert [(it.verdict, it.exact) for it in found.thresholds] == [
        ("reached", None),
        ("not seen", None),
        ("unreachable", None),
    ]
    assert counts(found) == plain_loop(document, 100)


def test_variables_that_no_condition_reads_do_not_multiply_the_states():
    names = [f"flag{at}" for at in range(40)]
    nodes = {
        name: [to(after, **{name: 1}), to(after)]
        for name, after in zip(names, [*names[1:], "z"], strict=True)
    }
    found = report(story(nodes | {"z": None}, **{name: {"thresholds": [1]} for name in names}))
    assert {it.exact for it in found.thresholds} == {0.5}


def test_a_chance_too_small_for_a_float_is_still_possible():
    nodes = {"a": [to("a", x=1), *[to("z")] * 99], "z": None}
    (finding,) = report(story(nodes, x={"thresholds": [190]})).thresholds
    assert (finding.verdict, finding.exact) == ("not seen", 0)


@pytest.mark.parametrize(("count", "share"), [(0, 0), (1, 0.05), (19, 0.9), (20, 1), (39, 1), (19_999, 999)])
def test_per_mille_rounds_down_but_never_to_nothing(count, share):
    assert per_mille(count, 20_000) == share
