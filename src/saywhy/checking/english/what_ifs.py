"""Reads a sentence on what would change the prediction."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from saywhy.checking.english.grammar import Replaced, Rule, rules, scan
from saywhy.checking.english.names import Name
from saywhy.checking.english.statements import Statements
from saywhy.checking.english.tokens import Match, Token
from saywhy.data.messages import Mention, Score, Span, WhatIf

_OF_A_RESULT = "goal", "is_close", "is_likely"
_OF_A_CHANGE = "value", "phrase", "former", "level", "is_denied"


def read_what_if(statements: Statements, names: Sequence[Name]) -> bool:
    """False if it is none, or says more than a what-if can."""
    sentence, discourse = statements.sentence, statements.discourse
    said, spans, read = dict[str, Any](), dict[str, Span](), list[Token]()

    def result(rule: Rule, match: Match) -> Replaced:
        if (fields := statements.fields(match)) is None:
            return None
        own = {key: value for key, value in fields.items() if key in _OF_A_RESULT}
        own |= {"label": fields["outcome"]} if match["outcome"] else {}
        if figure := fields.get("figure"):
            label = own.get("label", fields.get("label", discourse.label))
            score = Score(label=label, figure=figure, side=fields.get("side"), span=match.span)
            own["score"] = replace(score, spans=match.spans("figure", "label"))
            own["estimate"] = figure if discourse.facts.is_regression else None
        if own.keys() & said.keys():
            return None
        said.update(own)
        spans.update(match.spans("goal", "outcome"))
        read.append(match.as_token("SAID"))
        return read[-1:], len(match.tokens)

    left = scan(rules("result", sentence.setting), sentence.tokens, result)
    changes = tuple(filter(None, map(_change, names)))
    if len(changes) < len(names) or any(token.kind == "WOULD" for token in left):
        return False
    spans = {key.replace("outcome", "label"): span for key, span in spans.items()}
    what_if = WhatIf(changes=changes, **said, span=(sentence.start, sentence.end), spans=spans)
    statements.reading.say(what_if, *read, *(token for name in names for _, token in name.details))
    return True


def _change(name: Name) -> Mention | None:
    """Its details as one, if they only give the new value and the former."""
    change = name.mention()
    for detail, _ in name.details:
        said = {key: value for key in _OF_A_CHANGE if (value := getattr(detail, key))}
        says_more = detail.meaning != Mention(feature=name.feature, **said).meaning
        if says_more or any(getattr(change, key) for key in said):
            return None
        span = min(change.span[0], detail.span[0]), max(change.span[1], detail.span[1])
        change = replace(change, **said, span=span, spans={**change.spans, **detail.spans})
    return change
