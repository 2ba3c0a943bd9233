"""The user's own words for the subject, the outcomes and the features."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    ValidationError,
    field_validator,
    model_validator,
)

from saywhy.data.evidence import Bin, Factor, Goal
from saywhy.data.values import Value, printable, stands_for
from saywhy.errors import GlossaryError, listed, nearest, require_version

FORMAT = 1


def _one_line(text: str) -> str:
    words = " ".join(printable(text).split())
    if not any(character.isalnum() for character in words):
        raise ValueError("it must be a word or a phrase; write one, or leave the key out")
    return words


Key = Annotated[str, BeforeValidator(str)]
Protected = bool | Literal["permitted"] | None  # None leaves it to what the column shows
Phrase = Annotated[str, AfterValidator(_one_line)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _only_known_keys(cls, section: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in section if isinstance(section, Mapping) else ():
            if key not in known:
                raise ValueError(f"{key!r} is not a key here. {nearest(key, known)}")
        return section


class Band(_Section):
    start: float = Field(default=-math.inf, alias="from")
    below: float = math.inf
    phrases: tuple[Phrase, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not self.start < self.below:
            raise ValueError(f"'from' ({self.start:g}) must be less than 'below' ({self.below:g})")
        return self

    def holds(self, number: float) -> bool:
        return self.start <= number < self.below or number == self.below == math.inf


class Target(_Section):
    label: Phrase | None = None
    unit: str = ""
    prefix: str = ""


class Feature(Target):
    bands: tuple[Band, ...] = ()
    values: dict[Key, Phrase] = {}
    missing: tuple[Key, ...] = ()
    change: Literal["up", "down", "any"] | None = None
    protected: Protected = None

    @field_validator("bands")
    @classmethod
    def _no_overlap(cls, bands: tuple[Band, ...]) -> tuple[Band, ...]:
        for lower, upper in pairwise(sorted(bands, key=lambda band: band.start)):
            if upper.start < lower.below:
                raise ValueError(
                    f"the bands for {lower.phrases[0]!r} and {upper.phrases[0]!r} overlap; "
                    "make each band's 'from' at least the 'below' of the band before"
                )
        return bands

    @property
    def phrases(self) -> list[str]:
        in_bands = (phrase for band in self.bands for phrase in band.phrases)
        return list(dict.fromkeys([*self.values.values(), *in_bands]))

    def band_of(self, value: Value) -> Band | None:
        if not self.bands or not isinstance(value, int | float):
            return None
        return next((band for band in self.bands if band.holds(value)), None)

    def band_around(self, bin: Bin | None) -> Band | None:
        """The band that holds every value of a bin."""
        if bin is None:
            return None
        low, high = bin
        band = self.band_of(math.inf if high is None else high)
        return band if band and band.start <= (-math.inf if low is None else low) else None

    def phrase_of(self, value: Value) -> str | None:
        return next((said for key, said in self.values.items() if stands_for(key, value)), None)

    def names_one_value(self, phrase: str) -> bool:
        return list(self.values.values()).count(phrase) == 1


class Group(_Section):
    features: tuple[Key, ...] = Field(min_length=1)


class ReasonCode(Group):
    statement: Phrase | None = None
    too_low: Phrase | None = None
    too_high: Phrase | None = None
    missing: Phrase | None = None

    @property
    def statements(self) -> list[str]:
        return list(filter(None, (self.statement, self.too_low, self.too_high, self.missing)))


class WhatIfRules(_Section):
    toward: Key | None = None
    at_least: FiniteFloat | None = None
    at_most: FiniteFloat | None = None
    linked: tuple[tuple[Key, ...], ...] = ()

    @model_validator(mode="after")
    def _one_aim(self) -> Self:
        if sum(aim is not None for aim in (self.toward, self.at_least, self.at_most)) > 1:
            raise ValueError("keep only one of 'toward', 'at_least' and 'at_most'")
        return self

    @property
    def goal(self) -> float | None:
        return self.at_most if self.at_least is None else self.at_least

    def is_met(self, estimate: Any) -> Any:
        """For a number, or an array of them."""
        return estimate <= self.at_most if self.at_least is None else estimate >= self.at_least

    def sought(self, labels: Sequence[Value]) -> Value:
        """The class that `toward` names."""
        named = (label for label in labels if stands_for(self.toward, label))
        return None if self.toward is None else next(named, None)


class Style(_Section):
    """House wording for the checker: sentences that claim nothing, and what phrases mean."""

    fixed: tuple[Phrase, ...] = ()
    phrases: dict[Phrase, Phrase] = {}

    def __or__(self, other: "Style") -> "Style":
        fixed = tuple(dict.fromkeys(self.fixed + other.fixed))
        return Style(fixed=fixed, phrases=self.phrases | other.phrases)


class Glossary(_Section):
    """Takes the keys of a glossary file as keywords; docs/glossary.md lists them."""

    format: int = FORMAT
    subject: Phrase | None = None
    outcomes: dict[Key, Phrase] = {}
    target: Target = Target()
    what_if: WhatIfRules = WhatIfRules()
    features: dict[Key, Feature] = {}
    groups: dict[Key, Group] = {}
    reason_codes: dict[Key, ReasonCode] = {}
    style: Style = Style()

    @field_validator("groups", "reason_codes")
    @classmethod
    def _no_shared_column(cls, groups: dict[str, Group]) -> dict[str, Group]:
        uses = Counter(name for group in groups.values() for name in group.features)
        if repeated := [name for name, count in uses.items() if count > 1]:
            raise ValueError(f"{listed(repeated)} is listed twice; keep it in one")
        return groups

    @field_validator("reason_codes")
    @classmethod
    def _no_shared_statement(cls, codes: dict[str, ReasonCode]) -> dict[str, ReasonCode]:
        uses = Counter(
            words
            for code in codes.values()
            for words in {one.casefold().rstrip(".!") for one in code.statements}
        )
        if repeated := [words for words, count in uses.items() if count > 1]:
            raise ValueError(f"two codes say {listed(repeated)}; join them, or reword one")
        return codes

    def __init__(self, /, **keys: Any) -> None:
        require_version("The glossary", keys.get("format", FORMAT), FORMAT, GlossaryError)
        try:
            super().__init__(**keys)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"])) or "the top level"
            message = fault["msg"].removeprefix("Value error, ")
            message = message.replace("a valid tuple", "a list in [square brackets]")
            ending = "" if message.endswith((".", "?")) else "."
            raise GlossaryError(f"The glossary is wrong at {place}: {message}{ending}") from None

    def with_keys(self, keys: Mapping[str, Any]) -> Self:
        """These take the place of its own."""
        if not keys:
            return self
        given = Glossary(**keys)
        return self.model_copy(update={key: getattr(given, key) for key in keys})

    def aimed_at(self, goal: Goal | None) -> Self:
        """A question's goal takes the place of the what-ifs' own."""
        if goal is None:
            return self
        toward = None if goal.label is None else str(goal.label)
        aim = {"toward": toward, "at_least": goal.at_least, "at_most": goal.at_most}
        return self.model_copy(update={"what_if": self.what_if.model_copy(update=aim)})

    def code_of(self, factor: Factor) -> str | None:
        """A code for some of a block's one-hot columns is only for their categories."""
        flags = factor.flags or {}
        own = {factor.name, *(factor.members or ()), *(name for name in flags if flags[name])}
        for key, code in self.reason_codes.items():
            if own.intersection(code.features) or (flags and flags.keys() <= {*code.features}):
                return key
        return None

    @property
    def grouped(self) -> dict[str, tuple[str, ...]]:
        return {name: group.features for name, group in self.groups.items()}

    def feature(self, name: str) -> Feature:
        return self.features.get(name, _NO_ENTRY)

    def outcome_of(self, label: Value) -> str | None:
        return next((said for key, said in self.outcomes.items() if stands_for(key, label)), None)


