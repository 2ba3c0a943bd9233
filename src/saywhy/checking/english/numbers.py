"""Numbers and dates as anyone may write them."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from saywhy.checking import figures
from saywhy.checking.english.tokens import Token
from saywhy.checking.english.vocabulary import read_data
from saywhy.data.messages import Figure, Moment
from saywhy.language.numbers import MAGNITUDES, MONTHS, WEEKDAYS

SCALES = MAGNITUDES | {"hundred": 100, "thousand": 1000, "k": 1000}
_SPELLED = read_data("measures.toml")["numbers"]
COMPOUND = rf"\b[a-z]+ty-(?:{'|'.join(word for word, n in _SPELLED.items() if 0 < n < 10)})\b"
_ANY = rf"(?:\d[\d.]*|{'|'.join(_SPELLED)})"
_FIRST_PART = re.compile(
    rf"\b{_ANY} (?:or|to|h|hours?|min|minutes?) $|[A-Z]-$|\b(?:last|next|past) $"
)
_GOES_ON = re.compile(
    rf"""\ (?:or|to|h|hours?|min|minutes?)\ {_ANY}k?\b | \ in\ (?:ten|five|100?)\b | \ and\ a\ half
    | \ times\ (?:as|the) | \ (?:{"|".join(SCALES)})\b
    | [A-Z]\b | [-–]\d | :\d\d | -\w+ly\b | \ ?[ap]\.?m\b""",
    re.VERBOSE,
)
_SIGNS = {"usd": "$", "dollars": "$", "eur": "€", "euros": "€", "gbp": "£", "jpy": "¥"}
_MONTH = "|".join(MONTHS)
_DAY = rf"""\d{{4}}-\d\d-\d\d | \d\d?\ (?:{_MONTH})\ \d{{4}} | (?:{_MONTH})\ \d\d?,\ \d{{4}}
    | (?:{"|".join(WEEKDAYS)})\b | (?<=\bin\ )(?:{_MONTH})\b"""
DATE = rf"\b(?:(?:{_DAY}) (?:\ at\ \d\d:\d\d)? | \d\d:\d\d\b)"


class Number(Struct, frozen=True, dict=True):
    digits: str
    scale: float = 1
    sign: str = ""
    prefix: str = ""
    unit: str = ""
    is_spelled: bool = False

    @cached_property
    def value(self) -> float:
        return self.figure().value

    def figure(
        self, scale: float = 1, *, bound: int = 0, is_hedged: bool = False, is_rough: bool = False
    ) -> Figure:
        """A rough one may have had digits cut off, or kept only its first."""
        size = figures.figure_of(self.digits, None, is_negative=False, is_share=scale == 0.01)
        value, low, high = size.value, size.low, size.high
        if is_rough and value:
            exact, unit = Decimal(self.digits), 0.01 if scale == 0.01 else 1
            step, round_step = (
                float(Decimal(10) ** int(one.as_tuple().exponent)) * unit
                for one in (exact, exact.normalize())
            )
            slack = max(step, round_step if is_hedged else min(round_step, value / 10)) * 0.500001
            cut = min(round_step, value * 0.176) if is_hedged else min(step, value / 9)
            low, high = value - slack, value + max(slack, cut * (1 - 1e-9))
        factor = self.scale * (1 if scale == 0.01 else scale) * (-1 if self.sign == "-" else 1)
        low, high = sorted((low * factor, high * factor))
        figure = Figure(value=value * factor, bound=bound, is_hedged=is_hedged, low=low, high=high)
        return figures.qualified(figure)

    def is_in(self, prefix: str, unit: str) -> bool:
        """Whether it has these, in the singular or the plural, or none."""
        prefixes = "", prefix.strip().casefold(), _SIGNS.get(unit.casefold())
        return self.unit in ("", *_forms(unit.casefold())) and self.prefix in prefixes


def figure_of(tokens: Sequence[Token], scale: float = 1, *, is_rough: bool = False) -> Figure:
    """The last token's, with the "about" or the "over" before it."""
    *before, last = tokens
    bound = sum(1 if token.meaning > 0 else -1 for token in before if token.kind == "COMPARE")
    is_hedged = any(token.kind == "ABOUT" for token in before)
    number: Number = last.meaning
    figure = number.figure(scale, bound=bound, is_hedged=is_hedged, is_rough=is_rough)
    return replace(figure, span=(tokens[0].start, last.end))


