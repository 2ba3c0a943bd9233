"""Which column of a data dictionary holds what, by the headers that people use."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from saywhy.language.words import spaced

Role = Literal["name", "label", "description", "unit", "codes", "meaning", "missing", "protected"]

_OWNER = "(?:variable|var|field|column|col|feature|attribute|item|(?:data )?element|predictor)s?"
_VALUE = "(?:value|code|category|level|response|answer|option|choice)s?"
_KIND = "(?:allowed|allowable|permitted|permissible|possible|valid|accepted|coded|response|answer)"
# The first that fits is taken.
_HEADERS: tuple[tuple[Role, str], ...] = (
    ("name", f"{_OWNER}(?: {_OWNER})? ?name|name (?:of|in) (?:the )?(?:{_OWNER}|data(?:set)?)"),
    ("name", f"{_OWNER}(?: {_OWNER})?|(?:technical|physical|column) (?:name|header|heading)"),
    ("name", f"names?|header|{_OWNER} (?:id|code)"),
    ("label", f"(?:{_OWNER} ?)?(?:label|title|caption)s?|short description"),
    ("label", "(?:display|friendly|business|readable|full|long|logical|descriptive|plain) name"),
    ("description", f"(?:{_OWNER} |long |full )?(?:descriptions?|desc|definitions?|explanation)"),
    ("description", f"{_OWNER} meaning|question(?: text| wording)?|details|what it (?:is|means)"),
    ("unit", "(?:measurement )?units?(?: of measure(?:ment)?)?|uo ?m|currency"),
    ("meaning", f"meanings?|decode|{_VALUE} (?:label|meaning|description|definition|name|text)s?"),
    ("missing", "(?:missing|null|na)(?: data)?(?: values?)?(?: codes?)?|(?:user|code for) missing"),
    ("protected", "(?:is )?protected(?: (?:attribute|class|characteristic|feature|basis))?"),
    ("codes", f"(?:{_KIND} )?(?:values?|codes?|categories|levels|responses|options|choices)"),
    ("codes", f"{_VALUE}(?: {_VALUE}| labels| meanings| range| list| set)|range (?:of )?values"),
    ("codes", "coding|encoding|codelist|key|legend|level|choices calculations slider labels"),
)


def plain(header: str) -> str:
    """From "Unit(s)" to "unit", and from "Values / Codes" to "values codes"."""
    words = re.findall(r"[^\W_]+", spaced(re.sub(r"\(.*?\)", "", header[:100])).lower())
    return " ".join(word for word in words if word not in ("and", "or"))


def roles_of(header: Sequence[str]) -> dict[Role, list[int]]:
    """The places of each role's columns, the likeliest first."""
    found: dict[Role, list[int]] = defaultdict(list)
    left = dict(enumerate(map(plain, header)))
    for role, pattern in _HEADERS:
        for place in [place for place, words in left.items() if re.fullmatch(pattern, words)]:
            found[role].append(place)
            del left[place]
    return found
