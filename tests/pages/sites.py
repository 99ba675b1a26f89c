"""Leagues to look at, and a plain client that reads pages and sends their forms."""

from contextlib import contextmanager
from dataclasses import dataclass
from html.parser import HTMLParser
from itertools import pairwise

import season
from season.api.doors import access
from season.web.app import create_app
from tests.league import builders
from tests.web.servers import client, running


class Document(HTMLParser):
    def __init__(self, answer):
        super().__init__()
        self.elements, self._text = [], []
        self.feed(answer.text)
        self.text = " ".join("".join(self._text).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self._text.append(data)

    def all(self, tag):
        return [attributes for name, attributes in self.elements if name == tag]

    @property
    def hidden(self):
        """The first form's token wins over that of the footer's."""
        boxes = reversed(self.all("input"))
        return {box["name"]: box["value"] for box in boxes if box.get("type") == "hidden"}

    @property
    def club_links(self):
        return [
            link["href"] for link in self.all("a") if link.get("class") == "club" and "/clubs" in link["href"]
        ]

    @property
    def table_links(self):
        """The clubs that head a table's rows."""
        return [
            link["href"] for (_, holder), (_, link) in pairwise(self.elements) if holder.get("class") == "who"
        ]


@dataclass
class Site:
    league: season.League
    url: str
    key: str
    http: object

    def read(self, path, status=200):
        answer = self.http.get(path, follow_redirects=True)
        assert answer.status_code == status, path
        return Document(answer)

    def sign_in(self, key=None, **more):
        return self.http.post("/sign-in", data=self.read("/sign-in").hidden | {"key": key or self.key} | more)

    def send(self, path, files=None, **fields):
        return self.http.post(path, data={"csrf": self.read("/").hidden["csrf"]} | fields, files=files)


@contextmanager
def serving(league):
    key = access.add_key(league, "referee", "admin")
    with league, running(create_app(league)) as url, client(url) as http:
        yield Site(league, url, key, http)


def battle_night(where, **islands):
    """Week 1 has been fought, and no result is in."""
    league = builders.make(where, **islands)
    builders.to_week(league, 1)
    return league


def tasks(site):
    """What the desk's first screen says needs doing."""
    return [card["data-task"] for card in site.read("/organiser").all("div") if "data-task" in card]


def fits(page):
    page.wait_for_load_state()
    return page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
