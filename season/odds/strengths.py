"""How good each club is, how sure that is, and how often it turns up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.league.fixture import Line
from season.odds.luck import USUAL_SCORELINES, Model
from season.odds.position import Floats, Ints, Position

# What is believed before any result, in days' standard deviations: a mean and a spread for what one standard
# deviation of power is worth, one of last season's rank, and having come from each other island.
_POWER, _LAST_RANK, _ORIGIN = (0.6, 0.5), (0.4, 0.3), (0.0, 0.7)
_UNEXPLAINED = 0.6
# How many observations each belief is worth.
_BELIEF = 6
_PASSES = 40
_MOST_DIGITS = 15


@dataclass
class Background:
    """What is known of the clubs besides this season's results."""

    power: Mapping[str, float] = field(default_factory=dict)
    came_from: Mapping[str, str] = field(default_factory=dict)
    """The island that each played on last season."""
    standing_orders: frozenset[str] = frozenset()
    short_handed: frozenset[str] = frozenset()
    """Their rosters are too small to enter with."""
    answers: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)
    """By round, the sign-ups and withdrawals so far."""


class _Evidence(NamedTuple):
    """A line for each place taken."""

    club: Ints
    battlefield: Ints
    lead: Floats
    """How far above its battlefield's mean the club did, in that battlefield's standard deviations."""


def estimate(position: Position, background: Background) -> Model:
    fields: list[tuple[Line, ...]] = []
    matches: list[tuple[Line, ...]] = []
    drawn, missed = np.zeros((2, len(position.clubs)))
    for slot in position.slots:
        record = position.records.get(slot.round)
        for number, lines in record.results.items() if record else ():
            placed = tuple(line for line in lines if line.place)
            for line in lines if len(lines) > 1 else ():
                drawn[position.index[line.club]] += 1
                missed[position.index[line.club]] += not line.place
            if len(placed) > 1 and record and record.fields:
                at_home = placed[0].club == record.fields[number].clubs[0]
                if slot.stage.head_to_head:
                    matches.append(placed if at_home else placed[::-1])
                else:
                    fields.append(placed)
    strength, doubt = _fit(_evidence(position, fields, matches), *_signs(position, background))
    absence = (missed + 2 * _BELIEF * missed.sum() / max(1, drawn.sum())) / (drawn + 2 * _BELIEF)
    answers = {
        name: {
            position.index[club]: yes and club not in background.short_handed for club, yes in said.items()
        }
        for name, said in background.answers.items()
    }
    model = Model(strength, doubt, _turnout(position, background), absence, answers)
    _learn_scores(model, position, fields, matches)
    return model


@lru_cache(maxsize=64)
def _normal_scores(count: int) -> Floats:
    """What the best, the second best and so on of `count` standard normals come to (Blom's approximation)."""
    return -np.array([NormalDist().inv_cdf((at + 0.625) / (count + 0.25)) for at in range(count)])


def _margin(match: Sequence[Line]) -> tuple[int, Decimal]:
    home, away = match
    return (away.place or 0) - (home.place or 0), (home.score or Decimal()) - (away.score or Decimal())


def _evidence(
    position: Position, fields: list[tuple[Line, ...]], matches: list[tuple[Line, ...]]
) -> _Evidence:
    leads = [_normal_scores(len(lines))[[(line.place or 0) - 1 for line in lines]] for lines in fields]
    # A margin counts by how rare it is among this season's, whatever the sport's scores look like.
    margins = [_margin(match) for match in matches]
    kinds = {margin: kind for kind, margin in enumerate(sorted(set(margins)))}
    kind = np.array([kinds[margin] for margin in margins], np.int64)
    usual = np.bincount(np.sort(kind), -_normal_scores(len(kind))) / np.bincount(kind)
    leads += [np.array([gap, -gap]) / 2**0.5 for gap in usual[kind]]
    every = [*fields, *matches]
    return _Evidence(
        np.array([position.index[line.club] for lines in every for line in lines], np.int64),
        np.repeat(np.arange(len(every)), [len(lines) for lines in every]),
        np.concatenate([np.zeros(0), *leads]),
    )


def _signs(position: Position, background: Background) -> tuple[Floats, Floats]:
    """What hints at strength, a column each, and the belief about what each is worth."""
    power = np.array([background.power.get(club, 0) for club in position.clubs], float)
    known = power > 0
    logs = np.log(power[known])
    power[:] = 0
    if known.any() and logs.std() > 1e-9:
        power[known] = np.clip((logs - logs.mean()) / logs.std(), -4, 4)
    origins = np.array([background.came_from.get(club, "") for club in position.clubs])
    last_rank, cohorts = np.zeros(len(power)), [origins == origin for origin in np.unique(origins)]
    for cohort in cohorts:
        # Ranks compare only within an island. Clubs are in the order of seed, which is that of rank.
        last_rank[cohort] = _normal_scores(int(cohort.sum())) if origins[cohort][0] else 0
    beliefs = np.array([_POWER, _LAST_RANK, *[_ORIGIN] * len(cohorts)])
    return np.column_stack([power, last_rank, *cohorts]), beliefs


