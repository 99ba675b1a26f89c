"""What each browser that holds the link has answered so far. It is kept in memory only."""

import secrets
from collections.abc import AsyncIterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cache
from hmac import compare_digest
from typing import Annotated

from cachetools import LRUCache
from fastapi import Depends, HTTPException, Request
from starlette.datastructures import FormData

from season import ClubInput, FixtureInput, League, Refusal, Rulebook
from season.api.doors.founding import Plan
from season.api.doors.words import on_pages
from season.text.translator import Translator, message
from season.web.pages.guards import FORM_LIMITS, Forbidden, check_token
from season.web.pages.guards import field as typed
from season.web.pages.titles import Titles
from season.web.pages.typed import LARGEST_UPLOAD
from season.web.pages.viewer import Viewer

COOKIE, LASTING = "season_founding", timedelta(days=7)
_MOST_DRAFTS = 32


@dataclass
class Draft:
    seed: int = field(default_factory=lambda: secrets.randbits(63))
    kind: str = ""
    answers: dict[str, dict[str, str]] = field(default_factory=dict)
    """As they were typed, by kind."""
    book: Rulebook | None = None
    terms: Plan | None = None
    """The plan without its entrants."""
    source: dict[str, str] = field(default_factory=dict)
    """The entrants' form, as it was typed."""
    clubs: list[ClubInput] | None = None
    """In the order of their seeds; None until some have been read."""
    fixtures: list[FixtureInput] = field(default_factory=list)
    standing_orders: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def seeded(self) -> bool:
        """Given seeds outrank earned ones for good, so only a tournament is given them unasked."""
        stages = [stage for island in self.book.islands for stage in island.stages] if self.book else []
        moves = self.book and any(island.moves for island in self.book.islands)
        return not (self.fixtures or moves) and any(s.knockout or s.format == "swiss" for s in stages)

    @property
    def may_be_empty(self) -> bool:
        """Entrants can be added before it begins, or come with their scores."""
        return bool(
            self.book and self.terms and (self.book.calendar.live or self.terms.held or self.terms.begins)
        )

    def plan(self) -> Plan:
        assert self.terms
        clubs = (
            replace(
                row,
                seed=place if self.seeded else row.seed,
                auto_signup=True if self.standing_orders and row.auto_signup is None else row.auto_signup,
            )
            for place, row in enumerate(self.clubs or (), 1)
        )
        return replace(self.terms, clubs=tuple(clubs), fixtures=tuple(self.fixtures))


class Drafts:
    def __init__(self, location: str) -> None:
        self.location, self.link, self.spent = location, secrets.token_urlsafe(24), False
        self.by_browser = LRUCache[str, Draft](_MOST_DRAFTS)

    def begin(self, link: str, browser: str) -> str:
        """The browser's secret. One that opens the link again finds what it had typed."""
        if not compare_digest(link.encode(errors="replace"), self.link.encode()):
            raise HTTPException(403)
        if browser not in self.by_browser:
            self.by_browser[browser := secrets.token_urlsafe(32)] = Draft()
        return browser


class _Untitled(Titles):
    """Until there is a league, ids stand as they are."""

    def __init__(self, words: Translator) -> None:
        self._words, self.rounds = words, cache(lambda season: {})

    def rules(self, island: str, season: int | None = None) -> None:
        return None


class Founder(Viewer):
    """A viewer without a league, or with the rehearsal of one."""

    def __init__(self, request: Request, draft: Draft | None = None, league: League | None = None) -> None:
        super().__init__(request, league=league, nouns=on_pages(draft.book) if draft and draft.book else {})
        self.drafts: Drafts = request.app.state.drafts
        self.token = request.cookies.get(COOKIE, "")
        self.known, self.draft = self.token in self.drafts.by_browser, draft or Draft()
        self.caller = None
        if league is None:
            self.titles = _Untitled(self.words)

    def problems(self, refusal: Refusal) -> list[str]:
        """The league's own advice for some names controls of the desk, which is not there yet."""
        own = f"found.refused.{refusal.code}"
        return [self.words.say(own)] if message(own) else super().problems(refusal)


async def _founder(request: Request) -> Founder:
    draft = request.app.state.drafts.by_browser.get(request.cookies.get(COOKIE, ""))
    if draft is None:
        raise HTTPException(403)
    return Founder(request, draft)


Holder = Annotated[Founder, Depends(_founder)]


async def _form(founder: Holder) -> AsyncIterator[FormData]:
    if int(founder.request.headers.get("content-length", 0)) > 8 * LARGEST_UPLOAD:
        raise HTTPException(413)
    async with founder.request.form(**FORM_LIMITS) as form:
        try:
            check_token(typed(form, "csrf"), founder.token)
        except Forbidden:
            raise HTTPException(403) from None
        yield form


Sent = Annotated[FormData, Depends(_form)]
