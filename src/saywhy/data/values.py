"""A cell's value as a record holds it, and what a typed or stored one stands for."""

from datetime import datetime

Value = bool | int | float | str | None

# How a cell or a request may spell a truth value, in lower case.
TRUTHS = dict.fromkeys(["true", "yes", "t", "y", "1", "1.0"], True)
TRUTHS |= dict.fromkeys(["false", "no", "f", "n", "0", "0.0"], False)
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}


def sign(number: float) -> int:
    return (number > 0) - (number < 0)


def stands_for(key: object, value: Value) -> bool:
    """Whether `key`, as typed in a file or a flag, names `value`: "1" names 1, 1.0 and True."""
    typed = str(key)
    if isinstance(value, str) or value is None:
        return typed == value
    typed = {"true": "1", "false": "0"}.get(typed.lower(), typed)
    try:
        return float(typed) == value
    except ValueError:
        return False


def as_answer(value: Value) -> bool | None:
    """For a yes or a no, however it is stored."""
    if isinstance(value, str):
        return _ANSWERS.get(value.casefold())
    return bool(value) if value in (0, 1) else None


def as_date(value: object) -> datetime | None:
    """The date that an ISO string in a record stands for."""
    if not isinstance(value, str) or value[4:5] != "-" or value[7:8] != "-":
        return None
    try:
        return datetime.fromisoformat(value)
    except ValueError:
        return None


def printable(text: str) -> str:
    """Spaces in place of control characters. Joiners stay, since some scripts spell with them."""
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)
