"""Reads a sentence on what would change the prediction."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from saywhy.checking.english.grammar import Rule, rules, scan
from saywhy.checking.english.names import Name
from saywhy.checking.english.statements import Statements
from saywhy.checking.english.tokens import Match, Token
from saywhy.data.messages import Mention, Score, WhatIf

_OF_A_CHANGE = "value", "phrase", "former", "level", "is_denied"


def read_what_if(statements: Statements, names: Sequence[Name]) -> None:
    sentence, discourse = statements.sentence, statements.discourse
    said, spans, read = dict[str, Any](), dict[str, tuple[int, int]](), list[Token]()

    def result(rule: Rule, match: Match) -> tuple[Sequence[Token], int] | None:
        if (fields := statements.fields(match)) is None:
            return None
        if match["outcome"]:
            if said.setdefault("label", fields["outcome"]) != fields["outcome"]:
                return None
            said["is_likely"] = fields["is_likely"]
            spans.update({"label": span for span in match.spans("outcome").values()})
        if figure := fields.get("figure"):
            if "score" in said:
                return None
            label = fields.get("outcome", fields.get("label", discourse.label))
            place = {"span": match.span, "spans": match.spans("figure", "label")}
            said["score"] = Score(label=label, figure=figure, side=fields.get("side"), **place)  # type: ignore[arg-type]
            said["estimate"] = figure if discourse.facts.is_regression else None
        said.update({key: fields[key] for key in ("goal", "is_close") if key in fields})
        spans.update(match.spans("goal"))
        read.append(match.as_token("SAID"))
        return read[-1:], len(match.tokens)

    left = scan(rules("result", sentence.setting), sentence.tokens, result)
    changes = tuple(filter(None, map(_change, names)))
    if len(changes) == len(names) and all(token.kind != "WOULD" for token in left):
        read += [token for name in names for _, token in name.details]
        span = sentence.start, sentence.end
        sentence.say(WhatIf(changes=changes, **said, span=span, spans=spans), *read)


def _change(name: Name) -> Mention | None:
    """Its details as one, if they only give the new value and the former."""
    change = name.mention()
    for detail, _ in name.details:
        said = {key: value for key in _OF_A_CHANGE if (value := getattr(detail, key))}
        if detail != Mention(feature=name.feature, **said) or any(getattr(change, k) for k in said):
            return None
        span = min(change.span[0], detail.span[0]), max(change.span[1], detail.span[1])
        change = replace(change, **said, span=span, spans={**change.spans, **detail.spans})
    return change
