"""What a subscriber's calendar needs in order to follow the league."""

from datetime import UTC, datetime, timedelta

from tests.league import builders
from tests.web.servers import calendar_of, draw, make_league, serving


def test_calendars_hold_every_round_of_the_league_or_an_island(site):
    for query in ({}, {"island": "grey"}):
        events, rounds = calendar_of(site, **query).walk("VEVENT"), site.league.calendar(**query)
        assert [event.start for event in events] == [row.starts.astimezone(UTC) for row in rounds]
        assert len({event["uid"] for event in events}) == len(rounds)


def test_a_clubs_entry_keeps_its_uid_through_the_draw_and_a_postponement(site):
    (planned,) = calendar_of(site, club="grey001").walk("VEVENT")
    (field,) = draw(site.league, "draw")
    site.league.postpone(field.battlefield, "2027-03-07T10:00+00:00", reason="storm")
    (moved,) = calendar_of(site, club="grey001").walk("VEVENT")
    assert (planned["status"], moved["status"], moved["uid"]) == ("TENTATIVE", "CONFIRMED", planned["uid"])
    assert moved.start.isoformat() == "2027-03-07T10:00:00+00:00"


def test_a_postponed_entry_is_a_later_revision_with_its_new_entry_time(tmp_path):
    now = datetime(2027, 1, 1, tzinfo=UTC)
    with serving(make_league(tmp_path, options={"clock": lambda: now})) as site:
        (field,) = draw(site.league, "draw")
        (before,) = calendar_of(site, club="grey001").walk("VEVENT")
        now += timedelta(hours=1)
        site.league.update_club("grey002", region="eu")
        assert calendar_of(site, club="grey001").walk("VEVENT") == [before]
        site.league.postpone(field.battlefield, "2027-03-07T18:00", reason="storm")
        (after,) = calendar_of(site, club="grey001").walk("VEVENT")
        assert after["sequence"] > before["sequence"] and after["dtstamp"].dt == now
        # Entry opens five minutes before the start.
        assert "Entry opens: Sun 7 Mar 2027, 17:55" in after["description"]
        assert after.start in [event.start for event in calendar_of(site, island="grey").walk("VEVENT")]


def test_a_feed_is_in_either_language_and_in_the_rulebooks_words(site):
    draw(site.league, "draw")
    (english,), (chinese,) = (
        calendar_of(site, club="grey001", lang=lang).walk("VEVENT") for lang in ("en", "zh")
    )
    assert english["summary"] == "Grey Salt Island: Weekly, week 1" and "S7-" not in english["description"]
    assert "周赛（第 1 周）" in chinese["summary"] and chinese["uid"] == english["uid"]


def test_a_feed_with_no_entry_still_has_a_component(tmp_path):
    with serving(builders.make(tmp_path, months=0, grey=1)) as site:
        assert [part.name for part in calendar_of(site).subcomponents] == ["VTIMEZONE"]
