"""From a template to what the network learns: its outline, and each of its passages."""

import re
from typing import NamedTuple

from saywhy.writing.transformer.linearization import Tokens
from saywhy.writing.transformer.sheets import Sheet, Topic
from saywhy.writing.transformer.templates import Slot, Template, ends_sentence


class Pair(NamedTuple):
    source: Tokens
    target: Tokens


def pairs(sheet: Sheet, template: Template, style: int) -> list[Pair]:
    parts = _passages(_sentences(template), sheet)
    outline = [_topic(part, sheet, is_first=part is parts[0]) for part in parts]
    found = [Pair(sheet.overview(), sheet.outline_tokens(outline))]
    for passage, part in zip(sheet.passages(outline, style), parts, strict=True):
        tokens = {slot: token for token, slot in passage.slots.items()}
        target = (tokens[word] if isinstance(word, Slot) else word for word in part)
        found.append(Pair(passage.source, tuple(target)))
    return found


def _sentences(template: Template) -> list[Template]:
    sentences: list[Template] = [[]]
    for word in template:
        if sentences[-1] and ends_sentence(sentences[-1][-1]):
            sentences.append([])
        sentences[-1].append(word)
    return sentences


def _passages(sentences: list[Template], sheet: Sheet) -> list[Template]:
    """A passage begins with a sentence that names new factors, and holds all that is said of them.

    What comes before the first factor is one passage, and so is a closing after the last. The
    changes of a what-if count as factors that may follow that closing. A sequence has no closing:
    what follows its segments is about them.
    """
    named = [set(_factors(sentence)) for sentence in sentences]
    passages = [sentences[0]]
    for position, sentence in enumerate(sentences[1:], 1):
        earlier, later = set().union(*named[:position]), set().union(*named[position:])
        begins = not earlier & later
        if begins and not named[position]:
            is_closing = not sheet.plan.evidence.sequence and all(i >= sheet.told for i in later)
            begins = is_closing and bool(_factors(passages[-1])) and not _refers_back(sentence)
        if begins:
            passages.append([])
        passages[-1] += sentence
    return passages


def _refers_back(sentence: Template) -> bool:
    """As "It raises the risk" does. "This is a close call" is about the prediction."""
    opening = " ".join(map(str, sentence[:2]))
    return bool(re.match(r"(It|They|Both|These|This|That) (?!is\b|factor\b)", opening))


def _topic(passage: Template, sheet: Sheet, is_first: bool) -> Topic:
    has_number = any(isinstance(word, Slot) and word.kind in sheet.numbers for word in passage)
    factors = _factors(passage)
    return Topic(is_first or has_number or not factors, factors)


def _factors(template: Template) -> tuple[int, ...]:
    """In the order in which they are named."""
    slots = (word for word in template if isinstance(word, Slot))
    return tuple(dict.fromkeys(slot.factor for slot in slots if slot.factor is not None))
