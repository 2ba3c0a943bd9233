"""Refuses a model that uses a protected feature."""

import pandas as pd

from saywhy.errors import SettingError
from saywhy.language.protected import basis_of
from saywhy.tables.examiner import Examiner
from saywhy.tables.usage import ignored

_MOST_CATEGORIES = 30  # more are names or notes


class Protection:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner = examiner
        found = {name: _basis(examiner, name) for name in examiner.names}
        self._bases = {name: basis for name, basis in found.items() if basis}
        self.require_unused(examiner.background.table)

    def require_unused(self, rows: pd.DataFrame) -> None:
        if not self._bases:
            return
        unused = ignored(self._examiner.model, self._examiner.background, rows, [*self._bases])
        if used := [name for name in self._bases if name not in unused]:
            names = ", ".join(f"{name!r} ({self._bases[name]})" for name in used)
            is_constant = self._examiner.background.columns[used[0]][0].nunique() < 2
            untested = (
                "With one value in the background, it cannot be shown otherwise. " * is_constant
            )
            raise SettingError(
                f"No notice is written, because the model uses what is protected: {names}. "
                f"{untested}Fit it "
                f'without. Or, under [features."{used[0]}"] in the glossary, put protected = '
                '"permitted" if the law lets you score it, or protected = false if it is no such '
                "thing.",
                column=used[0],
            )


def _basis(examiner: Examiner, name: str) -> str | None:
    """A column's own mark goes before its group's."""
    glossary, background = examiner.glossary, examiner.background
    column, entry = background.names.index(name), glossary.feature(name)
    group = background.groups.names[background.groups.owners[column]]
    mark = glossary.feature(group).protected if entry.protected is None else entry.protected
    if mark is not None:
        return "marked in the glossary" if mark is True else None
    flags = [
        str(one) for block in examiner.inputs.blocks if block.name == name for one in block.like
    ]
    own = (code for code in glossary.reason_codes.values() if code.features == (name,))
    said = [*examiner.descriptions.get(name, ()), *(one for code in own for one in code.statements)]
    categories = background.profiles[column].categories
    texts = [one for one in categories if isinstance(one, str) and not entry.phrase_of(one)]
    texts *= len(categories) <= _MOST_CATEGORIES
    return basis_of(
        [name, group, entry.label or "", *flags, *said], [*texts, *entry.values.values()]
    )
