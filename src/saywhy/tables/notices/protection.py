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
            raise SettingError(
                f"No notice is written, because the model uses what is protected: {names}. Fit it "
                f'without. Or, under [features."{used[0]}"] in the glossary, put protected = '
                '"permitted" if the law lets you score it, or protected = false if it is no such '
                "thing.",
                column=used[0],
            )


def _basis(examiner: Examiner, name: str) -> str | None:
    """A column's own mark goes before its group's."""
    glossary, background = examiner.glossary, examiner.background
    column, entry = background.names.index(name), glossary.feature(name)
    group = glossary.feature(background.groups.names[background.groups.owners[column]])
    mark = group.protected if entry.protected is None else entry.protected
    if mark is not None:
        return "marked in the glossary" if mark is True else None
    categories = background.profiles[column].categories
    texts = [one for one in categories if isinstance(one, str) and not entry.phrase_of(one)]
    texts *= len(categories) <= _MOST_CATEGORIES
    return basis_of([name, entry.label or ""], [*texts, *entry.values.values()])
