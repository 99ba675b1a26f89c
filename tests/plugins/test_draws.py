import sys

import pytest

import season
from tests.plugins.studio import changed, example, failures, forget, install
from tests.tournaments.books import book, by_name, island, matches, one, ranks, started, win

SWISS = {"id": "swiss", "enter": "all", "format": "swiss", "rounds": 2, "table": ["points"]}
OWN = SWISS | {"draw": "studio.own"}


def neighbours(draw):
    clubs = draw.shuffled(draw.clubs) if draw.past else draw.clubs
    return [clubs[at : at + draw.size] for at in range(0, len(clubs), draw.size)]


def dutch(tmp_path, players):
    pytest.importorskip("py4swiss")
    example("studio.dutch")
    return started(tmp_path, changed("swiss", "balance_sides = true", 'draw = "studio.dutch"'), players)


def test_the_manuals_draw_pairs_by_the_dutch_system(tmp_path):
    with dutch(tmp_path, "abcdefgh") as league:
        # The top half meets the bottom half, and its colours alternate from White.
        assert matches(league) == ["ae", "cg", "fb", "hd"]
        win(league, "ae", "bf", "cg", "dh")
        # a–c and b–d would deny two players their due colour, so the bottom half is transposed.
        assert matches(league) == ["bc", "da", "eh", "gf"]
        by_name(league)
        assert ranks(league).startswith("1a ")
        forget()
        assert league.check_replay() == [] and len(league.fixtures()) == 12


def test_the_manuals_draw_takes_byes_draws_and_forfeits(tmp_path):
    with dutch(tmp_path, "abcde") as league:
        assert matches(league) == ["ac", "db"]
        league.report("a", 1, "c", 1)
        league.report("d", None, "b", "no-show")
        # The two with a point meet, though neither has played. The two with half a point have met already.
        second = [set(row.clubs) for row in league.fixtures(week=2)]
        assert {"d", "e"} in second and {"a", "c"} not in second and len(second) == 3
        by_name(league)
        assert failures(league) == {}


def test_it_is_told_the_round_and_makes_battlefields(tmp_path):
    told = []

    @season.register_draw("studio.own")
    def lone_leader(draw):
        told.append((draw.size, dict(draw.seeds), list(draw.table), draw.regions["a"], draw.powers["a"]))
        assert len(set(draw.ratings.values())) == 1
        return [draw.clubs[:1], draw.clubs[1:]]

    rules = one(
        {"id": "heat", "enter": "all", "size": 3, "weeks": [1], "weight": 0, "draw": "studio.own"},
        table=["points"],
    )
    with started(tmp_path, rules, "abcd") as league:
        assert [row.clubs for row in league.fixtures()] == [("a",), ("b", "c", "d")]
    assert told == [(3, {"a": 1, "b": 2, "c": 3, "d": 4}, list("abcd"), None, 0)]


def test_a_rulebook_that_names_a_missing_one_is_refused():
    season.register_draw("studio.owl")(neighbours)
    with pytest.raises(
        season.BadInput, match=r"rules.toml.*no draw 'studio.own'.*'studio.owl'.*season\.draws"
    ):
        season.load_rulebook(one(OWN))
    with pytest.raises(season.BadInput, match="did you mean 'snake'"):
        season.load_rulebook(one(OWN | {"draw": "snak"}))


@pytest.mark.parametrize("name", ["snake", "Studio.own", "a.b.c", "a.b\n", "", None])
def test_a_name_has_one_dot_so_ours_cannot_be_replaced(name):
    with pytest.raises(season.Refusal, match="cannot name a draw"):
        season.register_draw(name)


def test_a_fault_holds_up_its_own_round_until_it_is_mended(tmp_path):
    faults = {
        "raised KeyError": lambda draw: {}["secret"],
        "raised SystemExit": lambda draw: sys.exit(1),
        "returned None, not a list of groups": lambda draw: None,
        "returned 'a' as a group, not a list of ids": lambda draw: draw.clubs,
        "returned a group of 4, where one holds from 1 to 2": lambda draw: [draw.clubs],
        "drew 'a' twice": lambda draw: iter(lambda: ["a", "b"], None),
        "drew 'z', who is not in the round": lambda draw: [["a", "b"], ["c", "z"]],
        "left out 'c'": lambda draw: [["a", "b"]],
        "gave 2 byes, where a round has one at most": lambda draw: [["a", "b"], ["c"], ["d"]],
    }
    season.register_draw("studio.own")(faults["left out 'c'"])
    with season.create("l.db", rules=book(island("x", OWN), island("y", SWISS)), seed=1) as league:
        league.import_clubs(season.ClubInput(c, island="x" if c < "e" else "y") for c in "abcdef")
        league.start()
        for cause, draw in faults.items():
            season.register_draw("studio.own")(draw)
            league.advance()
            with season.open("l.db") as other:
                (told,) = failures(other).values()
                assert told.endswith(f"failed: the draw 'studio.own' {cause}")
        assert matches(league) == ["ef"]
        season.register_draw("studio.own")(neighbours)
        league.advance()
        assert (matches(league), failures(league)) == (["ab", "cd", "ef"], {})


def test_without_it_results_are_taken_and_the_next_draw_waits(location):
    season.register_draw("studio.own")(neighbours)
    started(location, one(OWN), "abcd").close()
    forget()
    with season.open(location) as league:
        win(league, "ab", "cd")
        assert matches(league) == [] and "no draw 'studio.own'" in str(failures(league))
        assert len(league.history(types=["battlefield.drawn"])) == 2 and league.check_replay() == []
        with pytest.raises(season.Refusal) as refused:
            league.odds(futures=10)
        assert refused.value.code == "plugin-missing"
        season.register_draw("studio.own")(neighbours)
        league.advance()
        drawn = matches(league)
        assert len(drawn) == 2
        # The round's dice give the same draw again, so nothing that is published is in doubt.
        league.amend([season.MatchInput("a", "b", 0, 1)], reason="swapped")
        assert matches(league) == drawn
        assert sum(row.first for row in league.odds(futures=20)) >= 0.999


def test_an_installed_one_is_found_and_a_broken_package_is_explained(tmp_path, monkeypatch):
    install(tmp_path, "good_draws", "season.draws", "studio.own", "pair", "pair = lambda d: [d.clubs[::-1]]")
    install(tmp_path, "bad_draws", "season.draws", "studio.bad", "pair", "import absent")
    monkeypatch.syspath_prepend(tmp_path)
    with started(tmp_path, one(OWN), "ab") as league:
        assert matches(league) == ["ba"]
    with pytest.raises(season.BadInput, match=r"'studio\.bad' raised ModuleNotFoundError.*'absent'"):
        season.load_rulebook(one(OWN | {"draw": "studio.bad"}))


def test_it_is_not_blamed_for_the_tie_break_of_the_table_that_it_reads(tmp_path):
    season.register_draw("studio.own")(lambda draw: [list(draw.table)[:2], list(draw.table)[2:]])
    season.register_tie_break("studio.level")(lambda club, table: 1 / (1 - club.played))
    with started(tmp_path, book(island("x", OWN | {"table": ["points", "studio.level"]})), "abcd") as league:
        win(league, "ab", "cd")
        causes = {told.partition("failed: ")[2] for told in failures(league).values()}
        assert (len(failures(league)), causes) == (
            2,
            {"the tie-break 'studio.level' raised ZeroDivisionError"},
        )
