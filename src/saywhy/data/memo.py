"""A function's results, kept by their argument."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

_Key = TypeVar("_Key", bound=Hashable)
_Result = TypeVar("_Result")


class Memo(dict[_Key, _Result]):
    """Unlike `lru_cache`, it dies with its owner and can be pickled. It starts afresh when full."""

    def __init__(self, function: Callable[[_Key], _Result], most: int = 16_384) -> None:
        self._function, self._most = function, most

    def __missing__(self, key: _Key) -> _Result:
        if len(self) >= self._most:
            self.clear()
        found = self[key] = self._function(key)
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, (self._function, self._most)
