"""The names that a user gives to a model's classes."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from saywhy.data.values import Value, stands_for
from saywhy.errors import SettingError, listed, nearest

Labels = tuple[Value, ...]


def as_labels(given: Any, as_value: Callable[[Any], Value]) -> Labels | None:
    if given is None:
        return None
    is_list = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    names = tuple(map(as_value, given)) if is_list else ()
    if len(set(names) - {None}) < max(2, len(names)):
        raise SettingError(f"'labels' cannot be {given!r}. Give a distinct name for each class.")
    return names


def named(count: int, own: Sequence[Value] | None, names: Labels | None) -> Labels:
    """The model's `own` classes in another order or case must not swap the outcomes."""
    if names is None:
        return tuple(own or range(count))
    if len(names) != count:
        raise SettingError(
            f"The labels are {listed(names)}, but the model has {count or 'no'} classes. Give one "
            "for each class, and none for a regression or for choices."
        )
    if not own:
        return names
    places = [_twin(label, names) for label in own]
    if set(places) == set(range(count)):
        twins = (names[place] for place in places if place is not None)
        return tuple(a if _is_same(a, b) else b for a, b in zip(own, twins, strict=True))
    if any(isinstance(own[at], str) and twin not in (None, at) for at, twin in enumerate(places)):
        raise SettingError(
            f"The labels are {listed(names)}, but the model has the classes {listed(own)}. Leave "
            "'labels' out, or give one name for each class, in that order."
        )
    return names


def place_of(label: Any, *namings: Sequence[Value]) -> int | None:
    """In the first list of the classes' names that has it."""
    pairs = (pair for names in namings for pair in enumerate(names))
    return next((place for place, name in pairs if _is_same(label, name)), None)


def position(label: Any, *namings: Sequence[Value]) -> int:
    if (place := place_of(label, *namings)) is None:
        raise SettingError(f"The model has no class {label!r}. {nearest(label, namings[0])}")
    return place


def _twin(label: Value, names: Labels) -> int | None:
    if (place := place_of(label, names)) is not None:
        return place
    return place_of(str(label).casefold(), [str(name).casefold() for name in names])


def _is_same(one: Any, other: Value) -> bool:
    return stands_for(one, other) or (isinstance(one, int | float) and stands_for(other, one))
