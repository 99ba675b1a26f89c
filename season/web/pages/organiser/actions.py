"""What an organiser can do. An action names a method and its fields, and gets its form, preview and confirmation."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from inspect import Parameter, signature
from typing import Any

from fastapi import APIRouter, Response
from starlette.datastructures import FormData

from season import AlreadyPublished, League, Outcome, OutOfDate, Refusal
from season.api.doors import foresight
from season.web.pages import links
from season.web.pages.guards import Organiser, Sent, acting, field, page_router
from season.web.pages.organiser import fields, previews
from season.web.pages.organiser.fields import Field
from season.web.pages.typed import carried
from season.web.pages.viewer import Viewer

_STEPS = ("once", "confirm", "published", "version", "edit")


@dataclass(frozen=True)
class Action:
    key: str
    """Its title's message, such as `act.void`, beside which stand `KEY.how` and `KEY.done`."""
    method: Callable[..., Any]
    """It takes the league and the fields. One that takes `dry_run` is previewed first, and is handed `version`,
    `published` and a file's `options` if it takes them."""
    fields: tuple[Field, ...] = ()
    applies: Callable[[Viewer], object] = lambda viewer: True
    """Whether menus offer it in this league."""
    back: str = "/organiser"
    """Where it leads when it is done, unless its address has a `next`."""
    form: Callable[[Viewer, FormData, list[str]], Response] | None = None
    """A page of its own, to show again what was sent, and why that was refused."""
    done: Callable[[Viewer, Any], Response] | None = None
    """A page of its own for the method's answer."""
    foreseen: bool = False
    """Its preview is the method itself, done and rolled back, and shows the dates and draws that would come of it."""
    compared: Callable[[League, League], dict[str, object]] = lambda before, after: {}
    """More for that preview to show."""

    @property
    def name(self) -> str:
        return self.key.rpartition(".")[2]

    def url(self, **given: object) -> str:
        """Its form, with these fields filled in. Any page's own form may post to it."""
        return links.url("organiser", "do", self.name, **given)

    @property
    def previewed(self) -> bool:
        return self.foreseen or "dry_run" in signature(self.method).parameters

    def call(self, league: League, values: Mapping[str, object], **terms: object) -> Any:
        bound = signature(self.method).bind_partial(league)
        known = bound.signature.parameters
        for name, value in ({name: terms[name] for name in terms if name in known} | dict(values)).items():
            many = known[name].kind is Parameter.VAR_POSITIONAL and not isinstance(value, tuple)
            if value is not None:
                bound.arguments[name] = (value,) if many else value
        bound.apply_defaults()
        return self.method(*bound.args, **bound.kwargs)


def router_for(actions: Iterable[Action]) -> APIRouter:
    router = page_router()
    for action in actions:
        _add(router, action)
    return router


def _add(router: APIRouter, action: Action) -> None:
    @router.get(action.url())
    def ask(viewer: Organiser) -> Response:
        return _form(viewer, action, FormData(viewer.request.query_params), [])

    @router.post(action.url())
    def do(viewer: Organiser, sent: Sent) -> Response:
        try:
            return _form(viewer, action, sent, []) if "edit" in sent else _do(viewer, action, sent)
        except Refusal as refusal:
            return _form(viewer, action, sent, viewer.problems(refusal))


def _form(viewer: Viewer, action: Action, sent: FormData, problems: list[str]) -> Response:
    if action.form:
        return action.form(viewer, sent, problems)
    given = carried(sent, *_STEPS)
    return viewer.page(
        "organiser/action",
        422 if problems else 200,
        action=action,
        given=given,
        back=_back(action, sent),
        once=secrets.token_hex(16),
        problems=problems,
    )


def _back(action: Action, sent: FormData) -> str:
    return links.local(field(sent, "next") or action.back)


def _do(viewer: Viewer, action: Action, sent: FormData) -> Response:
    values, options = fields.values(viewer, action.fields, sent), fields.options(sent)

    def deed(league: League) -> Any:
        return action.call(league, values, options=options)

    def preview(*problems: str) -> Response:
        def tried(choice: str | None) -> Any:
            return action.call(viewer.league, values, dry_run=True, published=choice, options=options)

        def look(after: League, found: Outcome) -> Response:
            then, more = Viewer(viewer.request, league=after), action.compared(viewer.league, after)
            then.about = viewer.about
            return previews.show(then, lambda _: found, "", list(problems), **page, **more)

        page = {"action": action, "given": carried(sent, *_STEPS), "back": _back(action, sent)}
        if action.foreseen:
            return foresight.foresee(viewer.league, deed, look)
        return previews.show(viewer, tried, field(sent, "published"), list(problems), **page)

    if action.previewed and not field(sent, "confirm"):
        return preview()
    terms, league = (
        {name: field(sent, name) or None for name in ("published", "version")},
        acting(viewer, _retry_key(sent)),
    )
    try:
        if action.foreseen:
            answer = foresight.carry_out(league, deed, terms["version"])
        else:
            answer = action.call(league, values, options=options, **terms)
    except AlreadyPublished:
        return preview(viewer.words.say("preview.undecided"))
    except OutOfDate:
        return preview(viewer.words.say("preview.out_of_date"))
    return action.done(viewer, answer) if action.done else _done(viewer, action, answer, _back(action, sent))


def _retry_key(sent: FormData) -> str | None:
    """A page's own, so that a second click does nothing twice. Other values from the same page are another request."""
    once = field(sent, "confirm") or field(sent, "once")
    typed = ascii((once, sorted(carried(sent).items())))
    return f"page:{sha256(typed.encode()).hexdigest()[:32]}" if once else None


def _done(viewer: Viewer, action: Action, answer: object, back: str) -> Response:
    key = "act.nothing" if isinstance(answer, Outcome) and not answer.changed else action.key
    if isinstance(answer, Outcome) and answer.notes and not action.previewed:
        said = viewer.words.say(f"{key}.done")
        return report(viewer, replace(action, back=back), said, viewer.messages.sentences(answer.notes))
    return viewer.redirect(links.with_query(back, done=key) if back.startswith("/organiser") else back)


def report(viewer: Viewer, action: Action, said: str, notes: list[str], status: int = 200) -> Response:
    """For an answer that has more to say than that it is done."""
    return viewer.page("organiser/done", status, action=action, said=said, notes=notes, failed=status != 200)
