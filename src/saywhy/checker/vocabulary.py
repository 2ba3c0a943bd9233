"""The English that the checker reads, by the kind of token that each phrase becomes.

`a/b` is either word. FILLER is dropped, so it holds only words that can never change a claim.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any


@dataclass(frozen=True, slots=True)
class Level:
    sign: int
    degree: int  # 0 for "higher", 1 for "high", 2 for "very high"
    of_dates: bool = False


def _levels(sign: int, plain: str, comparative: str, of_dates: bool = False) -> dict[Any, str]:
    very = "very/unusually/extremely/exceptionally"
    return {
        ("LEVEL", Level(sign, 0, of_dates)): f"{comparative}, slightly {comparative}, "
        + ", ".join(f"{word}-than-usual" for word in comparative.split("/")),
        ("LEVEL", Level(sign, 1, of_dates)): f"{plain}, fairly/relatively/rather/quite {plain}, "
        f"on the {plain} side",
        ("LEVEL", Level(sign, 2, of_dates)): f"{very} {plain}",
        ("COMPARE", Level(sign, 0, of_dates)): f"{comparative} than, slightly {comparative} than",
        ("COMPARE", Level(sign, 2, of_dates)): f"much/far {comparative} than",
    }


def _verbs(*stems: str) -> str:
    """The forms of regular verbs, as alternatives."""
    forms = []
    for stem in stems:
        root = stem.removesuffix("e")
        third = stem + ("es" if stem.endswith("sh") else "s")
        forms += [stem, third, f"{root}ed", f"{root}ing"]
    return "/".join(forms)


def _each(*stems: str) -> str:
    """The forms of regular verbs, as phrases of their own."""
    return _verbs(*stems).replace("/", ", ")


_POINTS = _verbs(
    "point", "count", "push", "pull", "work", "lean", "weigh", "argue", "speak", "tilt"
)
_MATTERS = _verbs("matter", "count")
_HAS = "has/have/had/having"
_BIGGEST = "biggest/largest/greatest/strongest"
_EFFECT = "effect/influence/impact"
_OUTCOME = "prediction/decision/outcome/result"
_DIRECT_TEST = "a direct test of the model, testing the model directly, a second check of the model"


def _tested(*endings: str) -> str:
    return ", ".join(f"{test} {ending}" for test in _DIRECT_TEST.split(", ") for ending in endings)


_PHRASES: list[dict[Any, str]] = [
    {
        "FILLER": "a, an, the, this, these, those, that, which, it, its, their, his, her, your, "
        "we, our, they, them, he, she, you, 's, also, as well, still, model, overall, on balance, "
        "even so, however, nonetheless, nevertheless, all the same, in this case, here, the fact, "
        "what, there, according to the model, from/by the model, in turn, taken together, "
        "together, do, does, did, will, further, clearer, another, other, one, among, each, "
        "thing, things, moreover, furthermore, meanwhile, final, of all/them, at all, on file, "
        "single, in this prediction/decision",
        "TOO": "too",
        "UNKNOWN": "false/untrue that",
        "AND": "and, as well as, along with, together with, plus",
        "BUT": "but, though, although, while, whereas, yet",
        "DESPITE": "despite, in spite of, even though",
        "BE": "is, was, be, being, been, has/have been, would be, include, includes, "
        "stands at, comes, come, comes/came to, ends/ended at, ends/ended up at, stays, remains, "
        "reads, is/was marked, recorded/listed/marked as, measured at",
        ("BE", "several"): "are, were, are/were marked",
        "OF": "of",
        "AT": "at",
        "FOR": "for",
        "TO": "to, toward, towards",
        "AS": "as",
        "IN": "in",
        "RANGE": "range",
        "WITH": "with",
        "WHERE": "where, when",
        "BOTH": "both, all, each of, both/all marked",
        "NOT": "not, never, isn't, aren't, wasn't, weren't, doesn't, don't, didn't, won't, "
        "hardly, in no way",
        "NO": "no, without, lack/absence of, lacking, lacks",
        "HAVE": "having, has, have, had",
        "ONLY": "only, merely",
        "ABOUT": "about, around, roughly, approximately, some",
        **{("VALUE", answer): answer for answer in ("yes", "true", "false")},
        **{("COUNT", size): word for size, word in enumerate(("two", "three", "four", "five"), 2)},
        # Values
        "VALUE_OF": "value/entry/answer/level/reading for/of",
        "ITS_VALUE": "value, level, reading",
        "MISSING": "missing, not recorded/given/known/provided, not being/been recorded, unknown, "
        "unrecorded, left blank, no value is/was recorded/given for",
        "INFINITE": "infinite",
        "TYPICAL": "typical, usual, typically, usually, median, most common, norm, typical/usual value",
        "AGAINST": "against, compared with/to, versus, vs",
        # The outcome and the score
        "PREDICT": f"{_each('predict', 'expect', 'forecast', 'assign', 'pick')}, estimates, "
        "estimated, we estimate, put, puts, give, gives, classes, classed, classifies, classified, "
        "labels, labelled, labeled, flag, flags, flagged, chooses, chose, identifies, thinks, "
        "settles/settled on, arrives/arrived at, comes/came out, model values",
        "GROUP": "in the group predicted, among those predicted",
        "PLACES": "model places/counts",
        "ESTIMATE": f"{_OUTCOME}, estimate, predicted value, answer, label, choice",
        "RATHER": "rather than, instead of",
        "CHANCE": "chance, chances, probability, likelihood",
        "RISK": "risk, score",
        ("BASE", "mean"): "average, on average, base rate",
        ("BASE", "typical"): "typical case, baseline",
        "CASES": "most, most cases/others/people",
        "SAME_AS": "about/much/roughly the same as, close to, similar to, in line with",
        "CUTOFF": "cut-off, cutoff, threshold",
        "RIGHT_AT": "right/exactly at/on",
        "JUST": "just, only just",
        "CLOSE": "close call/decision/thing, decision is a close one, narrowly, borderline",
        "TOP": "most likely outcome/class",
        "RUNNER_UP": "runner-up, next/second most likely outcome/class, second choice",
        ("LIKELY", (0.5, 1.0)): "likely, probably, more likely than not",
        ("LIKELY", (0.75, 1.0)): "very/highly likely",
        ("LIKELY", (0.0, 0.5)): "unlikely",
        ("LIKELY", (0.0, 0.25)): "very/highly unlikely",
        ("LIKELIER", 1): "more likely/probable, far/much more likely",
        ("LIKELIER", -1): "less likely/probable, far/much less likely",
        "THAN": "than",
        # Direction
        ("MOVES", 1): _each("raise", "increase", "boost", "lift", "heighten"),
        ("MOVES", -1): f"{_each('reduce', 'decrease', 'lessen')}, lowers, lowered, lowering, cuts",
        "PUSH": f"{_each('push', 'pull', 'move', 'knock', 'nudge')}, bring, brings, brought, drive, "
        "drives, drove, driving, drag, drags, dragged, hold, holds, holding, keep, keeps",
        ("WAY", 1): "up, upward, upwards",
        ("WAY", -1): "down, downward, downwards, back",
        "MAKE": "make, makes, made, making",
        (
            "FAVOURS",
            1,
        ): f"{_POINTS} to/toward/towards/for, in favour/favor of, in its favour/favor, "
        f"{_each('favour', 'favor', 'support', 'suggest')}",
        ("FAVOURS", -1): f"{_POINTS} against, {_POINTS} away from",
        "SAME": f"add/adds/adding/added to, {_POINTS} the same way, {_POINTS} in the same direction, "
        "play/plays/played a part/role, so does/do/did, same goes for, it also matters, does/do the same, "
        f"{_each('contribute', 'reinforce')}, {_verbs('contribute')} to",
        "OPPOSITE": f"{_POINTS} the other/opposite way, {_POINTS} in the other/opposite direction, "
        "on the other side, against this, suggest/suggests otherwise",
        ("ASIDE", 1): "in addition, likewise, on top of that/this",
        ("ASIDE", -1): "on the other hand, by/in contrast",
        "NO_EFFECT": "make/makes/made little/no difference, has/have/had little/no effect, "
        "play/plays/played no part/role, barely matter/matters",
        "BECAUSE": "because, because of, since, given, due/owing/thanks/down to, rests on, "
        "driven by, based on, on account of, on the strength of",
        "REASON": "reason, reasons, driver, drivers, contributor, contributors, evidence, signal",
        "HEDGE": "may, might, could, possibly, perhaps, seem/seems/appear/appears to",
        # Rank
        "FACTOR": f"factor, factors, feature, features, input, inputs, {_each('matter', 'count', 'influence')}",
        "MAIN": "main, mainly, biggest, strongest, largest, greatest, chief, chiefly, primary, "
        "primarily, mostly, largely, top, principal, leading, foremost, most important/influential, "
        f"above all, {_HAS} the {_BIGGEST} {_EFFECT}, with the {_BIGGEST} {_EFFECT}, "
        f"{_BIGGEST} {_EFFECT}, does/did most to, does/did the most to, more than anything else, "
        "more than any other factor, carry/carries the most weight",
        "MAIN_BECAUSE": "rests mainly on, driven mainly/mostly/chiefly by",
        ("SIZE", -1): "a little, slightly, somewhat",
        ("SIZE", 1): "a lot, strongly, heavily, considerably",
        "STRONGEST": "strongest/biggest single factor",
        "NEXT": "next, after that, followed by, then, second, secondarily, in second place, second biggest/strongest/largest",
        "EQUAL": f"of about/roughly equal importance, {_MATTERS} about/roughly equally, "
        "about/roughly equally, about/roughly equal, about/roughly equally important",
        "AS_MUCH": "as much as",
        "AS_MUCH_AGAIN": "as much, as much as the one before",
        "REST": "remaining factor/factors, all the other factors, rest",
        "ALL": "factors taken together, factors as a whole",
        "IN_VAIN": f"not enough, not by enough, outweighed, not enough to change the {_OUTCOME}, "
        "outweighed by the rest",
        "OUTWEIGHED_BY": "outweighed by, not enough to offset/outweigh, "
        "not by enough to offset/outweigh",
        "NOTHING": "nothing stands out, nothing stands out as a reason, no single factor stands out, "
        "no single factor makes much difference",
        "UNCONFIRMED": "uncertain, "
        + _tested("did not confirm", "did not bear it out", "leaves this uncertain"),
        "CONFIRMED": _tested("confirmed this factor", "confirmed each factor named here")
        + ", this factor held up in a direct test of the model"
        + ", each factor named here held up in a direct test of the model",
    },
    _levels(1, "high/long/large/big/elevated", "higher/longer/larger/greater/bigger/older"),
    _levels(-1, "low/short/small", "lower/shorter/smaller/younger"),
    _levels(1, "late/recent", "later", of_dates=True),
    _levels(-1, "early", "earlier", of_dates=True),
    {
        ("COMPARE", Level(1, 0)): "above, over, exceeds, more than, slightly above",
        (
            "COMPARE",
            Level(-1, 0),
        ): "below, under, beneath, falls/fell short of, less than, fewer than, slightly below",
        ("COMPARE", Level(1, 1)): "well/far above/over",
        ("COMPARE", Level(-1, 1)): "well/far below/under",
        ("LEVEL", Level(1, 0)): "above-average",
        ("LEVEL", Level(-1, 0)): "below-average",
        ("FRACTION", 1 / 2): "half",
        ("FRACTION", 2 / 3): "two thirds",
        ("FRACTION", 3 / 4): "three quarters",
        ("FRACTION", 1 / 3): "a third",
        ("FRACTION", 1 / 4): "a quarter",
        ("FRACTION", 1 / 5): "a fifth",
        ("FRACTION", 1 / 7): "a seventh",
        ("FRACTION", 1 / 10): "a tenth",
        ("FRACTION", 2.0): "twice",
    },
]

PUNCTUATION = {
    **dict.fromkeys(".!", "STOP"),
    **dict.fromkeys(",–—", "COMMA"),
    ";": "SEMICOLON",
    ":": "COLON",
    "(": "OPEN",
    ")": "SHUT",
}


def entries() -> Iterator[tuple[str, str, Any]]:
    """Every phrase with its kind and meaning."""
    for group in _PHRASES:
        for key, phrases in group.items():
            kind, meaning = key if isinstance(key, tuple) else (key, None)
            for phrase in phrases.split(", "):
                for words in product(*(word.split("/") for word in phrase.split())):
                    yield " ".join(words), kind, meaning
