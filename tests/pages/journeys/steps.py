"""What organisers do in every kind of competition, and what its pages are read for."""

import csv
import io
import re

from tests.web.servers import Process, client, eventually, every_row


class Server(Process):
    """`season serve` where there is no league yet."""

    def __init__(self, location, log):
        super().__init__(location, log, module="tests.pages.journeys.served")

    @property
    def link(self):
        return eventually(lambda: re.search(r"http://\S+/found/link/\S+(?=\n)", self.log.read_text()), 60)[0]

    def rows(self, route, key=None, **query):
        with client(self.url, key) as http:
            return list(every_row(http, f"/api/{route}", **query))


def begin(me, server, kind, answers, **nouns):
    """As far as the page that asks for entrants."""
    me.open(server.link)
    me.go(f"found.kind.{kind}")
    me.answer({f"found.ask.{name}": value for name, value in answers.items()})
    me.go("found.next")
    me.expects_words(**nouns)


def found(me):
    """From the preview. It gives the admin key."""
    me.go("found.start")
    return me.box("found.done.key").input_value()


def to_desk(me, page=None):
    me.go("site.organiser", me.page.get_by_role("banner"))
    if page:
        me.go(page, me.main)


def to_front(me):
    me.follow(me.page.locator(".brand"))


def confirm(me):
    me.go("act.preview")
    me.go("preview.confirm")


def turn_clock(me, to):
    me.answer({"desk.advance_to": to})
    me.go("desk.advance")


def upload_results(me, text):
    me.attach("upload.file", "results.csv", text)
    me.go("upload.send")
    me.go("preview.confirm")


def fill_in_the_sheet(me, score_of):
    """Download the blank sheet at the desk, and upload it with a score in each row."""
    rows = list(csv.DictReader(io.StringIO(me.download("CSV"))))
    writer = csv.DictWriter(filled := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(row | {"score": score_of(row)} for row in rows)
    upload_results(me, filled.getvalue())
    me.sees("upload.imported", n=len({row["battlefield"] for row in rows}))


def score(me, scores):
    for name, made in scores.items():
        me.fill(me.box(f"{me.say('column.score')}: {name}"), made)


def tap(me, *sides):
    """Open the result form of a match in the bracket."""
    tie = me.main.locator(".tie")
    for name in sides:
        tie = tie.filter(has_text=name)
    me.follow(tie.locator("a.tap"))


def table(scope):
    """Each row's name and its main figure."""
    rows = scope.locator("tbody tr:has(.key)")
    return rows.evaluate_all(
        "rows => rows.map(row => ['bdi', '.key'].map(part => row.querySelector(part).textContent))"
    )


def bracket(me):
    """By tie: its sides, each with what it made and whether it is marked as going on."""
    read = """ties => ties.map(tie => [tie.dataset.tie, [...tie.querySelectorAll("li[data-club]")].map(side => [
        side.querySelector("bdi").textContent, side.querySelector(".goals")?.textContent, !!side.querySelector(".mark")
    ])])"""
    ties = me.main.locator("[data-tie]").evaluate_all(read)
    return {label: {name: (made, won) for name, made, won in sides} for label, sides in ties}


def as_drawn(me, rows):
    """What `bracket` should give for a finished knockout, from its listing."""
    rows, ties = [row for row in rows if row["label"] and row["battlefield"]], {}
    walkovers = {row["battlefield"] for row in rows if row["status"]}
    thirds = {row["round"] for row in rows if row["label"] == "third"}
    for row in rows:
        made = me.say(f"looks.short.{row['status']}") if row["status"] else str(row["score"])
        made += f" ({row['penalties']})" if row["penalties"] is not None else ""
        made = None if row["battlefield"] in walkovers and not row["status"] else made
        onward = row["place"] == 1 if row["label"] == "third" else row["next"] not in ("out", *thirds)
        ties.setdefault(row["label"], {})[row["name"]] = (made, onward)
    return ties
