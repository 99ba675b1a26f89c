"""How good each club is, how sure that is, and how often it turns up."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.league import ratings
from domain.league.fixture_events import Line
from domain.league.ratings import Places, Rating
from season.odds.luck import USUAL_SCORELINES, Model
from season.odds.position import Floats, Ints, Mask, Position

# What is believed before any result, in days' standard deviations: a mean and a spread for what one standard
# deviation of power is worth, one of last season's rank, and having come from each other island.
_POWER, _LAST_RANK, _ORIGIN = (0.6, 0.5), (0.4, 0.3), (0.0, 0.7)
# And for one standard deviation of an earlier rating, and a step up the ladder where islands are compared.
_RATING, _LEVEL = (0.8, 0.3), (0.2, 0.3)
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
    rated: Mapping[str, Rating] = field(default_factory=dict)
    """As the season opened, if the league keeps ratings."""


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
    for draft in position.drafts:
        record = position.records.get(draft.round)
        for number, lines in record.results.items() if record else ():
            if any(line.club not in position.index for line in lines):
                # Nothing is known here of a guest's strength.
                continue
            placed = tuple(line for line in lines if line.place)
            for line in lines if len(lines) > 1 else ():
                drawn[position.index[line.club]] += 1
                missed[position.index[line.club]] += not line.place
            if len(placed) > 1 and record and record.fields:
                at_home = placed[0].club == record.fields[number].clubs[0]
                if draft.stage.head_to_head:
                    matches.append(placed if at_home else placed[::-1])
                else:
                    fields.append(placed)
    strength, doubt = _fit(_evidence(position, fields, matches), *_signs(position, background))
    answers = {
        name: {
            position.index[club]: yes and club not in background.short_handed for club, yes in said.items()
        }
        for name, said in background.answers.items()
    }
    model = Model(strength, doubt, _turnout(position, background), absence_of(drawn, missed), answers)
    _learn_scores(model, position, fields, matches)
    return model


def across_islands(
    levels: Mapping[str, int],
    contests: Sequence[Places],
    power: Mapping[str, Decimal],
    by_power: bool,
    rated: Sequence[Mapping[str, Rating]],
) -> tuple[Floats, Floats]:
    """The strength and doubt of each club of `levels`, which has the island that it was on before the contests.

    The clubs that moved, and what power is worth within an island, say how far apart the islands are. `by_power`
    says that draws went by it, and `rated` has the clubs of each island whose draws went by rating.
    """
    index, leads = {club: at for at, club in enumerate(levels)}, [np.zeros(0)]
    for places in contests:
        taken = np.array(list(places.values()))
        # Clubs that are level share the places that they fill.
        shared = np.bincount(np.sort(taken), _normal_scores(len(taken)))[taken]
        leads.append(shared / np.bincount(taken)[taken])
    evidence = _Evidence(
        np.array([index[club] for places in contests for club in places], np.int64),
        np.repeat(np.arange(len(contests)), [len(places) for places in contests]),
        np.concatenate(leads),
    )
    level, powers = np.array(list(levels.values())), [float(power.get(club, 0)) for club in levels]
    rating = np.zeros(len(index))
    for own in filter(None, rated):
        rating[[index[club] for club in own]] = _by_rating(own, own)
    signs = np.column_stack([_standardised(powers), level - level.mean(), rating])
    return _fit(evidence, signs, np.array([_held(_POWER, by_power), _LEVEL, _held(_RATING, True)]))


def absence_of(drawn: Floats, missed: Floats) -> Floats:
    """Each club's own rate of taking no place, drawn towards that of all."""
    usual: float = missed.sum() / max(1, drawn.sum())
    return (missed + 2 * _BELIEF * usual) / (drawn + 2 * _BELIEF)


def turnout_of(asked: Floats, came: Floats, ordered: Mask) -> Floats:
    """A standing order is kept. Other clubs sign up as often as they have, and as their like have."""
    usual = (came[~ordered].sum() + 0.9) / (asked[~ordered].sum() + 1)
    return np.where(ordered, 1.0, np.minimum(1, (came + usual) / (asked + 1)))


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


def _standardised(powers: Sequence[float]) -> Floats:
    power = np.array(powers, float)
    known = power > 0
    logs = np.log(power[known])
    power[:] = 0
    if known.any() and logs.std() > 1e-9:
        power[known] = np.clip((logs - logs.mean()) / logs.std(), -4, 4)
    return power


def _signs(position: Position, background: Background) -> tuple[Floats, Floats]:
    """What hints at strength, a column each, and the belief about what each is worth."""
    power = _standardised([background.power.get(club, 0) for club in position.clubs])
    origins = np.array([background.came_from.get(club, "") for club in position.clubs])
    last_rank, cohorts = np.zeros(len(power)), [origins == origin for origin in np.unique(origins)]
    for cohort in cohorts:
        # Ranks compare only within an island. Clubs are in the order of seed, which is that of rank.
        last_rank[cohort] = _normal_scores(int(cohort.sum())) if origins[cohort][0] else 0
    # Where like has met like, a rank says little of strength, and a rating much.
    rating = _by_rating(background.rated, position.clubs)
    draws = {stage.draw for stage in position.rules.stages}
    past, worth = (rating, _held(_RATING, "rating" in draws)) if rating.any() else (last_rank, _LAST_RANK)
    beliefs = [_held(_POWER, "power" in draws), worth, *[_ORIGIN] * len(cohorts)]
    return np.column_stack([power, past, *cohorts]), np.array(beliefs)


def _held(belief: tuple[float, float], drawn_by: bool) -> tuple[float, float]:
    """Clubs that are drawn by a sign meet only their like in it, so results cannot show what it is worth."""
    return (belief[0], 1e-6) if drawn_by else belief


def _by_rating(rated: Mapping[str, Rating], clubs: Iterable[str]) -> Floats:
    found = np.array(list(ratings.levels(rated, clubs).values()))
    scaled: Floats = (found - found.mean()) / (found.std() or 1)
    return scaled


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
    asked, came = np.zeros((2, len(position.clubs)))
    for draft in position.drafts:
        if draft.takes_signups and draft.round in position.records:
            sent = (position.records[name].sent() for name in position.barring(draft))
            if draft.group in (None, *draft.stage.groups[:1]):
                asked += ~position.mask(position.gone.union(*sent))
            came += position.mask(position.records[draft.round].entrants)
    chance = turnout_of(asked, came, position.mask(background.standing_orders))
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
