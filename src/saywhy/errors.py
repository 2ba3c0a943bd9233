"""What saywhy raises and warns of. Each message names the cause and the remedy."""

import difflib
import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from numbers import Integral, Rational, Real
from pathlib import Path


class SaywhyError(Exception):
    """The base of all errors that saywhy raises.

    Where one row or column is at fault, `row` is its place from 0 and `column` its name.
    """

    def __init__(self, message: str, *, row: int | None = None, column: str | None = None) -> None:
        super().__init__(message)
        self.row, self.column = row, column


class SettingError(SaywhyError):
    """An argument or flag has a value that cannot be used."""


class DataError(SaywhyError):
    """A table or a record cannot be used."""


class BackgroundError(DataError):
    """The background table cannot be used."""


class AttributionError(DataError):
    """Attributions made elsewhere cannot be used."""


class RowsError(DataError):
    """The rows that go with attributions cannot be used."""


class PredictionError(DataError):
    """The predictions that go with attributions cannot be used."""


class TrainingSetError(DataError):
    """The sequences to train on cannot be used."""


class ValidationSetError(DataError):
    """The sequences to validate on cannot be used."""


class ModelError(SaywhyError):
    """The model cannot be opened or run."""


class GlossaryError(SaywhyError):
    """The glossary is malformed, or does not fit the data."""


class NarratorError(SaywhyError):
    """A narrator cannot be opened or trained."""


class SaywhyWarning(UserWarning):
    """The run goes on, but the user should know."""


def warn(message: str) -> None:
    warnings.warn(message, SaywhyWarning, stacklevel=3)


@contextmanager
def blaming(kind: type[DataError]) -> Iterator[None]:
    """Say which of several tables is at fault, where the code that reads them cannot."""
    try:
        yield
    except DataError as error:
        raise kind(str(error), row=error.row, column=error.column) from None


@contextmanager
def naming(path: Path | None, *kinds: type[SaywhyError]) -> Iterator[None]:
    """Add the name of the file at fault, where the code that finds the fault knows no file."""
    try:
        yield
    except kinds as error:
        if path is None:
            raise
        raise type(error)(f"{path}: {error}") from error


def listed(names: Iterable[object], most: int = 8) -> str:
    shown = [repr(name) for name in names]
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def nearest(name: object, known: Iterable[object]) -> str:
    """A sentence that offers the closest of `known`, or lists them when none is close."""
    options = list(known)
    by_spelling = {str(option).casefold(): option for option in options}
    close = difflib.get_close_matches(str(name).casefold(), by_spelling, n=1)
    if close:
        return f"Did you mean {by_spelling[close[0]]!r}?"
    return f"The choices are {listed(options)}."


def summary(error: BaseException) -> str:
    """Someone else's exception, on one line."""
    first_line = next(iter(str(error).strip().splitlines()), "")
    return f"{type(error).__name__}: {first_line[:300].rstrip('.')}"


def require_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise SettingError(f"{name!r} cannot be {value!r}. {nearest(value, choices)}")


def require_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise SettingError(f"{name!r} cannot be {value!r}. Give a whole number, {least} or more.")


def require_version(holder: object, found: object, known: int, kind: type[SaywhyError]) -> None:
    if found not in (known, str(known)):
        is_newer = isinstance(found, int) and found > known
        remedy = "Upgrade saywhy" if is_newer else "Put back the number that saywhy wrote there"
        raise kind(
            f"{holder} has format {found!r}, and this saywhy reads format {known}. {remedy}."
        )


def as_threshold(value: object, *, is_probability: bool = True) -> float:
    low, high = (0, 1) if is_probability else (-math.inf, math.inf)
    if not isinstance(value, Real) or not low < float(value) < high:
        remedy = "between 0 and 1" if is_probability else "in the units of the model's score"
        raise SettingError(f"The threshold is {value!r}. Give a number {remedy}.")
    return float(value if isinstance(value, Rational) else str(value))  # a float32 0.3 stays 0.3


def require_extra(job: str, extra: str, *modules: str) -> None:
    if any(find_spec(module) is None for module in modules):
        raise SaywhyError(
            f"{job} needs {' and '.join(modules)}, from the {extra!r} extra. In saywhy's folder, "
            f"run: pip install '.[{extra}]'"
        )


def require_torch(job: str) -> None:
    require_extra(job, "train", "torch")
