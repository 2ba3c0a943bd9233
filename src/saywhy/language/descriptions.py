"""From a dictionary's description of a column to its label and unit, where they are sure."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from saywhy.language.names import TIME_UNITS, humanized, is_opaque, is_reserved
from saywhy.language.nouns import is_countable
from saywhy.language.words import (
    PERSONS,
    PREPOSITIONS,
    head_of,
    is_clause,
    is_plural,
    with_article,
    word_set,
)

SHORT, LONGEST = 8, 14  # words of a label; the longer where the column's own name will not do
# A slash that means "or", unlike those of "km/h", "24/7" and "drinks/week".
OR = r"(?<=[a-z]{3})(?<!\band)/(?=[A-Za-z][a-z]{2})(?!(?:hour|day|week|month|year)\b)"

_SIGNS = {
    **dict.fromkeys(("$", "us$", "usd", "dollar", "dollars", "us dollars"), "$"),
    **dict.fromkeys(("€", "eur", "euro", "euros"), "€"),
    **dict.fromkeys(("£", "gbp", "pounds sterling"), "£"),
    **dict.fromkeys(("₹", "inr", "rupees"), "₹"),
}
_SPELLINGS = {"yr": "years", "yrs": "years", "hr": "hours", "hrs": "hours", "min": "minutes"}
_SPELLINGS |= {"mins": "minutes", "s": "seconds", "sec": "seconds", "secs": "seconds"}
_SPELLINGS |= {"celsius": "°C", "degrees celsius": "°C", "fahrenheit": "°F", "degrees c": "°C"}
_SPELLINGS |= {"degrees fahrenheit": "°F"} | {unit[:-1]: unit for unit in TIME_UNITS}
_UNITS = TIME_UNITS | word_set(
    "mm cm m km kg g mg ml l ms mph kph rpm psi bar kpa hpa kw kwh mw hz db ppm bpm mmhg kcal lb "
    "lbs oz ft sqft mb gb dm chf jpy cad aud sek nok dkk pln brl cny zar yen cents pence pounds "
    "metres meters kilometres kilometers centimetres centimeters millimetres millimeters miles "
    "feet inches grams kilograms tonnes tons litres liters gallons acres hectares degrees watts "
    "k nm volts calories points knots decibels bytes"
)
_MEASURE = re.compile(
    r"(?:square|cubic|sq\.?) \S+|mm hg|%( of .+)?|°.+|[a-zµμ]{1,5}[2²3³]|\S+ per \w+"
    r"|(?!m/f|f/m)(?:mu )?[a-zµμ$€£]{1,5} ?/ ?[a-z]{1,5}\^?[2²3³]?"
)
_SCALE = re.compile(r"(?<![\d,])(?:1,?|')?000'?s\b|(?<![\d,])'?000\b")
_SCALED = re.compile(rf"(?i)^\S*(?:{_SCALE.pattern})|^(?:\S+ (?:of )?)?(?:thousand|[mb]illion)")
# What a dictionary says of a column's type or role, where a unit or a remark might stand.
_TYPES = word_set(
    "numeric numerical number numbers integer int float decimal real double continuous discrete "
    "count counts categorical category nominal ordinal binary boolean bool flag qualitative "
    "quantitative string text char date datetime code coded id none na unitless dimensionless "
    "ratio score index scale optional required target label derived y/n yes/no n/a"
)
_LEAD = re.compile(
    r"(?i)^(?:(?:this (?:\w+ )?)?(?:indicates|shows|gives|holds|contains|represents|describes) )?"
    r"(?:(?:the|an?|your) )?"
)
_REMARK = re.compile(r"(?i)(?<!\bno)(?<!\bavg|\bnum)(?<!\b\w)\. |[;:] | [-–—] |(?<=\?) ")
_CAPITALIZED = re.compile(r"\w[^A-Z\d/-]+(?:[-/]\w[^A-Z\d/-]+)*")
_WHOSE = f"(?:the |this |each |an? )?(?:{'|'.join(PERSONS)})"
_EVENT = r"(?:last|first|latest|previous|next)(?: \w+){1,2}"
_QUESTION = re.compile(
    r"(?i)(?:whether|if|is|are|was|were|has|have|had|do|does|did|how|what|when|where|which|who|why"
    r"|can|will|would|please|true|1 if|flag|indicator|see|same as|tbd|todo|measures|records|counts"
    r"|tracks|captures|identifies|denotes|specifies|refers|\w+ed (?:to|for|by|from|as|on)"
    r"|.* (?:how|whether|if))\b"
)


class Naming(NamedTuple):
    label: str | None = None
    unit: str = ""
    prefix: str = ""


def naming(name: str, descriptions: Sequence[str], unit: str, *, is_moment: bool = False) -> Naming:
    """`unit` is what the dictionary gives apart from the descriptions."""
    parts = [_parts(description) for description in descriptions]
    labels = [_label(name, _since(words, is_moment)) for words, _ in parts]
    label = next(filter(None, labels), None)
    is_stated = re.fullmatch(r"(?!.*(?i:yy|=)).*([^\W\d]|[%$€£₹°]).*", unit) and not _is_type(unit)
    unit = (_unit(unit) or unit) if is_stated else next((own for _, own in parts if own), "")
    said = label or (humanized(name) or [name])[0]
    if _SCALED.search(unit):  # "5 million" would be read as one number, and "5 $000s" as none
        return Naming(f"{said} in {_SCALE.sub(' thousands', unit).strip()}")
    if (said, unit) == ("age", "years") or unit in said.split():
        unit = ""  # "aged 30" and "the number of days (3)" need none
    sign, slash, per = re.sub(" per ", "/", unit).partition("/")
    if prefix := _SIGNS.get(sign.strip().lower()):
        return Naming(label, f"per {per.strip()}" if slash else "", prefix)
    return Naming(label, unit)


def of_question(question: str) -> str | None:
    """A label, without the mark that would end the sentence around it."""
    is_short = re.fullmatch(r'[^"‘?]+\?', question) and len(question.split()) <= LONGEST
    return f"the answer to ‘{question[:-1]}’" if is_short else None


def main_part(description: str) -> str:
    """Without its remarks, brackets and unit."""
    return _parts(description)[0]


def _parts(description: str) -> tuple[str, str]:
    units: list[str] = []

    def bracket(found: re.Match[str]) -> str:
        """Only a bracket that narrows the name stays: "income (before tax)"."""
        before, inside = found[1], found[2].strip()
        units.extend(filter(None, map(_unit, re.split(r"[,;] | (?:at|on) ", inside))))
        if units or _is_type(inside) or not re.fullmatch(r"[a-z]+( [a-z]+){0,2}", inside):
            return before
        if " " not in inside:
            return before if is_plural(inside) else f"{inside} {_lowered(before)}"
        return f"{before} {inside}" if inside.split()[0] in PREPOSITIONS else before

    text = " ".join(description[:500].split())
    text = re.sub(r"^(?:[A-Z]{1,2}\d+[a-z]?[.:)]?|\d+[.)]) ", "", text)  # a question's number
    text = re.sub(r"^(?:\((\w+)\) ?)", lambda f: "" if _is_type(f[1]) else f[0], text)
    for _ in range(3):
        text = re.sub(r"^([^([]*?) ?[([]([^)\]]*)[)\]]?", bracket, text)
    text, *remarks = _REMARK.split(text)
    text = re.split(r",? (?:e\.g\.|i\.e\.|such as )|, (?:which|where|from|including) ", text)[0]
    text = text.rstrip(" .,:;")
    units += filter(None, map(_unit, remarks))
    for found in re.finditer(r",? (?:measured |expressed )?(?:in|as an?) |, ", text):
        rest = text[found.end() :]
        measure, *after = re.split(r"(?= (?:at|on|of the|since|during|when) )", rest, maxsplit=1)
        for own, others in (rest, []), (measure, after):
            if unit := _unit(own):
                return "".join([text[: found.start()], *others]), unit
    return text, next(iter(units), "")


def _unit(words: str) -> str:
    words = re.sub(r"(?i)^(?:measured |expressed )?in ", "", words.strip().rstrip("."))
    words = re.sub(r"(?i)^(?:per ?cent(?:age)?|pct)\b(?! points)", "%", words)
    lower = words.lower()
    if lower in _SPELLINGS or _is_type(lower):
        return _SPELLINGS.get(lower, "")
    if lower in _UNITS or lower in _SIGNS or _MEASURE.fullmatch(lower) or _SCALED.search(lower):
        return lower if words.istitle() and len(words) > 3 else words
    return ""


def _is_type(words: str) -> bool:
    return words.lower() in _TYPES


def _since(text: str, is_moment: bool) -> str:
    """A column "Employment since" holds either a date or a length of time."""
    if not (found := re.fullmatch("(.+) since", _lowered(text))):
        return text
    if found[1] in PERSONS:
        return f"{'start' if is_moment else 'time'} as {with_article(found[1])}"
    return f"{'start' if is_moment else 'length'} of {found[1]}"


def _label(name: str, text: str) -> str | None:
    text = _lowered(_LEAD.sub("", text))
    if "?" in text or _QUESTION.match(text):
        return None
    for pattern, plainer in (
        (rf"^{_WHOSE}(?:['’]s|s['’]) |(?:,? and)? (?:of|for|by) (?:the|this|each) {_WHOSE}$", ""),
        (rf"(?<!number) of {_WHOSE}$", ""),
        (r"^(?:#|no\.?|num\.?|nr\.?|count) of |^# ", "number of "),
        (r"^avg\.? ", "average "),
        (r" (?:that |which )?(?:have )?(?:passed|elapsed)(?: by)? (?:after|since) ", " since "),
        (r"^status of (?:the )?((?:[\w-]+ ){0,2}[\w-]+)$", r"\1 status"),
        (r"\b(month|day|hour|week) of (?=(?:year|month|week|day)$)", r"\1 of the "),
        (rf"^({_EVENT}) (duration|outcome|result|(?:month|day) of the \w+)$", r"\2 of the \1"),
        (r"\bmonth of the year\b", "month"),
        (f"(?<=[a-z]{{3}}) / (?=[a-z]{{3}})|{OR}", " or "),
        (rf", (?=(?:{'|'.join(PREPOSITIONS)}) )", " "),
    ):
        text = re.sub(pattern, plainer, text)
    words = text.split()
    is_count = text.startswith("number of ")
    is_needed = is_opaque(name) or is_count  # few names say what is counted
    is_noun = is_count or not (is_clause(re.split(" since ", text)[0]) or is_reserved(text))
    is_plain = re.fullmatch(r"[^\W_][^\"=<>,()_]*", text) and not _is_type(text)
    is_sure = is_noun and is_plain and len(words) <= (LONGEST if is_needed else SHORT)
    first, *others = re.split(" or | and ", text)
    takes_the = others and " of " not in text and is_countable(head_of(first))
    return "the " * bool(takes_the) + text if is_sure and text != name else None


def _lowered(text: str) -> str:
    """A heading's capitals go. Those of acronyms stay, and of names inside a sentence."""
    words = text.split()
    if text.isupper() and len(text) > 5:
        return text.lower()
    is_heading = all(word[0].isupper() for word in words if len(word) > 4 and word[0].isalpha())
    is_heading &= not re.match(r"\S+ (to|from|near) ", text)  # "Distance to London"
    return " ".join(
        word.lower() if (is_heading or not place) and _CAPITALIZED.fullmatch(word) else word
        for place, word in enumerate(words)
    )
