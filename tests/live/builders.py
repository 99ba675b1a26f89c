import season
from season import ScoreInput, Upload

MONDAY, NEXT_MONDAY = "2027-03-01T00:00", "2027-03-08T00:00"


def rules(stage="", calendar='length = "7d"\nbegins = "Monday 00:00"', high="", top=""):
    """Two islands, with cohorts of 4 of which 2 go up or 2 go down. The first gets 10 gems, and who goes up a chest."""
    text = f"""
        name = "small"
        {top}
        [calendar]
        kind = "period"
        {calendar}
        [[islands]]
        id = "low"
        stages = [{{ id = "week", format = "cohorts", size = 4{stage and ", "}{stage} }}]
        moves = [{{ to = "high", top = 2, rewards = [{{ items = {{ chest = 1 }} }}] }}]
        rewards = [{{ ranks = "1", items = {{ gems = 10 }} }}]
        [[islands]]
        id = "high"
        stages = [{{ id = "week", format = "cohorts", size = 4 }}]
        moves = [{{ to = "low", bottom = 2 }}, {high}]
    """
    return Upload("small.toml", text.encode())


def started(location, book=None, at=MONDAY):
    league = season.create(location, rules=book or rules(), manual_clock=at, seed=1)
    league.start()
    return league


def score(league, text):
    """ "a5 b3" is 5 for a, and then 3 for b."""
    return league.submit_scores(ScoreInput(word[0], int(word[1:])) for word in text.split())


def table(league, **asked):
    return " ".join(f"{row.club}{row.score}" for row in league.standings(**asked))


def islands(league):
    return {row.club: row.island for row in league.clubs()}


def on_high(league):
    return "".join(sorted(club for club, island in islands(league).items() if island == "high"))


def held(league):
    """What the ledger adds up to."""
    sums = {}
    for row in league.rewards():
        whose = row.member or row.club, row.item
        sums[whose] = sums.get(whose, 0) + row.amount
    return {f"{who} {item}": amount for (who, item), amount in sums.items() if amount}
