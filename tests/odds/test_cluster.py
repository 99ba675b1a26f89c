"""Odds and balance on a real Dask cluster, on loopback."""

import os
import socket
import sys
from functools import partial

import pytest

import season
from season.engine import cluster
from tests.plugins.studio import changed, example, forget

distributed = pytest.importorskip("distributed")
LOCAL = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
QUIET = {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
SMALL = {"clubs": 200, "seasons": 3, "leagues": 3}


@pytest.fixture(scope="module")
def address():
    with distributed.LocalCluster(n_workers=2, **LOCAL, **QUIET) as local:
        yield local.scheduler_address


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 1.5)


def die_once(mark):
    if not mark.exists():
        mark.touch()
        os._exit(1)
    return "done again"


def test_the_figures_are_those_of_one_process(address, tmp_path):
    with season.create(tmp_path / "l.db", rules="football", seed=1, manual_clock="2027-02-28") as league:
        league.import_clubs([season.ClubInput(club) for club in "abcdef"])
        league.schedule("2027-03")
        alone = league.odds(futures=12_000)
        assert len(alone) == 6 and league.odds(futures=12_000, executor=address) == alone
    alone = season.balance("grand-line", **SMALL)
    assert season.balance("grand-line", **SMALL, executor=address) == alone
    with distributed.Client(address, set_as_default=False) as client:
        assert season.balance("grand-line", **SMALL, executor=client.get_executor()) == alone


def test_a_registered_plugin_is_sent_to_the_workers(address, request):
    request.addfinalizer(forget)
    example("studio.best-win")
    rules, few = changed("swiss", '"buchholz"', '"studio.best-win"'), {"clubs": 8, "seasons": 1, "leagues": 2}
    assert season.balance(rules, **few, executor=address) == season.balance(rules, **few)


def test_the_piece_of_a_lost_worker_is_done_by_another(address, tmp_path):
    pieces = [partial(str, 1), partial(die_once, tmp_path / "died"), partial(str, 3)]
    assert list(cluster.answers(address, pieces)) == ["1", "done again", "3"]


def test_a_worker_that_lacks_a_package_is_explained(address):
    with pytest.raises(cluster.ClusterFailed, match=r"No module named 'absent'.*need this version"):
        list(cluster.answers(address, [partial(__import__, "absent")]))


def test_a_cluster_without_workers_or_that_ends_is_given_up(impatient, monkeypatch):
    with distributed.LocalCluster(n_workers=0, **LOCAL, **QUIET) as local:
        with pytest.raises(season.Refusal, match="has had no worker"):
            season.balance("grand-line", **SMALL, executor=local.scheduler_address)
        monkeypatch.setattr(cluster, "monotonic", lambda: local.close() or 0)
        with pytest.raises(season.Refusal, match="is lost"):
            season.balance("grand-line", **SMALL, executor=local.scheduler_address)


@pytest.mark.parametrize("listens", [False, True])
def test_an_address_where_no_scheduler_answers_is_refused(impatient, listens):
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        if listens:
            own.listen()
        with pytest.raises(season.Refusal, match="no Dask scheduler answers at"):
            season.balance("grand-line", **SMALL, executor=f"tcp://127.0.0.1:{own.getsockname()[1]}")


@pytest.mark.parametrize("given", ["", " ", "tcp://127.0.0.1:port", "nonsense://127.0.0.1:1"])
def test_what_is_no_address_is_refused(given):
    with pytest.raises(season.Refusal, match="tcp://HOST:8786"):
        season.balance("grand-line", **SMALL, executor=given)


def test_without_dask_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(season.Refusal, match="pip install distributed"):
        season.balance("grand-line", **SMALL, executor="tcp://127.0.0.1:1")
