"""Work that a server must not do again, or do more of as a league ages."""

from sqlalchemy import event

from season.odds import report
from season.web import forecasts
from tests.league.builders import make, play, play_season
from tests.web.servers import make_league, ok, serving


def test_odds_are_played_again_only_for_what_they_depend_on(tmp_path, monkeypatch):
    played, real = [], report.odds_of
    monkeypatch.setattr(
        report, "odds_of", lambda today, _, *rest: (played.append(1), real(today, 50, *rest))[1]
    )
    with serving(make_league(tmp_path, bronze=8)) as site:

        def odds():
            return {row["club"]: row for row in ok(site.anyone.get("/api/odds?island=grey"))["items"]}

        first = odds()
        site.league.update_club("grey001", name="Heron")
        site.league.sign_up("bronze001")
        site.league.grant(item="gold", amount=5, club="grey001", reason="an outage")
        assert (odds(), len(played)) == (first | {"grey001": first["grey001"] | {"name": "Heron"}}, 1)
        for change in (
            site.league.sign_up_all,
            lambda: play(site.league, 1),
            lambda: site.league.disband("grey002"),
        ):
            before = len(played)
            change()
            kept = odds()
            assert len(played) == before + 1
            assert [row["mean_rank"] for row in kept.values()] == [
                row.mean_rank for row in site.league.odds(island="grey")
            ]


def test_odds_rest_for_as_long_as_they_have_worked(tmp_path, monkeypatch):
    now = [0]
    monkeypatch.setattr(forecasts, "monotonic", lambda: now[0])
    with make(tmp_path) as league:
        source = forecasts.Forecasts(league)
        monkeypatch.setattr(source._stopped, "wait", lambda seconds: now.__setitem__(0, now[0] + seconds))
        began = []
        for _ in range(6):
            with source._playing():
                began.append(now[0])
                now[0] += 10
    # The first 30 seconds of rest are waived.
    assert began == [0, 10, 20, 30, 50, 70]


def test_a_club_s_calendar_its_page_and_open_fixtures_cost_no_more_in_a_later_season(tmp_path):
    league, statements = make(tmp_path, months=7, grey=2), []
    event.listen(
        league._handle.database.engine, "checkout", lambda db, *_: db.set_trace_callback(statements.append)
    )
    paths = "/calendar.ics?club=grey001", "/clubs/grey001", "/api/fixtures?open=true"

    def cost(path):
        statements.clear()
        assert site.anyone.get(path).status_code == 200
        return len(statements)

    with serving(league) as site:
        costs = []
        for _ in range(2):
            for _ in range(3):
                play_season(league)
            costs.append([cost(path) for path in paths])
        first = league.seasons()[0].season
        assert f"S{first}-" not in site.anyone.get(paths[0]).text
        assert f"UID:S{first}-" in site.anyone.get(f"{paths[0]}&season={first}").text
    assert all(late <= 1.1 * early for early, late in zip(*costs, strict=True)), costs
