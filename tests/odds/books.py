"""Small rulebooks that between them use every key that decides a cut or a move."""

from hypothesis import strategies as st

import season
from tests.league.builders import rules

_HEAD = """
name = "trial"
[calendar]
kind = "weekly"
[calendar.times]
signup_opens = "Monday 00:00"
locks = "Friday 22:00"
draw = "00:00"
starts = "20:00"
ends = "21:00"
[scoring]
places = [5, 3, 2.5, 0, -1]
"""
_PLAIN = '[[islands]]\nid = "{}"\n{}\n[[islands.stages]]\nid = "day"\nweeks = [1]\nenter = "all"\n'


def ladder(middle, low="", high=""):
    """Three islands, of which `middle` gives the keys and stages of the one between."""
    text = (
        f'{_HEAD}{_PLAIN.format("low", low)}[[islands]]\nid = "mid"\n{middle}\n{_PLAIN.format("high", high)}'
    )
    return season.Upload("trial.toml", text.encode())


def small_grand_line():
    """Battlefields of 4 and narrow cuts, so that 20 clubs meet every limit."""
    return rules(
        size=("size = 20\n", ""),
        sizes=('\ndraw = "snake"', '\nsize = 4\ndraw = "snake"'),
        random=('\ndraw = "random"', '\nsize = 4\ndraw = "random"'),
        region=('\ndraw = "region"', '\nsize = 4\ndraw = "region"'),
        grey_cut=("top = 320", "top = 9"),
        grey_up=("top = 160", "top = 5"),
        bronze_cut=("top = 200", "top = 10"),
        bronze_up=("top = 120", "top = 6"),
        final=("limit = 10", "limit = 2"),
    )


def _one(*texts):
    return st.sampled_from(texts)


def _tables(*rules):
    ends = _one([], ["seed"], ["shared"])
    rest = st.lists(st.sampled_from(rules), unique=True, max_size=3)
    first = _one(["points"], ["points"], [])
    return st.builds(lambda *parts: f"table = {[r for p in parts for r in p] or ['seed']}", first, rest, ends)


_SIZE, _DRAW = _one(2, 3, 5), _one("random", "region", "snake")
_TOP = _one("1", "3", '"1/2"', '"30%"')
_FLAGS = _one("", "lifts = true", "in_table = false", "weight = 0.5")


@st.composite
def battlefields(draw, draws=_DRAW):
    route = draw(_one("top = 1", 'top = "1/2", limit = 3', 'top = 2, at_most = "1/3"', "limit = 2"))
    return ladder(f"""
{draw(_tables("wins", "score", "countback", "progress", "difference"))}
moves = [
    {{ to = "high", top = {draw(_TOP)}{draw(_one("", ', placed_in = "last"', ', by = "last"'))} }},
    {{ to = "mid", {draw(_one("top = 1", 'at_most = "1/4"', 'placed_in = "upper"'))} }},
    {{ to = "low"{draw(_one("", ", bottom = 2", ', bottom = "1/3"'))} }},
]
[[islands.stages]]
id = "open"
weeks = [1, 2]
enter = "{draw(_one("signup", "all"))}"
size = {draw(_SIZE)}
draw = "{draw(draws)}"
routes = [{{ weeks = [1], to = "upper", {route} }}]
[[islands.stages]]
id = "upper"
weeks = [2]
enter = "routes"
size = {draw(_SIZE)}
draw = "{draw(draws)}"
{draw(_FLAGS)}
[[islands.stages]]
id = "last"
weeks = [3]
enter = "table"
cut = {{ top = {draw(_one("4", '"2/3"'))}{draw(_one("", ", skip = 1", ', of = "upper"', ', of = "open"'))} }}
size = {draw(_SIZE)}
draw = "{draw(draws)}"
eliminates = true
{draw(_FLAGS)}
""")


@st.composite
def round_robins(draw):
    return ladder(f"""
{draw(_tables("wins", "score", "countback", "head-to-head", "difference"))}
moves = [{{ to = "high", top = {draw(_TOP)} }}, {{ to = "low", bottom = 2 }}]
[[islands.stages]]
id = "match"
enter = "all"
format = "round-robin"
legs = {draw(_one(1, 2))}
draw_at_once = {draw(_one("true", "false"))}
{draw(_one("", "lifts = true"))}
""")


@st.composite
def play_offs(draw):
    """Past the fast path."""
    return ladder(f"""
{draw(_tables("buchholz", "score", "head-to-head", "progress"))}
moves = [{{ to = "high", top = 1 }}, {{ to = "high", top = 1, by = "cup" }}, {{ to = "low", bottom = 1 }}]
[[islands.stages]]
id = "match"
enter = "{draw(_one("signup", "all"))}"
format = "{draw(_one("swiss", "round-robin"))}"
[[islands.stages]]
id = "cup"
enter = "table"
cut = {{ top = {draw(_one("3", '"2/3"'))}, skip = 1 }}
format = "{draw(_one("single-elimination", "double-elimination"))}"
{draw(_FLAGS)}
""")


def _trial(books, islands, most):
    return st.tuples(books, st.sampled_from(islands), st.integers(1, most).map(lambda n: most + 1 - n))


FAMILIES = {
    "grand-line": _trial(st.just(small_grand_line()), ["grey", "golden", "bronze"], 22),
    "battlefields": _trial(battlefields(), ["mid"], 13),
    "by-strength": _trial(battlefields(_one("rating", "power")), ["mid"], 13),
    "round-robins": _trial(round_robins(), ["mid"], 5),
    "play-offs": _trial(play_offs(), ["mid"], 6),
}
"""A rulebook, one of its islands, and a number of clubs."""
