"""One request for a page: who asks, in which language, and the page that answers."""

from datetime import datetime, timedelta
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import quote, unquote, urlencode
from zlib import crc32

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from season import About, ClubRow, League, NotFound, Refusal, Standing, built_in_rulebooks
from season.api.doors import access, sessions, words
from season.api.doors.access import Caller
from season.text.plain import is_stand_in, number, percent
from season.text.translator import LANGUAGES, Translator, message, preferred
from season.web.pages import assets, links, live
from season.web.pages.messages import Messages
from season.web.pages.namesakes import Namesakes
from season.web.pages.titles import Titles
from season.web.problems import ProblemDetails

SESSION, LANGUAGE, FOLLOWED = sessions.COOKIE, "season_language", "season_club"
A_YEAR = timedelta(days=365)
EMBED = "/embed"
_POLICY = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'"
_HEADERS = {
    "Content-Security-Policy": f"{_POLICY}; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Vary": "Cookie, Accept-Language",
}


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        url=links.url,
        club_url=links.club_url,
        player_url=links.player_url,
        message=message,
        asset=assets.address,
    )
    templates.tests["erased"] = is_stand_in
    templates.filters.update(
        number=number,
        percent=percent,
        hue=lambda club: crc32(club.encode()) % 10,
        initial=lambda name: next(filter(str.isalnum, name), "·").upper()[0],
    )
    return templates


class HtmlTranslator(Translator):
    """It answers in HTML, and escapes each value that is not markup."""

    def literal(self, text: str) -> Markup:
        return escape(text)

    def when(self, moment: datetime | None, form: str = "moment") -> Markup:
        if moment is None:
            return Markup(self.say("common.no_time"))
        return Markup('<time datetime="{}">{}</time>').format(moment.isoformat(), self.date(moment, form))


