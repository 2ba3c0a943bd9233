"""Reads which feature a text calls the strongest, the second strongest, and so on."""

from saywhy.checking.english.findings import Findings
from saywhy.checking.english.sides import Force
from saywhy.checking.english.subjects import Subjects
from saywhy.checking.english.tagging import Sentence
from saywhy.checking.tokens import Match, Pattern
from saywhy.data.evidence import Evidence, Factor
from saywhy.data.values import sign

_TIED_FROM = 0.95  # the weaker weight over the stronger

_RANK = "rank:(TOP | ORDINAL | MAIN)"
_NOUN = "noun:(FACTOR | EFFECT | SHARE | CUE)"
_NAMED_AFTER = Pattern(
    f"""(?<! NOT | NUMBER | WORD ) {_RANK} WORD? {_NOUN}
    (?: IN | FOR | TO | ON | PREDICTION | DECISION | WORD | CUE | LEADS | PUSH | SAID | THAT | CLASS
    | CONTRIBUTES | COMMA ){{0,8}}
    (?: BE | COMES_FROM | COLON ) [^ MENTION COMMA BUT WHILE NOT ]{{0,6}} mention:(MENTION)"""
)
_NAMED_BEFORE = Pattern(
    f"""mention:(MENTION) [^ MENTION BUT WHILE SEMICOLON NOT AND ]{{0,8}}?
    (?: (?: BE | HAVE | AS ) {_RANK} (?: {_NOUN} CUE? | (?= STOP | COMMA | OF ) )
    | verb:(LEADS_ALL) )"""
)


def check_ranks(sentence: Sentence, subjects: Subjects, findings: Findings) -> None:
    factors = findings.evidence.factors
    for match in (*sentence.matches(_NAMED_AFTER), *sentence.matches(_NAMED_BEFORE)):
        [rank], mention = match["rank"] or match["verb"], match.meaning("mention")
        group = [subject.mention for subject in subjects.at(match["mention"][0])]
        if rank.meaning == 0 or mention not in group:
            continue
        factor, stated = mention.factor, rank.meaning or 1
        size, side = abs(factor.weight), _side(match, factor, findings.evidence)
        sizes = [abs(one.weight) for one in factors if side in (0, sign(one.weight))]
        noun = "".join(findings.text[t.start : t.end].split()[0] for t in match["noun"])
        is_one = len(group) == 1 and not noun.endswith("s")
        due = sizes[min(stated if is_one else len(group), len(sizes)) - 1]
        holds = size == due if is_one else size >= due
        is_tied = min(size, due) >= _TIED_FROM * max(size, due)
        # "After A, the strongest is B" and "among the rest".
        is_narrowed = sentence.has("EXCEPT", "DURING") or sentence.opening == "after"
        is_sure = (
            mention.is_sure
            and is_one
            and sentence.is_of_the_case
            and (holds or not (is_tied or is_narrowed))
        )
        reason = f"by strength, the factors are {', '.join(one.name for one in factors[:6])}"
        findings.claim("rank", [rank, mention], holds, reason, factor.name, is_sure=is_sure)


def _side(match: Match, factor: Factor, evidence: Evidence) -> int:
    """The sign of the weights that it is ranked among, or 0 for all.

    "The largest negative effect" names a side, and "the main factor" may mean the outcome's.
    """
    cues = [token.meaning for token in match.tokens if token.kind == "CUE"]
    is_main = any(token.kind == "MAIN" for token in match["rank"])
    if any(cue.force > Force.HINTED for cue in cues):
        return sign(factor.weight)
    is_a_reason = sign(factor.weight) == evidence.outcome_side and (is_main or cues)
    return sign(factor.weight) if is_a_reason else 0
