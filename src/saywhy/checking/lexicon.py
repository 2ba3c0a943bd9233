"""The user's own words, as a text may give them.

Their forms come from the helpers that the writer uses too. So each form is held against the name
or the phrase that it was made from, and one that says something else is not known.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import asdict

from saywhy.data.evidence import FLAGS
from saywhy.data.values import as_answer
from saywhy.language.names import ABBREVIATIONS
from saywhy.language.statements import cited
from saywhy.language.wording import Forms, Wording
from saywhy.language.words import capitalized, spaced, word_set

Fields = dict[str, Any]

_KINDS = "count", "date", "number", None  # of a Mention, as far as they change its noun
_ADDED = word_set("a an the this to of in be being are do have having no not you your")
_ADDED |= word_set("number value column class option")
_FINDINGS = {FLAGS[0]: ["ordinary"], FLAGS[1]: ["unusual enough flagged"]}
_WORD = re.compile(r"[^\W_]+")


class Lexicon:
    def __init__(self, wording: Wording) -> None:
        # By slot and form, and then by their first letter.
        self._known: dict[tuple[str, str], dict[str, list[tuple[str, Fields]]]] = defaultdict(dict)
        for slot, forms, fields, sources in entries(wording):
            for form, words in forms.by_name.items():
                is_named = sources and form != "article"
                if is_named and not any(is_form_of(words, source) for source in sources):
                    continue
                meaning = {} if form == "article" else fields
                known = self._known[slot, form].setdefault(words[:1], [])
                known += [(words, meaning)] * ((words, meaning) not in known)

    @property
    def words(self) -> set[str]:
        return {w for known in self._known.values() for some in known.values() for w, _ in some}

    def starting(self, slot: tuple[str, str], text: str) -> list[tuple[int, Fields]]:
        """Where each of the words that start the text ends, with what they say."""
        if not (known := self._known.get(slot)):
            return []
        fitting = known.get(text[:1] or " ", []) + known.get("", [])
        return [(len(words), said) for words, said in fitting if text.startswith(words)]


def entries(wording: Wording) -> Iterator[tuple[str, Forms, Fields, list[str]]]:
    """Each slot's forms, what they say, and what they may have been made from."""
    glossary, quoting = wording.glossary, wording.quoting()
    target = glossary.target.label or wording.target_name or ""
    for name in wording.terms:
        entry, feature = glossary.feature(name), {"feature": name}
        for forms in (
            *(wording.features[name, kind] for kind in _KINDS),
            quoting.features[name, None],
        ):
            yield "feature", forms, feature, [entry.label or name, name]
        for phrase in entry.phrases:
            slot = "phrase" if phrase in entry.values.values() else "band"
            for form, words in wording.phrase(phrase).by_name.items():
                # One that does not stand alone follows its feature's name.
                fields = {slot: phrase} | (feature if form != "word" else {})
                yield slot, Forms({form: words}), fields, [phrase]
                if form in ("", "clause"):  # a record may lack the other feature that shares it
                    yield slot, Forms({"word": words}), {slot: phrase}, [phrase]
                if slot == "phrase":
                    yield "former_phrase", Forms({form: words}), {"former_phrase": phrase}, [phrase]
    for key in glossary.reason_codes:
        for one in cited(key, glossary):
            meaning = {key: held for key, held in asdict(one).items() if key not in one.unmeant}
            for words in one.statement, capitalized(one.statement):
                yield "statement", Forms({"": words}), meaning, []
    for number, (label, forms) in enumerate(wording.classes.items(), 1):
        sources = [str(label), f"option {number}"]
        sources += _FINDINGS.get(str(label), [])
        if (answer := as_answer(label)) is not None:
            sources += ["yes", target] if answer else ["no", f"no {target}"]
        sources = [verb] if (verb := glossary.outcome_of(label)) else sources
        yield from ((slot, forms, {slot: label}, sources) for slot in ("label", "rival"))
    given = {"target": [target], "subject": [glossary.subject or "case"]}
    yield from ((slot, forms, {}, given.get(slot, [])) for slot, forms in wording.constants.items())


@lru_cache(maxsize=10_000)
def is_form_of(words: str, source: str) -> bool:
    """Whether the words add nothing to their source but grammar, and deny just as often."""
    own, given = (_WORD.findall(one.casefold()) for one in (spaced(words), spaced(source)))
    letters = " ".join(["".join(given), *(ABBREVIATIONS.get(word, "") for word in given)])
    denials = [
        len(re.findall(r"\b(?:not|never|no(?! of))\b", " ".join(one))) for one in (own, given)
    ]
    return denials[0] == denials[1] and all(
        word in _ADDED or re.sub(r"(?<=.).ing$", "", word) in letters for word in own
    )