class Viewer:
    def __init__(
        self, request: Request, *, nouns: words.Words | None = None, league: League | None = None
    ) -> None:
        """`league` stands in for the served one, as in a preview, and `nouns` for its words."""
        self.request = request
        self.league: League = league or request.app.state.league
        chosen = (request.query_params.get("lang"), request.cookies.get(LANGUAGE))
        language = next((code for code in chosen if code in LANGUAGES), None)
        self._own_words = nouns is None
        self.nouns = words.on_pages(self.league.rulebook()) if nouns is None else nouns
        self.words = HtmlTranslator(
            language or preferred(request.headers.get("accept-language", "")), self.nouns
        )
        self.embedded: bool = request.scope["path"].startswith(f"{EMBED}/")
        """Any site may frame it, so it knows nobody and sends no form."""
        self.path = quote(request.scope["path"].removeprefix(EMBED if self.embedded else ""))
        """Of the page that is shown, which the front page may take from another."""
        self._cookies = {} if self.embedded else request.cookies
        self.token = self._cookies.get(SESSION, "")
        self.is_reading = False
        """On a players' page, all of which is live."""

    @property
    def stamp(self) -> str:
        """For the page's first question. The answers to later ones bring theirs in a header."""
        glance = self.request.scope["state"].get("glance")
        return live.stamp(glance) if glance and live.SEEN not in self.request.headers else ""

    @property
    def of_people(self) -> bool:
        """Whether the rulebook's words say that each club is a person."""
        return words.are_people(self.nouns)

    @cached_property
    def titles(self) -> Titles:
        return Titles(self.league, self.words)

    @cached_property
    def messages(self) -> Messages:
        return Messages(Translator(self.words.language, self.nouns), self.league, self.titles)

    @cached_property
    def about(self) -> About:
        return self.league.about()

    @cached_property
    def private(self) -> bool:
        return access.is_private(self.league)

    @cached_property
    def caller(self) -> Caller | None:
        return sessions.find(self.league, self.token) if self.token else None

    @cached_property
    def followed(self) -> ClubRow | None:
        """The club that this browser calls its own."""
        club = unquote(self._cookies.get(FOLLOWED, ""))
        return self.league.club(club) if club and self.league.names([club]) else None

    @cached_property
    def _may_read(self) -> bool:
        return self._own_words and not (self.caller is None and self.private)

    @cached_property
    def brand(self) -> str:
        """The league's name, if it has been given one. Whoever may not read it learns nothing."""
        named = self._may_read and self.about.rules not in built_in_rulebooks()
        return self.about.rules if named else self.words.say("site.name")

    def menu(self) -> dict[str, str]:
        """The sections that this competition has, by their paths. Whoever may not read it learns nothing."""
        say = self.words.say
        if not self._may_read:
            return {"": say("site.home")}
        islands = self.titles.book().islands
        runs = any(stage.map for one in islands for stage in one.stages) or self.league.runs.find(limit=1)
        sections = ["clubs", "calendar", *["runs"] * bool(runs)]
        front = say("site.islands") if islands[1:] else self.words.name(islands[0])
        front = say("site.home") if front == self.brand else front
        return {"": front} | {path: say(f"site.{path}") for path in sections}

    def standing(self, club: str, season: int | None = None, as_of: str = "") -> Standing | None:
        try:
            rows = self.league.standings(season=season, as_of=as_of or None, around=club, limit=1)
        except NotFound:
            return None
        return rows[0] if rows else None

    def problems(self, refusal: Refusal) -> list[str]:
        """Why it was refused: a sentence for each fault."""
        return self.messages.sentences([refusal.phrase])

    def here(self, **changes: object) -> str:
        """This page's address with other parameters; None takes one out."""
        query = {**self.request.query_params, "lang": None, **changes}
        kept = urlencode({name: value for name, value in query.items() if value not in (None, "")})
        return links.local(self.path + (f"?{kept}" if kept else ""))

    def absolute(self, address: str) -> str:
        return str(self.request.base_url).rstrip("/") + address

    def page(self, template: str, status: int = 200, /, **values: object) -> Response:
        shared = {"viewer": self, "words": self.words, "titles": self.titles, "say": self.words.say}
        shared["follows"] = self.request.method == "GET" and status == 200
        csrf = sessions.form_token(self.token) if self.token else ""
        drawn, namesakes = _templates().get_template(f"{template}.html"), Namesakes()
        values = shared | {"csrf": csrf, "namesakes": namesakes} | values
        text = drawn.render(values)
        if namesakes.found:
            # The first of each was drawn before the second was known.
            text = drawn.render(values)
        return self._finished(HTMLResponse(text, status))

    def redirect(self, address: str) -> Response:
        return self._finished(RedirectResponse(address, 303))

    def remember(self, response: Response, name: str, value: str, lasting: timedelta) -> None:
        """An empty value forgets the cookie."""
        age, secure = int(lasting.total_seconds()) if value else 0, self.request.url.scheme == "https"
        response.set_cookie(name, quote(value, safe=""), age, secure=secure, httponly=True, samesite="lax")

    def _finished(self, response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers["Cache-Control"] = "no-store" if self.token else "private, no-cache"
        response.headers["Content-Language"] = self.words.tag
        if self.embedded:
            response.headers["Content-Security-Policy"] = f"{_POLICY}; form-action 'none'"
            if response.status_code >= 400:
                # Nobody reloads a frame.
                response.headers["Refresh"] = "30"
        elif self.request.query_params.get("lang") in LANGUAGES and live.SEEN not in self.request.headers:
            self.remember(response, LANGUAGE, self.words.language, A_YEAR)
        return response


def error_page(request: Request, problem: ProblemDetails, error: Exception) -> Response:
    """It reads nothing from the league, which may be private or out of reach."""
    kinds = {403: "forbidden", 404: "missing", 413: "large", 429: "busy"}
    kind = "broken" if problem.status >= 500 else kinds.get(problem.status, "refused")
    viewer, details = Viewer(request, nouns={}), []
    # Any other detail is written for programs, or gives advice that only an organiser can follow.
    if kind == "refused" and isinstance(error, Refusal):
        details = Messages(Translator(viewer.words.language, {})).sentences([error.phrase])
    elif kind == "refused":
        details = [viewer.words.say("error.parameter", name=fault.where) for fault in problem.errors]
    return viewer.page("error", problem.status, kind=kind, code=problem.code, details=details)
