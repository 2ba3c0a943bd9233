"""What the `narrator` setting can name. Each offers candidate texts for the checker to judge."""

import inspect
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from saywhy.data.explanation import Length
from saywhy.data.glossary import Glossary
from saywhy.errors import SettingError, nearest, summary, warn
from saywhy.language.phrasebook import PREDICTION
from saywhy.language.wording import Wording
from saywhy.planning.plan import Plan
from saywhy.writing.transformer import folder
from saywhy.writing.transformer.decoding import Transformer

Record = dict[str, Any]
Function = Callable[..., str | Iterable[str]]  # of a record, and perhaps of the failed claims

GRAMMAR = "grammar"  # the phrasebook's public name
MOST_REPAIRS = 2
_NAMES = ("auto", GRAMMAR, "transformer")


class Batch(NamedTuple):
    records: Iterable[Record]  # made only if they are asked for
    plans: Sequence[Plan]
    wordings: Sequence[Wording]
    seed: int


class Narrator:
    """This one offers nothing, which leaves every text to the phrasebook."""

    name, fingerprint, glossary = GRAMMAR, "", Glossary()
    batch = 32  # rows that it is given at once
    repairs = 0  # how often it may try again

    def repaired(self, record: Record, failed: Sequence[object]) -> Iterable[str]:
        return ()

    def candidates(self, batch: Batch) -> Iterable[Iterable[str]]:
        return [()] * len(batch.plans)


class _Transformer(Narrator):
    name, batch = "transformer", 256

    def __init__(self, trained: folder.Trained) -> None:
        self._transformer = Transformer(trained)
        self.fingerprint, self.glossary = trained.fingerprint, trained.glossary

    def candidates(self, batch: Batch) -> Iterable[Iterable[str]]:
        if any(one.page != PREDICTION for one in batch.wordings):  # it has learned no other
            return super().candidates(batch)
        return self._transformer.narrate(batch.plans, batch.wordings, batch.seed)


class _UsersFunction(Narrator):
    name = "function"

    def __init__(self, function: Function) -> None:
        self._function = function
        default = _second_default(function)
        self._needs_claims = default is inspect.Parameter.empty
        # A second parameter such as `temperature=0.7` is not for claims.
        is_empty = default is None or (isinstance(default, tuple | list) and not default)
        self.repairs = MOST_REPAIRS if self._needs_claims or is_empty else 0

    def candidates(self, batch: Batch) -> Iterable[Iterable[str]]:
        return (self._ask(r, []) if self._needs_claims else self._ask(r) for r in batch.records)

    def repaired(self, record: Record, failed: Sequence[object]) -> Iterable[str]:
        return self._ask(record, failed)

    def _ask(self, *given: object) -> list[str]:
        try:
            texts = self._function(*given)
            return [texts] if isinstance(texts, str) else [t for t in texts if isinstance(t, str)]
        except Exception as error:
            warn(f"The narrator function failed ({summary(error)}), so the grammar wrote the text.")
            return []


def _second_default(function: Function) -> object:
    """Of its second positional parameter; False if it has none."""
    try:
        second = [*inspect.signature(function).parameters.values()][1]
    except (ValueError, IndexError):  # a built-in may have no signature
        return False
    return second.default if second.kind <= second.POSITIONAL_OR_KEYWORD else False


def chosen(setting: object, length: Length) -> Narrator:
    if callable(setting):
        return _UsersFunction(setting)
    if isinstance(setting, str) and setting in _NAMES:
        return _Transformer(folder.shipped()) if setting == "transformer" else Narrator()
    # os.path, unlike Path, does not take "" for the current folder or fail on a long name.
    if not isinstance(setting, str | os.PathLike) or not os.path.isdir(setting):  # noqa: PTH112
        shown = os.fspath(setting) if isinstance(setting, os.PathLike) else setting
        raise SettingError(
            f"'narrator' cannot be {shown!r}, which is not a trained narrator's folder. "
            + nearest(shown, _NAMES)
        )
    trained = folder.read(Path(setting))
    if length not in trained.lengths:
        warn(
            f"The narrator in {setting} learned only {' and '.join(trained.lengths)} texts, so "
            f"the grammar may write many {length} ones. Set the length to match."
        )
    return _Transformer(trained)
