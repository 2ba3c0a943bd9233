"""The settings that every way of explaining shares."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import pandas as pd
from pandas.api.types import is_list_like

from saywhy.data.dictionary import Dictionary
from saywhy.data.explanation import LENGTHS, Length
from saywhy.data.glossary import Glossary, Group
from saywhy.errors import GlossaryError, SettingError, require_choice, require_whole
from saywhy.io.glossaries import as_glossary
from saywhy.writing import narrators

GlossaryLike = Glossary | Mapping[str, Any] | pd.DataFrame | str | os.PathLike[str] | None
NarratorLike = str | os.PathLike[str] | narrators.Function

_VERSION = version("saywhy")


class Settings:
    def __init__(
        self,
        *,
        narrator: NarratorLike,
        length: Length,
        reasons: int,
        seed: int,
        glossary: GlossaryLike,
        subject: str | None,
        outcomes: Mapping[Any, str] | None,
        groups: Mapping[str, Sequence[Any]] | None = None,
    ) -> None:
        require_choice("length", length, LENGTHS)
        require_whole("reasons", reasons, least=1)
        require_whole("seed", seed, least=0)
        self.narrator = narrators.chosen(narrator, length)
        self.length, self.reasons, self.seed = length, int(reasons), int(seed)
        own, self._is_given = self.narrator.glossary, glossary is not None
        given = as_glossary(glossary) if self._is_given else own
        if isinstance(given, Dictionary) and not given.has_own_keys:  # such as a file's labels
            given = given.model_copy(update=dict(own))
        keys = {"style": own.style | given.style, "groups": _groups(given, groups)}
        self.glossary = given.with_keys(_keywords(subject, outcomes) | keys)

    def signature(self, method: str, *others: object) -> str:
        parts = self.glossary.model_dump(), self.narrator.fingerprint, *others
        return (
            f"saywhy:{_VERSION}|method:{method}|narrator:{self.narrator.name}|"
            f"length:{self.length}|reasons:{self.reasons}|seed:{self.seed}|"
            f"{hashlib.sha256(ascii(parts).encode()).hexdigest():.12}"
        )

    @contextmanager
    def fitting_glossary(self) -> Iterator[None]:
        """Where the glossary does not fit the model, says if the narrator brought part of it."""
        try:
            yield
        except GlossaryError as error:
            if self.narrator.glossary == Glossary():
                raise
            part = "[style]" if self._is_given else "glossary"
            raise GlossaryError(
                f"{error} The narrator brings the {part} that it was trained with; if that does "
                "not suit this model, give a glossary with the same outcomes, or train it anew."
            ) from None


def _groups(glossary: Glossary, groups: Any) -> dict[str, Group]:
    """They join the glossary's, and take the place of any that shares a name or a column."""
    given = {} if groups is None else groups
    if not isinstance(given, Mapping) or not all(map(is_list_like, given.values())):
        raise SettingError(
            f"'groups' cannot be {groups!r:.200}. Give each group's columns under its name, as in "
            "{'location': ['latitude', 'longitude']}."
        )
    try:
        own = Glossary(groups={name: {"features": list(one)} for name, one in given.items()}).groups
    except GlossaryError as error:
        raise SettingError(str(error).replace("The glossary is", "The settings are")) from None
    taken = {name for group in own.values() for name in group.features}
    return {n: one for n, one in glossary.groups.items() if taken.isdisjoint(one.features)} | own


def _keywords(subject: str | None, outcomes: Mapping[Any, str] | None) -> dict[str, Any]:
    given = {"subject": subject, "outcomes": outcomes}
    given = {key: value for key, value in given.items() if value is not None}
    try:
        words = Glossary(**given)
    except GlossaryError:
        raise SettingError(
            f"The words in {given!r:.200} cannot be used. Give 'subject' as a noun, such as "
            "'customer', and 'outcomes' as a verb for each class, such as {'Yes': 'leave', "
            "'No': 'stay'}."
        ) from None
    return {key: getattr(words, key) for key in given}
