"""What users may call things."""

import re
import unicodedata
from collections.abc import Collection

from domain.errors import Refusal
from domain.phrases import phrase

LONGEST_NAME = 200
LONGEST_REASON = 1_000
# Control characters would steer a terminal, overrides would reorder a table, and no database takes surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u200e\u200f\u2060\ufeff"
"""White space, and the invisible marks that come along when text is pasted."""
# Accents go, and so do the strokes and ligatures that Unicode does not take apart.
_PLAIN_LETTERS = str.maketrans(
    dict.fromkeys(map(chr, range(0x300, 0x370)), "")
    | dict(zip("øłđðħı’", "olddhi'", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th"}
)


class BadText(Refusal):
    pass


def checked(text: str, what: str, longest: int = LONGEST_NAME) -> str:
    """An id, a name or a reason, which is one line of printable text."""
    if type(text) is str and 0 < len(text) <= longest and text.isprintable() and text == text.strip():
        return text
    if not isinstance(text, str):
        raise BadText("{what} must be text, not {name}", what=phrase(what), name=type(text).__name__)
    if not text.strip():
        raise BadText("{what} is empty", what=phrase(what))
    if len(text) > longest:
        raise BadText(
            "{what} {text!r}… is longer than {longest} characters",
            what=phrase(what),
            text=text[:20],
            longest=longest,
        )
    if text != text.strip():
        raise BadText("{what} {text!r} begins or ends with a space", what=phrase(what), text=text)
    if _UNPRINTABLE.search(text):
        raise BadText(
            "{what} {text!r} holds a control character or a line break", what=phrase(what), text=text
        )
    return text


def one_by_one(names: tuple[str, ...]) -> tuple[str, ...]:
    """What a method was given as `*names`, where it is easy to pass a list."""
    for name in names:
        if not isinstance(name, str):
            raise BadText(
                "each name must be text, not {kind}; unpack a list with *", kind=type(name).__name__
            )
    return names


def spelt(text: str) -> str:
    """The one spelling of an id: no padding, plain spaces for no-break ones, and é whole, not e and an accent."""
    if text.isascii():
        return text
    return (
        unicodedata.normalize("NFC", text.strip(PADDING).replace("\xa0", " ").replace("\u202f", " ")) or text
    )


def spelt_as_in(known: Collection[str], word: str) -> str:
    """The id among `known` that a word means, or else its one spelling."""
    if word in known:
        return word
    wanted = spelt(word)
    return wanted if wanted in known else next((name for name in known if spelt(name) == wanted), wanted)


def folded(text: str) -> str:
    """What a search goes by: no case, accents, widths or doubled spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
        text = unicodedata.normalize("NFC", text.translate(_PLAIN_LETTERS))
    return re.sub(" {2,}", " ", text.lower()) if "  " in text else text.lower()


def printable(text: str) -> str:
    """Any text, safe to show or look up: what `checked` would refuse is spelt out as an escape."""
    return text if text.isprintable() else _UNPRINTABLE.sub(lambda found: ascii(found.group())[1:-1], text)


def counted(number: int, noun: str) -> str:
    return phrase(f"{{n:,}} {noun}{'s' * (number != 1)}", n=number)
