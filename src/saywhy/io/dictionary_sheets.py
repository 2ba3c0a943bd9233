"""One sheet of a data dictionary, with a line for each column or for each code."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

from saywhy.data.dictionary import Variable
from saywhy.data.glossary import Protected
from saywhy.errors import GlossaryError, listed
from saywhy.io.dictionary_codes import Pairs, apart_from_codes, codes_in, pairs_in
from saywhy.io.dictionary_headers import plain, roles_of
from saywhy.io.totals import Line

Row = list[str]  # a tidy cell for each header, and then an empty one

_NOWHERE = -1  # the place of that empty cell, for a column that the sheet lacks
_TITLE_LINES = 30
_BLANKS = "-", "--", "–", "—", "n/a"
_TICKS = "yes", "y", "true", "x", "m", "1"
_NO_CODES = "yes", "y", "true", "no", "n", "false", "none", "allowed", "blank", "empty"
_COUNTER = re.compile(r"\d*|[A-Z]{1,2}")
_ONE_CODE = re.compile(r"-?[\w.]*")
_GAP_CODE = re.compile(r"0|[6-9]+\d?0*")


def variables_in(lines: Iterable[Line]) -> list[Variable]:
    """Nothing if no line near the top is a dictionary's header."""
    filled = ((number, row) for number, row in lines if any(map(str.strip, row)))
    for _, header in islice(filled, _TITLE_LINES):
        if "name" in (roles := roles_of(header)) and len(roles) > 1:
            width = len(header)
            sheet = _Sheet(
                header, [_row(*one, width) for one in filled if one[1][:width] != header]
            )
            return [sheet.variable(name, rows) for name, rows in sheet.by_name.items()]
    return []


def _row(number: int, cells: list[str], width: int) -> Row:
    if "".join(cells[width:]).strip():
        raise GlossaryError(
            f"line {number} has more cells than the header. Put quotes around any cell that holds "
            "the separator."
        )
    tidy = (unicodedata.normalize("NFC", cell.strip().replace("\xa0", " ")) for cell in cells)
    return ["" if cell.lower() in _BLANKS else cell for cell in tidy] + [""] * (width + 1)


