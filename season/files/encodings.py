"""Telling UTF-8, UTF-16, GB18030 and Windows-1252 apart.

Statistical detectors need more text than a list of four clubs has: "München" is also valid GB18030, and
any Chinese name is valid Windows-1252. So each reading is judged by whether people write like that.
"""

import codecs
import re
from collections import Counter
from itertools import islice

from domain.errors import BadInput, Problem

# UTF-32 comes first, since its mark begins like that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"\x84\x31\x95\x33", "gb18030"),
)
_SAMPLE_LINES = 2_000
_PLAUSIBLE = 0.6
_FOREIGN = re.compile(r"[^\x00-\x7f]+")
_FOREIGN_LINE = re.compile(rb"[^\r\n\x80-\xff]?[\x80-\xff][^\r\n]{0,2000}")
_ACCENTED = re.compile("[A-Za-z][\\x80-\\u036f]|[\\x80-\\u036f][A-Za-z]")
_SIGNS = "\xa0‘’‚“”„«»–—…•·€£¥°ºª©®™§¡¿´×½¼¾²³±"
_PAIRS = "çã|çõ|çá|çó|çú|çà|çü|ää|öö|üü|[äöü]ß|é[éâï]|ñ[áéíóú]|[áéíóú]ñ|[áéíóúöæý]ð|ð[áíóú]|þ[óöúáí]|aí|üç|öç"
# No character of GB2312 has these bytes, so they may stand next to anything.
_JOINERS = "[\xa0‘’‚“”„–—…€]"
_LETTER = f"(?:{_PAIRS}|[à-öø-ÿßšžœ])"
_WESTERN_RUN = re.compile(f"{_JOINERS}{{0,2}}(?:[{_SIGNS}]|«?{_LETTER}|é»)?{_JOINERS}{{0,2}}")
_ADVICE = "save it as UTF-8, or name its encoding with --encoding"


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    # A mark is certain, so it outranks the option.
    marked = next((codec for mark, codec in _MARKS if data.startswith(mark)), None)
    codec = marked or encoding or _wide(data)
    if codec is None and b"\0" in data:
        raise _not_text(name)
    text = _strictly(data, name, codec) if codec else _unmarked(data, name)
    if "\0" in text:
        raise _not_text(name)
    return text.lstrip("\ufeff").removesuffix("\x1a")


def _not_text(name: str) -> BadInput:
    return BadInput(Problem(name, "this is not a text file: it holds zero bytes (NUL)"))


def _strictly(data: bytes, name: str, codec: str) -> str:
    try:
        text = data.decode(codec)
        if not text.isascii():
            text.encode()  # Some codecs let half a surrogate pair through, which nothing can store.
    except UnicodeDecodeError as error:
        raise BadInput(Problem(_place(name, error), f"this is not {codec} text; {_ADVICE}")) from None
    except UnicodeError:
        raise BadInput(Problem(name, f"this is not {codec} text; {_ADVICE}")) from None
    except (LookupError, ValueError):
        cause = f"--encoding {codec!r} is not known; try utf-8, utf-16, gb18030 or windows-1252"
        raise BadInput(Problem(name, cause)) from None
    return text


def _place(name: str, error: UnicodeDecodeError) -> str:
    line = error.object.count(b"\n", 0, error.start) + 1
    return f"{name}, line {line}"


