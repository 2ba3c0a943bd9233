"""What a lender's statement of a reason asserts, so that it is sent only where that is true."""

import re
from typing import Literal

from saywhy.data.glossary import Glossary
from saywhy.data.messages import Cited
from saywhy.language.words import PREPOSITIONS, word_set

Assertion = Literal["low", "high", "missing"]

_ASSERTIONS: dict[Assertion, str] = {
    "missing": r"missing|unknown|unavailable|not (\w+ )?(provided|recorded|given|stated|supplied)",
    "low": r"low(er)?|insufficient|inadequate|limited|few(er)?|little|small(er)?|short(er)?|thin"
    r"|lack(s|ing)?|below|less|poor|weak|too (young|new|recent(ly)?)"
    r"|not (\w+ )?(enough|sufficient)",
    "high": r"high(er)?|excess(ive)?|exceeds?|many|much|large(r)?|long(er)?|above|heavy|frequent"
    r"|numerous|too (old|big|great)",
}
# "Long-term debt" asserts nothing.
_ASSERTION = re.compile(
    "|".join(rf"\b(?P<{key}>{words})\b(?!-)" for key, words in _ASSERTIONS.items()), re.IGNORECASE
)
_YARDSTICK = re.compile(r"(?i)\b(?:for|relative to|in relation to|compared|against|given)\b")
_EMPTY = PREPOSITIONS | word_set("the a an your is are too and or")


def cited(key: str, glossary: Glossary) -> list[Cited]:
    """A code's statements, the general one last."""
    code = glossary.reason_codes[key]
    own: dict[str, Assertion | None] = {}
    particular: list[tuple[str | None, Assertion]]
    particular = [(code.too_low, "low"), (code.too_high, "high"), (code.missing, "missing")]
    for words, asserts in particular:
        if words:  # the same words for two sides assert neither
            own[words] = None if words in own else asserts
    if code.statement:
        own.setdefault(code.statement, _asserted(code.statement))
    return [
        Cited(
            code=key,
            statement=words.rstrip(".!"),
            asserts=asserts,
            about=_about(words, code.features, glossary),
        )
        for words, asserts in own.items()
    ]


def _asserted(statement: str) -> Assertion | None:
    found = _ASSERTION.search(statement)
    return next((key for key in _ASSERTIONS if found and found[key]), None)


def _about(statement: str, features: tuple[str, ...], glossary: Glossary) -> tuple[str, ...]:
    """In "debts are too large for your income", the debts are large, and the income is not."""
    subject, *yardstick = map(_stems, _YARDSTICK.split(statement, 1))
    stems = {name: _stems(f"{name} {glossary.feature(name).label or ''}") for name in features}
    named = [name for name in features if stems[name] & subject]
    others = [name for name in features if not (yardstick and stems[name] <= yardstick[0])]
    return tuple(named or others or features)


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return {word.removesuffix("s")[:6] for word in words if word not in _EMPTY}
