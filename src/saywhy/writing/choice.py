"""What the `narrator` setting can name. Each offers candidate texts for the checker to judge."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from saywhy.data.explanation import Explanation
from saywhy.data.glossary import Glossary
from saywhy.errors import GlossaryError, SettingError, nearest, summary, warn
from saywhy.language.wording import Wording
from saywhy.planning.plan import Length, Plan
from saywhy.writing.transformer import folder
from saywhy.writing.transformer.decoding import Transformer

Function = Callable[[dict[str, Any]], str | Iterable[str]]

_NAMES = ("auto", "transformer", "grammar")


class Choice:
    """This one offers nothing, which leaves every text to the grammar."""

    name, fingerprint, glossary = "grammar", "", Glossary()

    def candidates(
        self,
        untold: Sequence[Explanation],
        plans: Sequence[Plan],
        wordings: Sequence[Wording],
        seed: int,
    ) -> Iterable[Iterable[str]]:
        return [()] * len(plans)

    @contextmanager
    def glossary_with(self, given: Glossary | None) -> Iterator[Glossary]:
        """The narrator's own glossary or, if one is given, that with the narrator's style added."""
        own = self.glossary
        try:
            yield (
                own
                if given is None
                else given.model_copy(update={"style": own.style | given.style})
            )
        except GlossaryError as error:
            if own == Glossary():
                raise
            part = "glossary" if given is None else "[style]"
            raise GlossaryError(
                f"{error} The narrator brings the {part} that it was trained with; if that does "
                "not suit this model, give a glossary with the same outcomes, or train it anew."
            ) from None


class _Trained(Choice):
    name = "transformer"

    def __init__(self, narrator: folder.Narrator) -> None:
        self._transformer = Transformer(narrator)
        self.fingerprint, self.glossary = narrator.fingerprint, narrator.glossary

    def candidates(
        self,
        untold: Sequence[Explanation],
        plans: Sequence[Plan],
        wordings: Sequence[Wording],
        seed: int,
    ) -> Iterable[Iterable[str]]:
        return self._transformer.narrate(plans, wordings, seed)


class _UsersFunction(Choice):
    name = "function"

    def __init__(self, function: Function) -> None:
        self._function = function

    def candidates(
        self,
        untold: Sequence[Explanation],
        plans: Sequence[Plan],
        wordings: Sequence[Wording],
        seed: int,
    ) -> Iterable[Iterable[str]]:
        return map(self._ask, untold)

    def _ask(self, untold: Explanation) -> list[str]:
        record = untold.to_dict()
        for key in ("text", "narrator", "verdict"):
            del record[key]
        try:
            texts = self._function(record)
            return [texts] if isinstance(texts, str) else [t for t in texts if isinstance(t, str)]
        except Exception as error:
            warn(f"The narrator function failed ({summary(error)}), so the grammar wrote the text.")
            return []


def chosen(setting: object, length: Length) -> Choice:
    if callable(setting):
        return _UsersFunction(setting)
    if isinstance(setting, str) and setting in _NAMES:
        return Choice() if setting == "grammar" else _Trained(folder.shipped())
    # os.path, unlike Path, does not take "" for the current folder or fail on a long name.
    if not isinstance(setting, str | os.PathLike) or not os.path.isdir(setting):  # noqa: PTH112
        shown = os.fspath(setting) if isinstance(setting, os.PathLike) else setting
        raise SettingError(
            f"'narrator' cannot be {shown!r}, which is not a trained narrator's folder. "
            + nearest(shown, _NAMES)
        )
    narrator = folder.read(Path(setting))
    if length not in narrator.lengths:
        warn(
            f"The narrator in {setting} learned only {' and '.join(narrator.lengths)} texts, so "
            f"the grammar may write many {length} ones. Set the length to match."
        )
    return _Trained(narrator)
