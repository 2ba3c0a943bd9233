"""What a lender's statement of a reason asserts, so that it is sent only where that is true."""

import re

from saywhy.data.glossary import Glossary
from saywhy.data.messages import Assertion, Cited
from saywhy.language.words import PREPOSITIONS, name_words, word_set

_LOW = r"low(er)?|few(er)?|little|small(er)?|short(er)?|thin|young|new|recent(ly)?|early"
_HIGH = r"high(er)?|many|much|large(r)?|long(er)?|heavy|frequent|old|big|great|late"
_NOT = r"(not|\w+n['’]t)\b.*\b"
# The first that fits is taken. A statement that fits none, such as "Bankruptcy", says there is one.
_ASSERTIONS: list[tuple[Assertion, str]] = [
    ("missing", r"missing(?! (a )?payments?)|unknown|unavailable|incomplete|unverified"),
    ("missing", rf"({_NOT}|unable to )(verif|confirm|provided|recorded|given|stated|supplied)\w*"),
    ("low", rf"too ({_LOW})"),
    ("high", rf"too ({_HIGH})"),
    ("high", rf"{_NOT}(({_LOW}) enough|as ({_LOW}))"),
    ("low", rf"{_NOT}(enough|sufficient|adequate|as ({_HIGH}))|insufficient|inadequate|minimum"),
    ("high", r"excess(ive)?|exceeds?|maximum"),
    ("low", r"low(er)?|limited|few(er)?|little|small(er)?|short(er)?|thin|below|under|less"),
    ("high", r"high(er)?|many|large(r)?|long(er)?|heavy|frequent|numerous|above|over"),
    ("none", r"no|not|\w+n['’]t|without|lack(s|ing)?"),
    (None, r"length|time|number|amount|level|ratio|proportion|type|value|age|history|performance"),
]
_PATTERNS = [(kind, re.compile(rf"\b({words})\b(?!-)", re.I)) for kind, words in _ASSERTIONS]
_OF_THE_DATE_ITSELF = re.compile(r"\b(early|late)\b", re.I)
_OPPOSITE: dict[Assertion, Assertion] = {"low": "high", "high": "low"}
_YARDSTICK = re.compile(r"(?i)\b(?:for|relative to|in relation to|compared|against|given)\b")
_EMPTY = PREPOSITIONS | word_set("the a an your is are too and or")


def cited(key: str, glossary: Glossary) -> list[Cited]:
    """A code's statements, the general one last."""
    code = glossary.reason_codes[key]
    own: dict[str, Assertion] = {}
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
            of_a_date=_of_a_date(words, asserts),
            about=_about(words, code.features, glossary),
            is_general=words == code.statement,
        )
        for words, asserts in own.items()
    ]


def _asserted(statement: str) -> Assertion:
    return next((kind for kind, pattern in _PATTERNS if pattern.search(statement)), "present")


def _of_a_date(statement: str, asserts: Assertion) -> Assertion:
    """Words of size speak of the time since: a short history has a late start."""
    said = _asserted(statement)
    if asserts not in _OPPOSITE or said not in _OPPOSITE:
        return asserts
    return said if _OF_THE_DATE_ITSELF.search(statement) else _OPPOSITE[said]


def _about(statement: str, features: tuple[str, ...], glossary: Glossary) -> tuple[str, ...]:
    """Those that it names best. In "debts are too large for your income", the income is not."""
    subject, *yardstick = map(_stems, _YARDSTICK.split(statement, 1))
    stems = {name: _stems(f"{name} {glossary.feature(name).label or ''}") for name in features}
    best = max(len(own & subject) for own in stems.values())
    named = [name for name in features if best and len(stems[name] & subject) == best]
    others = [name for name in features if not (yardstick and stems[name] <= yardstick[0])]
    return tuple(named or others or features)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:6] for word in name_words(text) if word not in _EMPTY}
