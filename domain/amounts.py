"""Points and scores are exact decimals: halves never become 0.4999."""

from decimal import Decimal, InvalidOperation

from domain.errors import Refusal
from domain.phrases import phrase

# 15 digits and 9 decimals leave room in Decimal's 28 for the sums of a season.
LARGEST = Decimal(10) ** 15
DECIMALS = 9
ZERO = Decimal(0)


class NotAnAmount(Refusal):
    pass


def plain(value: Decimal) -> Decimal:
    """The one spelling of a number: 2.50 is 2.5, 1E+2 is 100 and -0 is 0."""
    if not value:
        return ZERO
    whole = int(value)
    return Decimal(whole) if whole == value else value.normalize()


def amount(value: Decimal | int | float | str, what: str) -> Decimal:
    """A number from outside, checked and rounded to the decimals that are kept."""
    if type(value) is int and -(10**15) < value < 10**15:
        return Decimal(value)
    try:
        number = Decimal(str(value))
    except (InvalidOperation, ValueError):
        raise NotAnAmount(
            "{what} {value!r} is not a number", what=phrase(what), value=str(value)[:40]
        ) from None
    if not number.is_finite():
        raise NotAnAmount("{what} {value} is not a finite number", what=phrase(what), value=value)
    if number.copy_abs() >= LARGEST:
        raise NotAnAmount(
            "{what} {number:.3e} is too large: the limit is 15 digits", what=phrase(what), number=number
        )
    return plain(round(number, DECIMALS))
