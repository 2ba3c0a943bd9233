"""One sheet of a data dictionary, with a line for each column or for each code."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice

from saywhy.data.dictionary import Variable
from saywhy.data.glossary import Protected
from saywhy.errors import GlossaryError, listed
from saywhy.io.dictionary_codes import Pairs, apart_from_codes, codes_in, pairs_in
from saywhy.io.dictionary_headers import Role, plain, roles_of

Line = tuple[int, list[str]]

_TITLE_LINES = 30
_BLANKS = "", "-", "--", "–", "—", "n/a"
_TICKS = "yes", "y", "true", "x", "m", "1"
_NO_CODES = "yes", "y", "true", "no", "n", "false", "none", "allowed", "blank", "empty"
_COUNTER = re.compile(r"\d*|[A-Z]{1,2}")
_ONE_CODE = re.compile(r"-?[\w.]*")
_GAP_CODE = re.compile(r"0|[6-9]+\d?0*")


def variables_in(lines: Iterable[Line]) -> list[Variable] | None:
    """None if no line near the top is a dictionary's header."""
    filled = ((number, row) for number, row in lines if any(map(str.strip, row)))
    for _, header in islice(filled, _TITLE_LINES):
        if "name" in (roles := roles_of(header)) and len(roles) > 1:
            body = [line for line in filled if line[1][: len(header)] != header]
            return list(_Sheet(header, roles, body).variables())
    return None


class _Sheet:
    def __init__(self, header: list[str], roles: dict[Role, list[int]], body: list[Line]) -> None:
        self._header, self._roles, self._body = header, roles, body
        self._name = self._names()
        self._lines = self._by_name()
        self._texts = [*roles.get("label", ()), *roles.get("description", ())]
        self._texts += [place for place in roles["name"] if plain(header[place]) == "name"]
        self._texts = [place for place in self._texts if place != self._name]
        self._lists = roles.get("codes", [])
        self._code, self._meaning = self._long_form()
        for place in roles.get("meaning", ()):
            is_of_codes = not plain(header[place]).startswith("meaning")
            (self._lists if is_of_codes else self._texts).append(place)
        if self._meaning is not None and self._meaning not in self._texts:
            self._texts.append(self._meaning)  # on a line with no code
        self._require_missing_codes()

    def variables(self) -> Iterator[Variable]:
        for name, lines in self._lines.items():
            coded = {line[0]: line for line in lines if _is_code(_cell(line, self._code))}
            pairs = [
                (code, meaning)
                for line in coded.values()
                if (meaning := _cell(line, self._meaning))
                for code in _codes(_cell(line, self._code))
            ]
            descriptions = []
            for place in dict.fromkeys([*self._texts, *self._lists]):
                is_taken = place in (self._code, self._meaning)
                own = [line for line in lines if not (is_taken and line[0] in coded)]
                description, found = self._read(name, place, own)
                descriptions += [description] if description else []
                pairs += found
            units = [_cell(line, place) for line in lines for place in self._roles.get("unit", ())]
            yield Variable(
                name,
                tuple(descriptions),
                next(filter(None, units), ""),
                _meanings(name, pairs),
                tuple(dict.fromkeys(code for line in lines for code in self._missing(line))),
                self._protected(lines),
            )

    def _names(self) -> int:
        """Beside a column of names, another may number the variables."""
        places = self._roles["name"]
        named = (place for place in places if not all(map(_COUNTER.fullmatch, self._of(place))))
        return next(named, places[0])

    def _by_name(self) -> dict[str, list[Line]]:
        """A line with no name goes on from the one above, as under a merged cell."""
        found, name = dict[str, list[Line]](), ""
        for line in self._body:
            if "".join(line[1][len(self._header) :]).strip():
                raise GlossaryError(
                    f"line {line[0]} has more cells than the header. Put quotes around any cell "
                    "that holds the separator."
                )
            if name := _cell(line, self._name) or name:
                found.setdefault(name, []).append(line)
        return found

    def _long_form(self) -> tuple[int | None, int | None]:
        """The places of a code and of its meaning, where each code has a line."""
        places = [*self._lists, *self._roles.get("meaning", ())]
        for code in places:
            groups = [
                [line for line in lines if _is_code(_cell(line, code))]
                for lines in self._lines.values()
            ]
            others = [*self._roles.get("meaning", ()), *sorted(self._texts, key=lambda p: p < code)]
            others = [place for place in [*others, *self._lists] if place != code]
            for place in others:
                if any(len({_cell(line, place) for line in own} - {""}) > 1 for own in groups):
                    return code, place
            are_codes = any(groups) and all(map(_ONE_CODE.fullmatch, self._of(code)))
            if are_codes and code in self._lists and "meaning" in self._roles:
                return code, self._roles["meaning"][0]
        return None, None

    def _read(self, name: str, place: int, lines: list[Line]) -> tuple[str, Pairs]:
        """A description and a list of codes, either of which may go on over several lines."""
        cells = [cell for cell in dict.fromkeys(_cell(line, place) for line in lines) if cell]
        text, pairs = apart_from_codes("\n".join(cells))
        if place not in self._texts:
            listed_alone = pairs_in("\n".join(cells))
            return "", listed_alone if listed_alone[1:] else pairs or listed_alone
        named = {_cell(line, place) for line in lines if _cell(line, self._name)}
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

    def _missing(self, line: Line) -> list[str]:
        cells = [_cell(line, place) for place in self._roles.get("missing", ())]
        if (code := _cell(line, self._code)) and any(cell.lower() in _TICKS for cell in cells):
            return codes_in(code) if _cell(line, self._meaning) and self._are_ticks() else []
        cells = [cell for cell in cells if cell.lower() not in _NO_CODES and "%" not in cell]
        return [] if cells and self._are_ticks() else [c for cell in cells for c in codes_in(cell)]

    def _protected(self, lines: list[Line]) -> Protected:
        """Any word but a "no" marks it, such as the name of the basis."""
        cells = (
            _cell(line, at).lower() for line in lines for at in self._roles.get("protected", ())
        )
        if not (mark := next(filter(None, cells), None)):
            return None
        return "permitted" if mark == "permitted" else mark not in ("no", "n", "false", "0")

    def _are_ticks(self) -> bool:
        """Whether the column marks the codes that stand for a gap, and does not list them."""
        cells = {cell.lower() for cell in self._of(self._roles["missing"][0])}
        is_marked = self._code is not None and not cells.isdisjoint(_TICKS)
        return is_marked and cells <= {*_TICKS, *_NO_CODES, "", "0"}

    def _require_missing_codes(self) -> None:
        """Summaries of a table count the gaps under the same header."""
        for place in self._roles.get("missing", ()):
            cells = self._of(place)
            numbers = [cell for cell in cells if cell]
            if "code" in plain(self._header[place]) or not all(map(str.isdecimal, numbers)):
                continue
            are_codes = all(map(_GAP_CODE.fullmatch, numbers)) and not (all(cells) and "0" in cells)
            if not (are_codes or self._are_ticks()):
                raise GlossaryError(
                    f"the numbers under {self._header[place]!r} may be codes for a gap, or counts "
                    "of gaps. Head the column 'missing codes' or 'missing count'."
                )

    def _of(self, place: int) -> list[str]:
        return [_cell(line, place) for line in self._body]


def _cell(line: Line, place: int | None) -> str:
    cell = "" if place is None else "".join(line[1][place : place + 1]).strip()
    cell = unicodedata.normalize("NFC", cell.replace("\xa0", " "))
    return "" if cell.lower() in _BLANKS else cell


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
