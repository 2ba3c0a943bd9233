"""Messages to text, by the phrasebook."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from saywhy.data.memo import Memo
from saywhy.data.messages import Category, Line, Mention, Message, Paragraph
from saywhy.data.values import as_answer
from saywhy.language.nouns import Term
from saywhy.language.numbers import MONTHS, WEEKDAYS, written, written_date
from saywhy.language.phrasebook import Agreement, Part, Slot, fitting
from saywhy.language.wording import Forms, Wording
from saywhy.language.words import COUNTS, capitalized, excerpt, joined, quoted, starts_with_gerund


class Said(Struct, frozen=True):
    words: str
    is_plural: bool | None = None  # None if it is no noun


class Scope(Struct, frozen=True):
    """What a message takes from the one that it stands in."""

    term: Term  # whose numbers it tells
    is_plural: bool = False
    is_second: bool = False


class Writer:
    def __init__(self, wording: Wording) -> None:
        self._wording, self._scope = wording, Scope(wording.score)
        self._sentences, self._said = Memo(self._sentence), Memo(self._say)

    def write(self, messages: Iterable[Message]) -> str:
        text = ""
        for message in messages:
            words = self._sentences[message]
            if words[0] in ", ":
                text = text[:-1] + words
            else:
                text += f" {words}" if text.endswith(".") and words[0] != "\n" else words
        return text

    def say(self, message: Message, scope: Scope | None = None) -> Said:
        """A message's words alone, with no capital or stop."""
        return self._said[message, scope or self._scope]

    def _sentence(self, message: Message) -> str:
        if isinstance(message, Paragraph):
            return "\n" if isinstance(message, Line) else "\n\n"
        words = self.say(message).words
        return f"{words if words[0] in ', ' else capitalized(words)}."

    def _say(self, key: tuple[Message, Scope]) -> Said:
        message, scope = key
        fields = asdict(message)
        fields["task"], fields["stated"] = self._wording.task, _kind_of(fields.get("value"))
        if direction := fields.get("direction"):
            fields["of"] = direction.of
        if (name := fields.get("feature")) is not None:
            fields["measure"] = self._wording.features[name, fields["kind"]].measure
            term = self._wording.terms[name]
            scope = Scope(replace(term, is_code=True) if fields["kind"] == "category" else term)
        for entry in fitting(self._wording.page, type(message), fields):
            if said := self._parts(entry.parts, fields, scope):
                return said if entry.is_plural is None else Said(said.words, entry.is_plural)
        raise LookupError(f"The phrasebook has no entry for {message}.")

    def _parts(self, parts: Sequence[Part], fields: dict[str, Any], scope: Scope) -> Said | None:
        """None if a slot cannot be filled."""
        words = ""
        for part in parts:
            if isinstance(part, str):
                words += part
            elif isinstance(part, Slot):
                if (said := self._slot(part, fields, scope)) is None:
                    return None
                words += said.words
                if said.is_plural not in (None, scope.is_plural):
                    scope = Scope(scope.term, not scope.is_plural, scope.is_second)
            elif isinstance(part, Agreement):
                words += part.many if scope.is_plural else part.one
            elif part.key is None or fields[part.key] == part.value:
                said = self._parts(part.parts, fields, scope)
                words += said.words if said else ""
        return Said(words, scope.is_plural)

    def _slot(self, slot: Slot, fields: dict[str, Any], scope: Scope) -> Said | None:
        wording, (field, form) = self._wording, slot
        if field not in fields:
            return _form(wording.constants.get(field), form)
        value = fields[field]
        if value is None or value == ():
            return None
        if isinstance(value, Message):
            term = wording.scales.get(form, scope.term)
            inner = Scope(term, scope.is_plural or form == "plural", form == "second")
            said = self.say(value, inner)
            return said if field == "mention" else Said(said.words)
        if isinstance(value, tuple):
            listed = self._list(value, fields)
            return None if form == "unquoted" and {*listed.words} & {'"', "“"} else listed
        match field:
            case "feature":
                return _form(wording.features[value, fields["kind"]], form)
            case "phrase" | "band":
                said_so = _form(wording.phrase(value), form)
                return said_so if form in ("", "clause") else said_so and Said(said_so.words)
            case "former_phrase":
                return (other := _form(wording.phrase(value), form)) and Said(other.words)
            case "label" | "rival":
                return (named := _form(wording.classes[value], form)) and Said(named.words)
        words = _plain(slot, value, scope)
        return None if words is None else Said(words)

    def _list(self, messages: Sequence[Message], fields: dict[str, Any]) -> Said:
        listed = [self.say(one, self._scope) for one in messages]
        parts, is_plural = [one.words for one in listed], bool(listed[1:] or listed[0].is_plural)
        # "Having no savings and a loan" reads as one thing. An effect's order claims nothing.
        if "direction" in fields:
            named = sum(isinstance(one, Mention) for one in messages)
            parts[:named] = sorted(parts[:named], key=starts_with_gerund)
        return Said(
            joined(parts, ends_sentence="is_main" in fields),
            None if "columns" in fields else is_plural,
        )


def _kind_of(value: object) -> str:
    is_answer = isinstance(value, Category) and as_answer(value.name) is not None
    return "Answer" if is_answer else type(value).__name__


def _form(forms: Forms | None, form: str) -> Said | None:
    return Said(forms.by_name[form], forms.is_plural) if forms and form in forms.by_name else None


def _plain(slot: Slot, value: Any, scope: Scope) -> str | None:
    match slot.field:
        case "name":
            return quoted(value)
        case "query" | "quote":
            return excerpt(value)
        case "date":
            return written_date(datetime.fromisoformat(value))
        case "month":
            return MONTHS[value - 1]
        case "weekday":
            return WEEKDAYS[value]
        case "time" | "statement":
            return str(value)
        case "count" | "times" | "number":
            return COUNTS.get(value) if slot.form == "word" else written(value)
    number = 100 * value if scope.term.is_share else value
    return scope.term.written(number, is_second=scope.is_second or slot.form == "second")