def in_unit(tokens: Sequence[Token], unit: str) -> list[Token]:
    """With the last one's minutes as seconds, if those are the unit."""
    *before, last = tokens
    if unit == "seconds" and (number := last.meaning).unit in _forms("minutes"):
        last = replace(last, meaning=replace(number, scale=60 * number.scale, unit=unit))
    return [*before, last]


def scales_in(description: str) -> list[float]:
    """What turns a number into the thousands or the millions that a column is in."""
    words = re.findall(r"[a-z]+", description.lower())
    return [1 / size for word, size in SCALES.items() if word in words or f"{word}s" in words]


def is_a_part(text: str, token: Token) -> bool:
    """Of a range, a time or a label: "two or three", "7 pm", "the last 3 months", "22B"."""
    is_second = _FIRST_PART.search(text, max(0, token.start - 16), token.start)
    return bool(is_second or _GOES_ON.match(text, token.end))


def fits(figure: Figure, truth: object) -> bool:
    """Only to tell what a number is said of."""
    return isinstance(truth, int | float) and figure.low <= truth <= figure.high


def pattern(prefixes: Iterable[str], units: Iterable[str]) -> str:
    def any_of(options: Iterable[str]) -> str:
        return "|".join(map(re.escape, sorted(set(options) - {""}, key=len, reverse=True)))

    units = ["%", "percent", "per cent", *(form for unit in units for form in _forms(unit))]
    units += _forms("minutes") * ("seconds" in units)
    return rf"""(?<![\w.,]) (?P<sign>(?<![%)])[-−+])?
        (?:(?P<prefix>{any_of([*map(str.strip, prefixes), *"$€£¥"])})\ ?)?
        (?P<digits>{figures.DIGITS} | \.\d{{1,30}}) (?!\d | (?:st|nd|rd|th)\b)
        (?:(?:\ (?!k))? (?P<scale>{"|".join(SCALES)})\b)?  # "297 K" is no thousands
        (?:\ ?(?P<unit>{any_of(units)})(?!\w))?
        (?:(?<=\ minutes)\ (?P<seconds>[1-5]?\d)\ seconds?\b)?"""


def _forms(unit: str) -> list[str]:
    return [re.sub(rf"^(\w{{3,}}){ending}\b", r"\1", unit) for ending in ("(?!)", "s", "es")]


def number_of(found: re.Match[str]) -> Number:
    groups = found.group("digits", "scale", "sign", "prefix", "unit")
    digits, scale, sign, prefix, unit = ((group or "").casefold() for group in groups)
    unit = "%" if unit in ("percent", "per cent") else unit
    sign = sign.replace("−", "-")
    digits = digits.replace(",", "")
    if found["seconds"] and not scale:
        digits, unit = str(60 * Decimal(digits) + int(found["seconds"])), "seconds"
    return Number(digits, SCALES.get(scale, 1), sign, prefix, unit)


def spelled(word: str) -> Number | None:
    values = [_SPELLED.get(part) for part in word.split("-")]
    return None if None in values else Number(str(sum(values)), is_spelled=True)


def moment_of(said: str) -> Moment:
    time = re.search(r"\d\d:\d\d", said)
    day = said[: time.start() if time else None].removesuffix(" at ").title()
    found = figures.DATE.match(re.sub(r"^(\w+) (\d+),", r"\2 \1", day))
    return Moment(
        date=figures.date_of(found) if found else day if day[:1].isdigit() else None,
        month=MONTHS.index(day) + 1 if day in MONTHS else None,
        weekday=WEEKDAYS.index(day) if day in WEEKDAYS else None,
        time=time and time[0],
    )