def _wide(data: bytes) -> str | None:
    """UTF-16 without a mark shows in the zero bytes of its ASCII characters."""
    head = data[:4096]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if len(data) % 2 or max(even, odd) < max(2, len(head) // 20, 2 * min(even, odd)):
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _unmarked(data: bytes, name: str) -> str:
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        return _legacy(data, name, _place(name, error))
    return data.decode("gb18030") if _utf8_by_accident(text) else text


def _utf8_by_accident(text: str) -> bool:
    """A few Chinese words are valid UTF-8 when saved as GB18030: 学校 comes out as ѧУ."""
    if text.isascii() or len(text) > 10_000 or _ACCENTED.search(text):
        return False
    letters = "".join(_FOREIGN.findall(text))
    if max(letters) > "\u07ff":
        return False
    in_use = (f"cp{page}" for page in range(1250, 1258))
    return all(map(_everyday, letters.encode().decode("gb18030"))) and not any(
        len(letters.encode(page, "ignore")) == len(letters) for page in in_use
    )


def _legacy(data: bytes, name: str, first_fault: str) -> str:
    lines = [line[0] for line in islice(_FOREIGN_LINE.finditer(data), _SAMPLE_LINES)]
    sample = b"\n".join(lines)
    as_utf8 = "".join(_FOREIGN.findall(sample.decode(errors="replace")))
    intact = [line.decode() for line in lines if _is_utf8(line)]
    chinese, western = _chinese(sample), _western(sample)
    # Pasting two files together, or cutting one short, leaves a mix that either legacy reading would garble.
    mostly_utf8 = chinese < 1 and as_utf8.count("\ufffd") * 4 < len(as_utf8)
    if mostly_utf8 or (intact and western > chinese) or any(map(_makes_sense, intact)):
        cause = "the file is UTF-8 in part, but not here; retype this line, or give --encoding"
        raise BadInput(Problem(first_fault, cause))
    for score, codec in sorted([(western, "cp1252"), (chinese, "gb18030")], key=lambda pair: -pair[0]):
        if score >= _PLAUSIBLE:
            try:
                return data.decode(codec)
            except UnicodeDecodeError:
                continue
    cause = f"the text is not clearly UTF-8, UTF-16, GB18030 or Windows-1252; {_ADVICE}{_guess(data)}"
    raise BadInput(Problem(first_fault, cause))


def _is_utf8(line: bytes) -> bool:
    return "\ufffd" not in line.decode(errors="replace")


def _makes_sense(line: str) -> bool:
    """Whether a line is too much like real words to be valid UTF-8 by accident."""
    if re.match("[A-Za-z][À-ÿ][a-z]", line):
        return True
    letters = "".join(_FOREIGN.findall(line))
    return len(letters) > 1 and all(letter > "\u3000" and _everyday(letter) for letter in letters)


def _everyday(character: str) -> bool:
    """Whether it is in the first level of GB2312, or among its punctuation."""
    code = character.encode("gb2312", "ignore")
    return b"\xb0" <= code < b"\xd8" or code[:1] in (b"\xa1", b"\xa2", b"\xa3")


def _chinese(sample: bytes) -> float:
    """How much of the sample, from 0 to 1, reads as Chinese."""

    def weight(character: str) -> float:
        if _everyday(character):
            return 1
        if b"\xa4\x40" <= character.encode("big5", "ignore") <= b"\xc6\x7e":
            return 0.9  # Everyday in traditional writing.
        if character.encode("gb2312", "ignore") >= b"\xd8" or character > "\uffff":
            return _PLAUSIBLE
        return 0.3 if "\u3400" <= character <= "\u9fff" else 0

    counts = Counter("".join(_FOREIGN.findall(sample.decode("gb18030", "replace"))))
    return sum(weight(character) * n for character, n in counts.items()) / max(1, counts.total())


def _western(sample: bytes) -> float:
    """How much of the sample, from 0 to 1, reads as a western language, where accents come one at a time."""
    text = sample.decode("cp1252", "replace")
    runs = [
        (text[run.start() - 1 : run.start()], run[0], text[run.end() : run.end() + 1])
        for run in _FOREIGN.finditer(text)
    ]
    usual = sum(len(run) for before, run, after in runs if _is_western(before, run, after))
    return usual / max(1, sum(len(run) for _, run, _ in runs))


def _is_western(before: str, run: str, after: str) -> bool:
    # In GB18030 these signs are often the second byte of a character.
    if not _WESTERN_RUN.fullmatch(run.lower()) or after in set("@\\^`{}~"):
        return False
    if len(run) == 1 or "\xa0" in run:
        return True
    if run.isupper() and run.isalpha():
        return after.isupper() or (before.isupper() and run in ("ÇÃ", "ÄÄ"))
    if run.isalpha():
        return any(map(str.isalpha, before + after)) and (run[1:] + after).islower()
    return any(map(str.isalnum, before + after))


def _guess(data: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data[:65_536]).best()
    return f" (perhaps {best.encoding})" if best else ""
