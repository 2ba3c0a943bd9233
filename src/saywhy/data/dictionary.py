"""A data dictionary, as its author wrote it. It becomes a glossary once the table is known."""

import unicodedata
from dataclasses import dataclass, field
from functools import cached_property, reduce

from saywhy.data.glossary import Glossary, Protected
from saywhy.errors import GlossaryError


@dataclass(frozen=True)
class Variable:
    """What a dictionary says of one column."""

    name: str
    descriptions: tuple[str, ...] = ()  # the likeliest label first
    unit: str = ""
    meanings: dict[str, str] = field(default_factory=dict)  # by code
    missing: tuple[str, ...] = ()
    protected: Protected = None
    is_embedded: bool = False  # in the table's own file

    def is_other_than(self, other: "Variable") -> bool:
        is_beside = self.is_embedded == other.is_embedded and self.name != other.name
        return is_beside and self.descriptions not in ((), other.descriptions)

    def over(self, other: "Variable") -> "Variable":
        return Variable(
            self.name,
            tuple(dict.fromkeys(self.descriptions + other.descriptions)),
            self.unit or other.unit,
            other.meanings | self.meanings,
            tuple(dict.fromkeys(self.missing + other.missing)),
            other.protected if self.protected is None else self.protected,
        )


class Dictionary(Glossary):
    """A glossary whose own keys lie over a dictionary's variables, of which the first holds."""

    variables: tuple[Variable, ...]

    @property
    def has_own_keys(self) -> bool:
        return bool(self.model_dump(exclude={"variables"}, exclude_defaults=True))

    @cached_property
    def _by_key(self) -> dict[str, list[Variable]]:
        found: dict[str, list[Variable]] = {}
        for variable in self.variables:
            found.setdefault(loosely(variable.name), []).append(variable)
        return found

    def variable(self, name: str) -> Variable | None:
        """Case and spacing count only between two names that one source describes differently."""
        alike = self._by_key.get(loosely(name), [])
        own = next((one for one in alike if one.name == name and one.descriptions), None)
        kept = [one for one in alike if not (own and one.is_other_than(own))]
        return reduce(Variable.over, kept) if kept else None


def loosely(name: str) -> str:
    """The same for "Monthly charges", "monthly_charges" and "MonthlyCharges"."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(letter for letter in letters if not (letter.isspace() or letter in "_.-"))


def require_written(glossary: Glossary, job: str) -> None:
    if isinstance(glossary, Dictionary):
        raise GlossaryError(
            f"{job} needs a TOML glossary, and this is a data dictionary. To make one from it, "
            "run: saywhy glossary DATA --from DICTIONARY"
        )