def _fit(evidence: _Evidence, signs: Floats, beliefs: Floats) -> tuple[Floats, Floats]:
    """Empirical Bayes for a normal model: strength is what the signs say plus a part of the club's own.

    Each pass reads a form off every place, given the strengths of the others who were there.
    """
    club, battlefield, lead = evidence
    own_variance = _UNEXPLAINED
    worth: NDArray[Any] = beliefs[:, 0]
    strength, variance = signs @ worth, np.full(len(signs), own_variance)
    size = np.bincount(battlefield)[battlefield]
    # A club is itself a part of the mean that it is measured against.
    weight = 1 - 1 / size
    seen = np.bincount(club, weight, len(signs))

    def mean_of_field(values: Floats) -> Floats:
        return np.bincount(battlefield, values)[battlefield] / size

    for _ in range(_PASSES if len(club) else 0):
        expected = strength[club] - mean_of_field(strength[club])
        here = mean_of_field(expected**2 / weight + variance[club])
        spread = ((size - 2) * here + _BELIEF * (strength.var() + variance.mean())) / (size - 2 + _BELIEF)
        form = strength[club] + (np.sqrt(1 + spread) * lead - expected) / weight
        mean = np.bincount(club, weight * form, len(signs)) / np.maximum(seen, 1e-9)
        repeats = len(club) - np.count_nonzero(seen)
        noise = (np.sum(weight * (form - mean[club]) ** 2) + _BELIEF) / (repeats + _BELIEF)
        mean /= np.sqrt(noise)
        trust, firmness = seen / (1 + own_variance * seen), beliefs[:, 1] ** -2
        worth = np.linalg.solve(
            signs.T * trust @ signs + np.diag(firmness), signs.T @ (trust * mean) + firmness * beliefs[:, 0]
        )
        own, variance = own_variance * trust * (mean - signs @ worth), 1 / (1 / own_variance + seen)
        if repeats:
            found = np.sum((own**2 + variance)[seen > 0])
            own_variance = (found + _BELIEF * _UNEXPLAINED) / (np.count_nonzero(seen) + _BELIEF)
        # Half a step, or the two sides of a match would overshoot each other for ever.
        strength = (strength + signs @ worth + own) / 2
    return strength - strength.mean(), np.sqrt(variance)


def _turnout(position: Position, background: Background) -> Floats:
    """A standing order is kept. Other clubs sign up as often as they have, and as their like have."""
    asked, came = np.zeros((2, len(position.clubs)))
    for slot in position.slots:
        if slot.takes_signups and slot.round in position.records:
            sent = (position.records[name].sent() for name in position.barring(slot))
            asked += ~position.mask(position.gone.union(*sent))
            came += position.mask(position.records[slot.round].entrants)
    ordered = position.mask(background.standing_orders)
    usual = (came[~ordered].sum() + 0.9) / (asked[~ordered].sum() + 1)
    chance = np.where(ordered, 1.0, np.minimum(1, (came + usual) / (asked + 1)))
    return np.where(position.mask(background.short_handed), 0.0, chance)


def _learn_scores(
    model: Model, position: Position, fields: list[tuple[Line, ...]], matches: list[tuple[Line, ...]]
) -> None:
    """Scores to come look like those so far, since their totals break ties."""
    every = {line.score for r in position.records.values() for line in r.lines() if line.score}
    if not every:
        return
    digits = max(score.adjusted() for score in every) + 1
    model.decimals = max(0, min(max(map(decimals_of, every)), _MOST_DIGITS - digits))
    unit = 10**model.decimals
    scores = np.array([float(line.score or 0) * unit for lines in fields for line in lines])
    if len(scores) and scores.std():
        model.usual_score, model.score_spread = float(scores.mean()) + 0.5, float(scores.std())
    ended = ((int((h.score or 0) * unit), int((a.score or 0) * unit), h.extra_time) for h, a in matches)
    # A match that went to extra time was level, and a future plays that out again.
    seen = [(min(h, a), min(h, a)) if extra_time else (h, a) for h, a, extra_time in ended]
    # The usual scorelines keep every outcome possible while there are few.
    usual = [(home * unit, away * unit) for home, away in USUAL_SCORELINES]
    model.scorelines = np.array(sorted(seen + usual, key=lambda line: (line[0] - line[1], line[0])))


def decimals_of(value: Decimal) -> int:
    return max(0, -int(value.normalize().as_tuple().exponent))
