"""openfootball's JSON, whose rounds, teams and scores are nested, as flat rows of matches."""

from typing import Any

from season.files.grid import Broken

_NO_SCORE = Broken("is not two numbers, as in [2, 1]")
_NOT_PLAYED = ("cancelled", "canceled", "abandoned")
# Older files have these in place of `score`.
_PARTS = {"ft": "", "et": "et", "p": "p"}
_REPLACED = {"score", *(f"score{side}{part}" for side in "12" for part in (*_PARTS.values(), "i"))}


def out_of_rounds(whole: dict[str, Any]) -> dict[str, Any]:
    """Older files keep their matches in `rounds`, each with a name."""
    rounds = whole.get("rounds")
    if not (isinstance(rounds, list) and rounds and all(_is_a_round(one) for one in rounds)):
        return whole
    matches = [
        {"round": one.get("name")} | match if isinstance(match, dict) else match
        for one in rounds
        for match in one["matches"]
    ]
    return {"matches": matches} | {key: value for key, value in whole.items() if key != "rounds"}


def _is_a_round(item: object) -> bool:
    return isinstance(item, dict) and isinstance(item.get("matches"), list)


def flattened(items: list[Any]) -> list[Any]:
    """Any other table is left as it is."""
    matches = (item for item in items if isinstance(item, dict) and "team1" in item and "team2" in item)
    if not any(
        isinstance(m.get("score"), dict | list) or isinstance(m["team1"], dict) or "score1et" in m
        for m in matches
    ):
        return items
    return [_flat(item) if isinstance(item, dict) else item for item in items]


def _flat(match: dict[str, Any]) -> dict[str, Any]:
    row = {key: value for key, value in match.items() if key not in _REPLACED}
    for key in ("team1", "team2"):
        if isinstance(team := row.get(key), dict):
            row[key] = team.get("name")
    status = str(match.get("status")).lower()
    score = {} if status in _NOT_PLAYED else _score(match)
    row["home_score"], row["away_score"] = _sides(score.get("et") or score.get("ft"))
    row["home_penalties"], row["away_penalties"] = _sides(score.get("p"))
    row["extra_time"] = bool(score.get("et"))
    if status in (*_NOT_PLAYED, "postponed") and row["home_score"] is None:
        row["date"] = row["time"] = None
    for key, joined, parts in (("time", " ", ("time", "timezone")), ("round", ", ", ("stage", "round"))):
        if all(type(row.get(part)) is str and row[part] for part in parts):
            row[key] = joined.join(row[part] for part in parts)
    return row


def _score(match: dict[str, Any]) -> dict[str, Any]:
    """By `ft`, `et` (which includes `ft`) and `p`."""
    if (score := match.get("score")) is not None:
        return score if isinstance(score, dict) else {"ft": score}
    pairs = {name: [match.get(f"score1{part}"), match.get(f"score2{part}")] for name, part in _PARTS.items()}
    return {name: pair for name, pair in pairs.items() if pair != [None, None]}


def _sides(pair: object) -> list[Any]:
    if not pair:
        return [None, None]
    return pair if isinstance(pair, list) and len(pair) == 2 else [_NO_SCORE, None]
