"""The fields of the desk's forms, and reading what was typed into them."""

from base64 import b64decode
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal

from starlette.datastructures import FormData, UploadFile

from season import BadInput, Problem, ReadOptions, Upload
from season.api.doors.arguments import BadCell, marks_shown, read_number
from season.text.translator import Translator
from season.web.pages.guards import field
from season.web.pages.typed import LARGEST_UPLOAD
from season.web.pages.viewer import Viewer

Options = Callable[[Viewer], Iterable[tuple[object, str]]]
"""Values, each with its label."""
_MARKS: dict[str, Literal["point", "comma"]] = {"point": "point", "comma": "comma"}
_ORDERS: dict[str, Literal["dmy", "mdy"]] = {"dmy": "dmy", "mdy": "mdy"}
# Some browsers have no control of their own for these.
_WRITTEN = {"date": "%Y-%m-%d", "month": "%Y-%m", "clock": "%H:%M"}


@dataclass(frozen=True)
class Field:
    name: str
    """That of the method's parameter. One that is left blank keeps the method's default."""
    kind: Literal[
        "text",
        "lines",
        "number",
        "whole",
        "time",
        "date",
        "month",
        "clock",
        "check",
        "file",
        "rulebook",
        "none",
    ] = "text"
    """`lines` gives a tuple, and `file` or `rulebook` an `Upload`, chosen or pasted. `none` shows no control."""
    label: str = ""
    """A message's key, by default `field.NAME`. The message `KEY.hint`, if there is one, stands below."""
    required: bool = True
    choices: Options | None = None
    """The only values on offer. An optional field that has none is not shown."""
    suggestions: Options | None = None
    read: Callable[[Viewer, FormData], object] | None = None
    """For a value that is made of several inputs, in an action's own form."""
    limits: tuple[int, int] | None = None
    """Of a whole number."""

    @property
    def key(self) -> str:
        return self.label or f"field.{self.name}"

    def value(self, viewer: Viewer, sent: FormData) -> object:
        if self.read:
            return self.read(viewer, sent)
        if self.kind == "check":
            return self.name in sent
        if self.kind in ("file", "rulebook"):
            return upload(viewer, sent)
        if not (text := field(sent, self.name)):
            if self.required:
                raise missing(viewer, self.key)
            return None
        if self.kind == "lines":
            return tuple(filter(None, map(str.strip, text.splitlines())))
        if self.kind == "whole":
            value, (least, most) = whole(viewer, text), self.limits or (0, 0)
            if self.limits and not least <= (value or 0) <= most:
                raise fault(
                    viewer, "out_of_range", label=_plainly(viewer).say(self.key), least=least, most=most
                )
            return value
        if self.kind in _WRITTEN:
            try:
                datetime.strptime(text, _WRITTEN[self.kind])  # noqa: DTZ007
            except ValueError:
                raise fault(viewer, f"not_a_{self.kind}", text=text[:40]) from None
        return number(viewer, text) if self.kind == "number" else text

    def shown(self, viewer: Viewer, text: str) -> str:
        """What was typed or chosen, as a preview repeats it."""
        if self.kind == "check":
            return viewer.words.say("field.yes")
        if self.kind == "time":
            return text.replace("T", " ")
        offered = self.choices or self.suggestions
        labels = {str(value): label for value, label in (offered(viewer) if offered else ())}
        return labels.get(text) or (viewer.titles.subject(text) if self.choices else text)


REASON, FILE = Field("reason"), Field("rows", "file")


def values(viewer: Viewer, asked: Iterable[Field], sent: FormData) -> dict[str, object]:
    """Every fault is reported at once."""
    found, problems = {}, list[Problem]()
    for one in asked:
        try:
            found[one.name] = one.value(viewer, sent)
        except BadInput as error:
            problems += error.problems
    if problems:
        raise BadInput(*problems)
    return found


def missing(viewer: Viewer, label: str) -> BadInput:
    return fault(viewer, "missing", label=_plainly(viewer).say(label))


def decimal_comma(column: Iterable[str]) -> bool:
    return marks_shown(column) == {"comma"}


def number(viewer: Viewer, text: str, comma: bool = False) -> Decimal | None:
    """3,667 is read as the pages write it, unless its column has proved a decimal `comma`."""
    try:
        return read_number(text, "comma" if comma else "point") if text else None
    except BadCell:
        raise fault(viewer, "not_a_number", text=text[:40]) from None


def whole(viewer: Viewer, text: str) -> int | None:
    if (value := number(viewer, text)) is not None and value != int(value):
        raise fault(viewer, "not_whole", text=text[:40])
    return None if value is None else int(value)


def fault(viewer: Viewer, phrase: str, **values: object) -> BadInput:
    return BadInput(Problem("", _plainly(viewer).say(f"fault.{phrase}", **values)))


def _plainly(viewer: Viewer) -> Translator:
    return Translator(viewer.words.language, viewer.nouns)


def upload(viewer: Viewer, sent: FormData) -> Upload:
    """The chosen file, else the pasted rows, else the file that a page sent back."""
    file = sent.get("file")
    if isinstance(file, UploadFile) and file.filename:
        file.file.seek(0)
        found = Upload(file.filename, file.file.read(LARGEST_UPLOAD + 1))
    elif field(sent, "pasted"):
        found = Upload(
            _plainly(viewer).say("upload.pasted_name"), str(sent["pasted"]).encode(errors="replace")
        )
    else:
        try:
            found = Upload(field(sent, "file_name"), b64decode(field(sent, "file_data"), validate=True))
        except ValueError:
            raise fault(viewer, "no_file") from None
    if not found.name:
        raise fault(viewer, "no_file")
    if len(found.data) > LARGEST_UPLOAD:
        raise fault(viewer, "too_large", n=LARGEST_UPLOAD // 2**20)
    return found


def options(sent: FormData) -> ReadOptions:
    return ReadOptions(
        encoding=field(sent, "encoding") or None,
        dates=_ORDERS.get(field(sent, "dates")),
        decimal=_MARKS.get(field(sent, "decimal")),
        sheet=field(sent, "sheet") or None,
    )