_NO_ENTRY = Feature()


def require_outcomes(glossary: Glossary, labels: Sequence[Value]) -> None:
    toward = [glossary.what_if.toward] if glossary.what_if.toward else []
    if glossary.outcomes and not labels:
        raise GlossaryError(
            "The glossary gives 'outcomes', but the model is a regression. Describe what it "
            "predicts under [target], or give the two labels of a function's probability."
        )
    if labels and glossary.what_if.goal is not None:
        raise GlossaryError(
            "In [what_if], 'at_least' and 'at_most' are for a regression, and the model predicts "
            f"a class. Set 'toward' to one of {listed(labels)} instead."
        )
    if toward and not labels:
        raise GlossaryError(
            "In [what_if], 'toward' names a class, and the model is a regression. Give the value "
            "to reach as 'at_least' or 'at_most' instead."
        )
    require_among([*glossary.outcomes, *toward], labels, "the model's classes")
    phrases = [glossary.outcome_of(label) for label in labels]
    if glossary.outcomes and (None in phrases or len(set(phrases)) < len(phrases)):
        raise GlossaryError(
            f"The glossary's 'outcomes' need a different phrase for each of {listed(labels)}. "
            "Add or change one."
        )


def require_among(keys: Sequence[str], known: Sequence[Value], place: str) -> None:
    for key in keys:
        if not any(stands_for(key, value) for value in known):
            raise GlossaryError(
                f"The glossary names {key!r}, which is not among {place}. {nearest(key, known)} "
                "Correct or remove it."
            )
