"""The ways of saying which way a feature counts, and what each of them claims."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from saywhy.checking.english.aims import Aim
from saywhy.checking.english.sides import UNKNOWN, Cue, Force, Sides
from saywhy.checking.tokens import Match, Rules, Token

_IT, _DECISION = Aim("IT"), Aim("DECISION")


@dataclass(frozen=True, slots=True)
class Saying:
    match: Match
    aim: Aim | None  # what follows the match
    following: Sequence[Token]  # the token after both, if any
    sides: Sides

    @property
    def ways(self) -> list[int]:
        """Several, in "raised and lowered it, respectively"."""
        return [_way(token) for token in self.match["way"] if token.kind not in ("AND", "COMMA")]

    @property
    def is_passive(self) -> bool:
        return bool(self.match["by"])


Form = Callable[[Saying], list[Cue]]


def _way(token: Token) -> int:
    return int(getattr(token.meaning, "sign", token.meaning))


def _polar(said: Saying) -> list[Cue]:
    """A positive contribution is a positive weight, unless it is one to the other class."""
    aim, is_noun = said.aim, said.match.tokens[-1].kind in ("EFFECT", "SHARE", "FACTOR")
    if aim and aim.label is not None and said.sides.evidence.side_of(aim.label) <= 0:
        # "A negative effect, toward failing" and "on the chance of failing" are opposites.
        return [
            said.sides.moving(way, aim) if aim.head == "CHANCE" else UNKNOWN for way in said.ways
        ]
    sides = said.sides
    is_of_another = not aim and any(token.kind == "ON" for token in said.following)
    sides.has_signs |= bool(said.match["sum"] or (aim and aim.head != "WELCOME"))
    if sides.welcome < 0 and not (said.match["sum"] or aim):
        return [UNKNOWN]  # a "positive sign" may be a welcome one
    is_of_a_weight = sides.has_signs or said.match.tokens[-1].kind == "EFFECT"
    is_plain = sides.welcome > 0 or (is_of_a_weight and not is_of_another)
    is_plain &= not (aim and aim.is_made and sides.outcome < 0)
    force = Force.STATED if is_plain else Force.IMPLIED
    return [Cue(way, force=force, is_noun=is_noun) for way in said.ways]


def _moves(said: Saying) -> list[Cue]:
    is_counted = any(t.kind == "NUMBER" and t.meaning.is_spelled for t in said.following)
    aim = said.aim or (_IT if said.match["bare"] and not is_counted else None)
    return [said.sides.moving(way, aim) for way in said.ways] if aim else []


def _is_moved(said: Saying) -> list[Cue]:
    aim = said.sides.aims.at(said.match["aim"], 0)
    return [replace(said.sides.moving(w, aim), looks_ahead=said.is_passive) for w in said.ways]


def _pushes(said: Saying) -> list[Cue]:
    ways = said.ways or [_way(t) for t in said.following if t.kind in ("WAY", "LEVEL") and said.aim]
    if not ways or not (said.aim or said.match["way"][0].kind == "WAY"):
        return []
    cue = said.sides.moving(ways[0], said.aim or _IT)
    return [cue if said.aim else cue.at_most(Force.IMPLIED)]


def _pushes_toward(said: Saying) -> list[Cue]:
    return [said.sides.backing(-1 if said.match["away"] else 1, said.aim)] if said.aim else []


def _contributes_amount(said: Saying) -> list[Cue]:
    """Left to the reading of weights, unless it is an amount with no sign in a regression."""
    is_bare = not any(t.kind == "NUMBER" and t.meaning.is_signed for t in said.following)
    return [Cue(1, force=Force.IMPLIED)] if is_bare and said.sides.evidence.is_regression else []


def _helps(said: Saying) -> list[Cue]:
    aim = said.aim
    # "Improves her chances" and "worsens the risk" only judge, where the topic is unwelcome.
    is_judged = (
        aim and aim.label is None and (aim.head in ("RISK", "DECISION") or said.sides.welcome < 0)
    )
    if aim is None or is_judged or said.is_passive:
        force = Force.STATED if is_judged and said.sides.welcome else Force.IMPLIED
        return [Cue(said.ways[0], "welcome", force, looks_ahead=said.is_passive)]
    return [said.sides.moving(said.ways[0], aim)]


def _at_level(said: Saying) -> list[Cue]:
    """A higher risk is stated only after "leads to"."""
    if said.aim is None or said.aim.head in ("WELCOME", "DECISION"):
        return []
    cue = said.sides.moving(said.ways[0], said.aim)
    return [replace(cue, is_joint=True) if said.match["leads"] else cue.at_most(Force.IMPLIED)]


def _likelier(said: Saying) -> list[Cue]:
    aim = said.sides.aims.at(said.match["aim"], 0) if said.match["aim"] else said.aim
    if aim is None or (said.match["way"][0].kind == "LIKELY" and not said.match["makes"]):
        return []
    cue = said.sides.moving(said.ways[0], aim)
    has_cause = any(token.kind in ("SINCE", "BECAUSE") for token in said.following)
    return [cue if said.match["makes"] or has_cause else cue.at_most(Force.IMPLIED)]


def _backs(said: Saying) -> list[Cue]:
    way = said.match.meaning("way") or 1
    if said.is_passive:
        return [replace(said.sides.backing(way, _DECISION), force=Force.IMPLIED, looks_ahead=True)]
    return [said.sides.backing(way, said.aim)] if said.aim else []


def _contributes(said: Saying) -> list[Cue]:
    """Contributing to a class is a direction. Being a factor in the prediction is none."""
    aim = said.aim
    if aim is None or (said.match["noun"] and not aim.has_side):
        return []
    cue = said.sides.backing(1, aim)
    if not aim.has_side:
        return [cue.at_most(Force.HINTED)]
    is_loose = said.match["noun"] or said.match["loose"] or aim.head == "CHANCE"
    return [cue.at_most(Force.IMPLIED) if is_loose else replace(cue, is_joint=True)]


def _against(said: Saying) -> list[Cue]:
    if said.aim and said.aim.head not in ("IT", "WELCOME"):
        return [said.sides.backing(-1, said.aim)]
    return [Cue(-1, "welcome", Force.IMPLIED)]


def _counters(said: Saying) -> list[Cue]:
    if said.match["polar"]:
        return [Cue(-said.match.meaning("polar"))]
    if said.aim and said.aim.head != "IT" and not said.is_passive:
        cue = said.sides.backing(-1, said.aim)
        return [cue if said.aim.has_side else cue.at_most(Force.IMPLIED)]
    return [Cue(-1, "last", Force.IMPLIED, looks_ahead=said.is_passive)]


def _judges(said: Saying) -> list[Cue]:
    is_turned = said.match["no"] or any(_way(token) < 0 for token in said.match["level"])
    way = said.match.meaning("way") or -1
    return [Cue(-way if is_turned else way, "welcome", Force.IMPLIED, is_noun=True)]


def _of_outcome(way: int, *, looks_ahead: bool = True) -> Form:
    def form(said: Saying) -> list[Cue]:
        cue = Cue(way * said.sides.outcome, force=Force.HINTED, looks_ahead=looks_ahead)
        return [cue if cue.side else replace(cue, basis="unknown")]

    return form


def _always(cue: Cue) -> Form:
    return lambda _: [cue]


_POLARS = "way:(POLAR (?: AND POLAR )?)"
_ADJECTIVES = "(?: DEGREE | MAIN | LEVEL | BUT | AND | WORD | COMMA(?=DEGREE) ){0,2}"
_OBJECT = "(?: DEGREE | IT | PREDICTION | DECISION | CHANCE )"
_MEASURE = "(?: CHANCE | RISK | CONFIDENCE | PREDICTION )"
_AIM = f"aim:(CLASS? {_MEASURE} (?: OF (?: BE | WORD ){{0,3}} CLASS )?)"
_IS = "(?: DEGREE? HAVE? BE DEGREE? )"
_BY = "DEGREE? by:(BY) (?! ABOUT | NUMBER )"
_AS_A_VERB = "(?<= MAY | TO | MENTION | SHUT | EACH )"  # "lower" is one, as well as a level
_AMOUNT = "(?: ABOUT | COMPARE | WAY ){0,2} NUMBER"

# At each place, the first form that fits and claims something is taken.
FORMS = Rules(
    (
        f"""{_POLARS} {_ADJECTIVES}
        (?: sum:(CONTRIBUTES FACTOR? | SHARE) | EFFECT | FACTOR | REASON | POINTS )""",
        _polar,
    ),
    (
        f"sum:(CONTRIBUTES | PUSH | EFFECT | SHARE) (?: {_OBJECT} | IN ){{0,2}} {_POLARS} EFFECT?",
        _polar,
    ),
    (f"(?<= BE ) DEGREE? {_POLARS} (?! WORD | MENTION | CLASS | VALUE )", _polar),
    (
        f"""{_AIM} {_IS}? PUSH? way:(MOVES | HELPS | WAY) DEGREE?
        by:(BY | BECAUSE) (?! ABOUT | NUMBER )""",
        _is_moved,
    ),
    (
        f"""{_AIM} (?: {_IS} | DEGREE )? way:(MOVES | (?<= BE ) LEVEL)
        (?= SINCE | BECAUSE )""",
        _is_moved,
    ),
    (f"bare:(way:(ADDS)) (?= {_AMOUNT} )", _moves),
    ("bare:(PUSH) (?= ABOUT? NUMBER way:(WAY) )", _moves),
    ("bare:(LEADS) (?: DEGREE | LEVEL )? way:(MOVES) (?= OF ABOUT? NUMBER )", _moves),
    (f"MAKE {_AIM} TO? way:(MOVES)", _is_moved),
    ("bare:(way:(WAY)) EFFECT", _moves),
    ("CONTRIBUTES (?= ABOUT? NUMBER )", _contributes_amount),
    (f"{_AS_A_VERB} DEGREE? way:(LEVEL) (?= IT | PREDICT? {_MEASURE} )", _moves),
    ("way:(MOVES (?: (?: COMMA MOVES ){0,4} COMMA? AND MOVES )?) IN?", _moves),
    (
        """way:(ADDS) (?! TO (?: DECISION | PREDICTION ) )
        (?: DEGREE | LEVEL | WORD | POINTS | OF ){0,3}""",
        _moves,
    ),
    (
        f"""(?: HELPS TO? )? (?: PUSH | MOVES ) (?: {_OBJECT} | WORD | WAY ){{0,3}}
        (?: TOWARD | away:(AWAY) | IN(?=CLASS) )""",
        _pushes_toward,
    ),
    (f"PUSH {_AIM} way:(WAY AND WAY)", _is_moved),
    ("PUSH DEGREE? (?: ABOUT? LEVEL (?= WAY ) )? way:(WAY | LEVEL(?!WORD))?", _pushes),
    (f"way:(HELPS) (?: {_BY} )? (?! TO? (?: MOVES | PUSH | COUNTERS | BACKS ) )", _helps),
    (
        f"""leads:(LEADS | CONTRIBUTES DEGREE? TO)? DEGREE? way:(LEVEL)
        (?= WORD? PREDICT? CLASS? {_MEASURE} )""",
        _at_level,
    ),
    (
        """(?: makes:(MAKE) (?: IT | WORD )? aim:(CLASS)?
        (?: DEGREE | ABOUT | NUMBER | POINTS ){0,3} )?
        way:(LIKELIER | (?<= CLASS | DEGREE ) LIKELY) THAT? TO? BE? (?: WORD TO )?""",
        _likelier,
    ),
    (f"(?: way:(BACKS) | (?<! IN ) FAVOUR ) (?: {_BY} )?", _backs),
    ("CONTRIBUTES DEGREE? (?: TO | TOWARD ) | LEADS | ADDS TO | POINTS_TO", _contributes),
    ("noun:(EFFECT | SHARE | FACTOR | REASON) (?: IN | TO | FOR | TOWARD | LEADS )", _contributes),
    ("loose:(SUGGESTS | FACTOR OF) (?= (?: THAT | BE | DEGREE ){0,2} CLASS )", _contributes),
    (
        "(?<! OF | NUMBER ) WORKS_AGAINST | (?: FACTOR | REASON | EFFECT | PUSH DEGREE? ) AGAINST",
        _against,
    ),
    (
        f"""COUNTERS (?: {_BY}
        | (?: DEGREE | WORD ){{0,2}} polar:(POLAR) WORD? (?: EFFECT | SHARE | FACTOR )? )?""",
        _counters,
    ),
    ("OPPOSITE", _always(Cue(-1, "last", Force.IMPLIED))),
    ("SAME", _always(Cue(1, "last", Force.IMPLIED))),
    ("NO_EFFECT", _always(Cue(0, force=Force.IMPLIED))),
    ("BECAUSE | (?: DRIVEN | CONTRIBUTES ) (?: DEGREE | MAIN )? BY | OUTWEIGHS BY", _of_outcome(1)),
    ("(?<= TOP | MAIN ) REASON", _of_outcome(1, looks_ahead=False)),
    ("DESPITE | OUTWEIGHS", _of_outcome(-1)),
    ("(?: no:(NO) WORD? | level:(LEVEL) WORD? )? way:(WELCOME | RISK)", _judges),
    ("(?: PUSH | WORD )? IN WORD{0,2} FAVOUR", _always(Cue(1, "welcome", Force.IMPLIED))),
)
