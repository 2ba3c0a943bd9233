"""Reads a coded value told by its meaning, where a description says what each code stands for."""

from collections.abc import Sequence
from functools import lru_cache

from saywhy.checking.english.findings import Findings
from saywhy.checking.english.phrases import tokens_of
from saywhy.checking.english.profiles import legend
from saywhy.checking.english.subjects import Subjects
from saywhy.checking.english.tagging import Sentence
from saywhy.checking.tokens import Pattern, Token
from saywhy.data.values import Value

# What tells one code from another: "no ...", "negative ...", "under 5" or "between 1 and 4".
Mark = tuple[object, ...]

_MARK = Pattern("NO named:(MENTION) | POLAR WORD | COMPARE NUMBER | BETWEEN NUMBER AND NUMBER")


def check_legends(sentence: Sentence, subjects: Subjects, findings: Findings) -> None:
    for match in sentence.matches(_MARK):
        for subject in subjects.at(match.tokens[-1])[-1:]:
            factor = subject.mention.factor
            code = _codes(factor.description).get(_mark(match.tokens))
            is_of_another = match["named"] and match.meaning("named").factor is not factor
            if code is None or is_of_another or factor.value not in legend(factor.description):
                continue
            is_here = subject.sentence is sentence and sentence.is_of_the_case
            reason = (
                f"{factor.name} is {factor.value!r}: {legend(factor.description)[factor.value]}"
            )
            is_sure = is_here and subject.mention.is_sure
            findings.claim(
                "value", match.tokens, code == factor.value, reason, factor.name, is_sure=is_sure
            )


@lru_cache(maxsize=1000)
def _codes(description: str | None) -> dict[Mark, Value]:
    return {_mark(tokens_of(words)): code for code, words in legend(description).items()}


def _mark(tokens: Sequence[Token]) -> Mark:
    numbers = [token.meaning.value for token in tokens if token.kind == "NUMBER"]
    sides = [token.meaning.sign for token in tokens if token.kind in ("COMPARE", "LEVEL")]
    return (*sides, None, *numbers) if numbers else tuple((t.kind, t.meaning) for t in tokens[:1])