class _Sheet:
    def __init__(self, header: list[str], rows: list[Row]) -> None:
        self._header, self._rows = header, rows
        self._roles = roles = roles_of(header)
        # Beside a column of names, another may number the variables.
        named = (at for at in roles["name"] if not all(map(_COUNTER.fullmatch, self._column(at))))
        self._name = next(named, roles["name"][0])
        self.by_name, name = dict[str, list[Row]](), ""
        for row in rows:
            if name := row[self._name] or name:  # one with no name goes on from the one above
                self.by_name.setdefault(name, []).append(row)
        others = [at for at in roles["name"] if at != self._name and plain(header[at]) == "name"]
        self._texts, self._lists = roles["label"] + roles["description"] + others, roles["codes"]
        self._code, self._meaning = self._long_form()
        for place in roles["meaning"]:
            is_of_codes = not plain(header[place]).startswith("meaning")
            (self._lists if is_of_codes else self._texts).append(place)
        self._texts.append(self._meaning)  # on a line with no code
        # The column of gaps may mark the codes that stand for one, and not list them.
        marks = {cell.lower() for place in roles["missing"][:1] for cell in self._column(place)}
        is_marked = self._code != _NOWHERE and not marks.isdisjoint(_TICKS)
        self._has_ticks = is_marked and marks <= {*_TICKS, *_NO_CODES, "", "0"}
        self._require_missing_codes()

    def variable(self, name: str, rows: list[Row]) -> Variable:
        uncoded = [row for row in rows if not _is_code(row[self._code])]
        pairs = [
            (code, row[self._meaning])
            for row in rows
            if row[self._meaning] and _is_code(row[self._code])
            for code in _codes(row[self._code])
        ]
        descriptions = []
        for place in dict.fromkeys([*self._texts, *self._lists]):
            own = uncoded if place in (self._code, self._meaning) else rows
            description, found = self._read(name, place, own)
            descriptions.append(description)
            pairs += found
        return Variable(
            name,
            tuple(filter(None, descriptions)),
            _first(rows, self._roles["unit"]),
            _meanings(name, pairs),
            tuple(dict.fromkeys(code for row in rows for code in self._missing(row))),
            _protected(_first(rows, self._roles["protected"]).lower()),
        )

    def _long_form(self) -> tuple[int, int]:
        """The places of a code and of its meaning, where each code has a line."""
        meanings = self._roles["meaning"]
        for code in self._lists + meanings:
            groups = [[r for r in rows if _is_code(r[code])] for rows in self.by_name.values()]
            for place in meanings + sorted(self._texts, key=lambda at: at < code) + self._lists:
                if place != code and any(len({r[place] for r in own} - {""}) > 1 for own in groups):
                    return code, place
            are_codes = any(groups) and all(map(_ONE_CODE.fullmatch, self._column(code)))
            if are_codes and code in self._lists and meanings:
                return code, meanings[0]
        return _NOWHERE, _NOWHERE

    def _read(self, name: str, place: int, rows: list[Row]) -> tuple[str, Pairs]:
        """A description and a list of codes, either of which may go on over several lines."""
        cells = list(dict.fromkeys(row[place] for row in rows if row[place]))
        text, pairs = apart_from_codes("\n".join(cells))
        if place not in self._texts:
            listed_alone = pairs_in("\n".join(cells))
            return "", listed_alone if listed_alone[1:] else pairs or listed_alone
        named = {row[place] for row in rows if row[self._name]}
        for cell in (cell for cell in cells[1:] if f"\n{cell}\n" in f"{text}\n"):
            if cell in named:
                raise GlossaryError(
                    f"{name!r} has several lines that differ under {self._header[place]!r}: "
                    f"{listed([cells[0], cell])}. If these are the meanings of codes, give the "
                    "codes in a column headed 'code'. Otherwise keep one line."
                )
            if cell[0].isupper():  # the title of the next section
                text = text.replace(f"\n{cell}", "")
        return text, pairs

    def _missing(self, row: Row) -> list[str]:
        cells = [row[place] for place in self._roles["missing"]]
        if row[self._code] and any(cell.lower() in _TICKS for cell in cells):
            return codes_in(row[self._code]) if row[self._meaning] and self._has_ticks else []
        cells = [cell for cell in cells if cell.lower() not in _NO_CODES and "%" not in cell]
        return [] if self._has_ticks else [code for cell in cells for code in codes_in(cell)]

    def _require_missing_codes(self) -> None:
        """Summaries of a table count the gaps under the same header."""
        for place in self._roles["missing"]:
            cells = self._column(place)
            numbers = [cell for cell in cells if cell]
            if "code" in plain(self._header[place]) or not all(map(str.isdecimal, numbers)):
                continue
            are_codes = all(map(_GAP_CODE.fullmatch, numbers)) and not (all(cells) and "0" in cells)
            if not (are_codes or self._has_ticks):
                raise GlossaryError(
                    f"the numbers under {self._header[place]!r} may be codes for a gap, or counts "
                    "of gaps. Head the column 'missing codes' or 'missing count'."
                )

    def _column(self, place: int) -> list[str]:
        return [row[place] for row in self._rows]


def _first(rows: list[Row], places: list[int]) -> str:
    return next((row[place] for row in rows for place in places if row[place]), "")


def _protected(mark: str) -> Protected:
    """Any word but a "no" marks it, such as the name of the basis."""
    if not mark:
        return None
    return "permitted" if mark == "permitted" else mark not in ("no", "n", "false", "0")


def _codes(cell: str) -> list[str]:
    """A line may give one meaning to several numbers."""
    is_several = re.fullmatch(r"\d+(, \d+)+", cell)
    return cell.split(", ") if is_several else [cell.strip("\"'").replace("−", "-")]


def _is_code(cell: str) -> bool:
    return bool(cell) and not pairs_in(cell)


def _meanings(name: str, pairs: Pairs) -> dict[str, str]:
    found: dict[str, str] = {}
    for code, meaning in pairs:
        if found.setdefault(code, meaning).casefold() != meaning.casefold():
            raise GlossaryError(
                f"the code {code!r} of {name!r} means both {found[code]!r} and {meaning!r}. "
                "Keep one."
            )
    return found
