"""What the game's own record and the rules call for, against what the league says and has paid."""

from collections import Counter
from datetime import datetime
from signal import SIGKILL

from tests.simulation.cohorts.model import Model
from tests.simulation.notebook import expect, same


def check(record):
    """Raises a `Complaint`, or says what happened."""
    _the_kill_was_inside_a_close(record.kill)
    counted = _in_order(record)
    model = _replayed(record, counted)
    _lists_agree(record, counted, model)
    keys = Counter(grant["key"] for grant in record.paid)
    same([key for key in keys if keys[key] > 1], [], "grants that were offered twice")
    paid = Counter()
    for grant in record.paid:
        paid[grant["source"], grant["club"], grant["member"], grant["item"]] += grant["amount"]
    same((dict(paid), len(keys)), (model.grants(), len(model.grants())), "the grants")
    return {
        "scores by season": dict(Counter(one.answers[0]["season"] for one in counted)),
        "scores by island": dict(Counter(one.answers[0]["island"] for one in counted)),
        "refused as too late": len(record.scores) - len(counted),
        "sent again after an answer": sum(len(one.answers) - 1 for one in record.scores),
        "tries without an answer": record.unanswered,
        "moves": len(model.moves()),
        "grants": len(keys),
        "written and not committed at the kill": record.kill["written"],
    }


def _the_kill_was_inside_a_close(kill):
    needed = {"cohort.finished.v1", "rewards.granted.v1", "season.closed.v1"}
    same(needed - kill["written"].keys(), set(), "what the killed server had not yet written")
    same((kill["exit"], kill["log ended"]), (-SIGKILL, kill["after"]), "the signal, and the end of the log")


def _place(one):
    return tuple(map(int, one.answers[0]["submission"][1:].split("-")))


def _in_order(record):
    """The scores that counted. Their ids give the order of those that were under way together."""
    counted = []
    for one in record.scores:
        first, key = one.answers[0], one.row["key"]
        earliest, latest = record.season_at(one.sent), record.season_at(one.answered)
        own = "at" in one.row and record.season_at(datetime.fromisoformat(one.row["at"]))
        told = {(answer.get("code"), answer.get("submission")) for answer in one.answers}
        expect(len(told) == 1, f"{key} had the answers {told}")
        expect(not any(again.get("counted") for again in one.answers[1:]), f"{key} was counted twice")
        if first.get("code"):
            late = own is not False and own < latest
            expect(late and first["code"] == "score-too-late", f"{key} was refused: {first}")
        else:
            right = earliest <= first["season"] <= latest and (own is False or own == first["season"])
            expect(right, f"{key} was counted in the wrong season: {one}")
            counted.append(one)
    counted.sort(key=_place)
    last_sent = record.starts
    for one in counted:
        expect(one.answered >= last_sent, f"{one.row['key']} counts after a score that was sent later")
        last_sent = max(last_sent, one.sent)
    return counted


def _replayed(record, counted):
    model = Model(record.book)
    for one in counted:
        answer, club = one.answers[0], one.row["club"]
        while model.season < answer["season"]:
            model.close()
        cohort, score = model.count(club, one.row["score"])
        wanted = {"submission": score.id, "club": club, "island": cohort.island, "group": cohort.name}
        # Otherwise the first answer was lost, and this one tells of a later table.
        if answer["counted"]:
            table = cohort.table()
            wanted |= {
                "total": table[club],
                "rank": list(table).index(club) + 1,
                "to": cohort.ways().get(club),
            }
        same({name: answer[name] for name in wanted}, wanted, f"the answer to {one.row['key']}")
    model.close()
    scored = {cohort.season for cohort in model.cohorts}
    expect(len(scored) >= 3, f"only the seasons {scored} had scores")
    return model


def _lists_agree(record, counted, model):
    lists = record.lists
    same(
        {row["submission"]: (row["key"], row["club"], row["score"]) for row in lists["scores"]},
        {
            one.answers[0]["submission"]: (one.row["key"], one.row["club"], one.row["score"])
            for one in counted
        },
        "the scores",
    )
    same(
        {
            (r["season"], r["island"], r["group"], r["rank"]): (r["club"], r["score"])
            for r in lists["standings"]
        },
        {
            (cohort.season, cohort.island, cohort.name, rank): row
            for cohort in model.cohorts
            for rank, row in enumerate(cohort.table().items(), 1)
        },
        "the tables",
    )
    same({(r["season"], r["club"]): (r["from"], r["to"]) for r in lists["moves"]}, model.moves(), "the moves")
    same({row["club"]: row["island"] for row in lists["clubs"]}, model.islands, "the islands")
