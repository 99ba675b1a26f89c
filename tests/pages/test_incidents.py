"""Corrections and incidents at the desk: nothing happens until the preview is confirmed, and then what it said."""

from collections import Counter

from season.web.pages import organiser
from tests.pages.sites import Document, serving
from tests.web.servers import make_league

FIELD = "S7-grey-weekly-1-001"


def do(site, name, files=None, **typed):
    """Gives the preview's text."""
    address, before = f"/organiser/do/{name}", site.league.history()[-1].position
    form = site.read(address)
    controls = {box.get("name") for tag in ("input", "select", "textarea") for box in form.all(tag)}
    assert controls >= set(typed)
    reason = {"reason": "why"} if "reason" in controls else {}
    preview = site.http.post(address, data=form.hidden | reason | typed, files=files)
    page = Document(preview)
    assert (preview.status_code, site.league.history()[-1].position) == (200, before), page.text
    assert site.http.post(address, data=page.hidden, follow_redirects=True).status_code == 200
    assert site.league.history()[-1].actor == "key:referee"
    return page.text


def test_no_two_actions_share_an_address():
    routes = [route for part in organiser.PARTS for route in part.router.routes]
    counts = Counter((route.path, *route.methods) for route in routes)
    assert [address for address, count in counts.items() if count > 1] == []


def test_a_club_is_placed_merged_and_brought_back(tmp_path):
    with serving(league := make_league(tmp_path, grey=3, bronze=2)) as site:
        site.sign_in()
        preview = do(site, "place", club="grey001", island="bronze")
        assert "grey001Grey Salt IslandSanxingdui Bronze Island" in preview
        assert league.club("grey001").island == "bronze"
        do(site, "merge", club="bronze001", into="grey002")
        assert len(league.members("grey002")) == 6
        do(site, "restore", club="bronze001")
        assert len(league.members("bronze001")) == 3
