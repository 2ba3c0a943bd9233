"""A written-out sentence and its meaning for every entry, which its own parser could not vouch for.

Each case is a wording, a text, and the messages that the text means.
"""

import pytest

from saywhy.checking.judge.hearing import hold
from saywhy.checking.parser import Parser
from saywhy.checking.wordings import sentence_kinds
from saywhy.data import messages as m
from saywhy.data.evidence import Trials
from saywhy.data.glossary import Glossary
from saywhy.language.phrasebook import OTHER_PAGES, phrasebook
from saywhy.language.wording import Wording
from saywhy.writing.writer import Writer

FEATURES = {
    "bill": {"prefix": "$"},
    "term": {"unit": "months"},
    "wait": {"unit": "seconds"},
    "plan": {
        "values": {"M": "a monthly plan", "F": "the plan is free", "G": "Gold", "T": "(on trial)"}
    },
    "BMI": {
        "bands": [
            {"below": 18, "phrases": ["a slight build"]},
            {"from": 18, "below": 25, "phrases": ["the weight is healthy"]},
            {"from": 25, "below": 30, "phrases": ['"high"']},
            {"from": 30, "phrases": ["obese"]},
        ]
    },
}
NAMES = [*FEATURES, "age", "calls", "length", "visit", "location", "latitude", "longitude", "heat"]
VERBS = {"subject": "tenant", "outcomes": {"Yes": "leave", "No": "stay"}, "features": FEATURES}
TREES = "ash", "elm", "oak"

TENANT = Wording(NAMES, None, ("No", "Yes"), Glossary(**VERBS))
PLAIN = Wording(NAMES, None, ("bad", "good"), Glossary())
SPECIES = Wording(NAMES, "species", TREES, Glossary(subject="tree"))
CODED = Wording(NAMES, "x9", TREES, Glossary())
PRICE = Wording(NAMES, "price", (), Glossary(target={"prefix": "$"}))
ESTIMATE = Wording(NAMES, None, (), Glossary())
POINTS = Wording(NAMES, None, ("bad", "good"), Glossary(), in_points=True)
DETECTOR = Wording(NAMES, None, ("not flagged", "flagged"), Glossary())
ANSWER = Wording([], None, ("hall", "garden"), Glossary(), Trials(query="Where?"))
CHOICE = Wording([], None, ("hall", "garden"), Glossary(), Trials(choices=("hall", "garden")))


def n(value, **qualities):
    return m.Figure(value=value, **qualities)


def of(feature, **said):
    return m.Mention(feature=feature, **said)


def raises(*factors, **said):
    return m.Effect(factors=factors, direction=UP, **said)


def sighted(mention, words):
    """A case for a factor's own words."""
    return TENANT, f"{words} raises it.", raises(mention)


def change(feature, **said):
    return of(feature, is_change=True, **said)


UP, DOWN = m.Direction(side=1, of="it"), m.Direction(side=-1, of="it")
ASH = m.Direction(side=1, label="ash", rival="elm", of="contest")
HEAT, AGE, MONTHLY = of("heat"), of("age"), of("plan", phrase="a monthly plan")
STAYS, OAK = m.Outcome(label="No", is_likely=True), m.Outcome(label="oak")
CUT_OFF = {"label": "Yes", "figure": n(0.3)}
BELOW = {"figure": n(0.3), "side": -1}
FIRST, SECOND = m.Segment(number=1, quote="Ann left."), m.Segment(number=2, quote="Bo ran")
EXPECTS, ON_FIRST = "The model expects this tenant to stay", 'sentence 1 ("Ann left.")'

CASES = [
    # The prediction
    (TENANT, f"{EXPECTS}.", STAYS),
    (TENANT, "The model only just expects this tenant to leave.",
     m.Outcome(label="Yes", is_likely=True, is_close=True)),
    (PLAIN, 'The model predicts "good".', m.Outcome(label="good")),
    (SPECIES, 'For this tree, the model predicts that the species is "oak", ahead of "elm".',
     OAK, m.RunnerUp(label="elm")),
    (CODED, 'The model predicts "oak" for "x9", with a chance of 90%, against 40% on average.',
     OAK, m.Score(link="with", figure=n(0.9), average=n(0.4))),
    (ANSWER, 'Asked "Where?", the model answers "hall" (over 99%).',
     m.Outcome(label="hall", query="Where?"), m.Score(link="with", figure=n(0.99, bound=1))),
    (DETECTOR, "The model finds this case ordinary.", m.Outcome(label="not flagged")),
    (DETECTOR, "Heat of 9 would lead the model to find this case unusual enough to be flagged.",
     m.WhatIf(changes=(change("heat", kind="number", value=n(9)),), label="flagged")),
    (POINTS, "It gives a score of 572, below its cut-off of 600. Heat lowers the score.",
     m.Score(link="then", figure=n(572)), m.CutOff(link="with", figure=n(600), side=-1),
     m.Effect(factors=(HEAT,), direction=m.Direction(side=-1, of="score"))),
    (POINTS, "Even so, the score is higher than average.", m.Score(link="but", side=1)),
    (POINTS, 'The model predicts "good" whenever the score is 600 or more.',
     m.CutOff(label="good", figure=n(600))),
    (CHOICE, 'The model chooses "garden".', m.Outcome(label="garden")),
    (TENANT, "It puts the chance of leaving at 20%, above the average of 9% but below its cut-off "
     "of 30%.", m.Score(link="with", label="Yes", figure=n(0.2), side=1, average=n(0.09)),
     m.CutOff(link="but", **BELOW)),
    (TENANT, "It puts the chance at 20%, below its cut-off of 30% but above the average of 9%.",
     m.Score(link="then", figure=n(0.2)), m.CutOff(link="with", **BELOW),
     m.Score(link="but", side=1, average=n(0.09))),
    (TENANT, "It puts the chance at 4%, below its cut-off of 30% and below the average of 9%.",
     m.Score(link="then", figure=n(0.04)), m.CutOff(link="with", **BELOW),
     m.Score(link="also", side=-1, average=n(0.09))),
    (TENANT, "Even so, the chance of leaving is higher than average.",
     m.Score(link="but", label="Yes", side=1)),
    (TENANT, "Even so, the chance of leaving is lower than average.",
     m.Score(link="but", label="Yes", side=-1)),
    (TENANT, "It puts the chance of leaving at under 1%, against 27% on average.",
     m.Score(link="then", label="Yes", figure=n(0.01, bound=-1), average=n(0.27))),
    (TENANT, "For this tenant, the model puts the chance of leaving at 27%, which is about "
     "average.", m.Score(label="Yes", figure=n(0.27), side=0)),
    (PRICE, "The model estimates the price at $92,000, against an average of $207,000.",
     m.Score(figure=n(92_000), average=n(207_000))),
    (ESTIMATE, "The model's estimate is 4.5, which is below average.",
     m.Score(figure=n(4.5)), m.Score(link="with", side=-1)),
    (TENANT, "It flags any case at 30% or more, so this tenant is flagged.",
     m.CutOff(link="then", figure=n(0.3), is_flagged=True)),
    (TENANT, "The model flags this tenant, as the chance of leaving is 30% or more.",
     m.CutOff(**CUT_OFF, is_flagged=True)),
    (TENANT, "The model flags this tenant, as the chance of leaving is just above its cut-off of "
     "30%.", m.CutOff(**CUT_OFF, is_flagged=True, is_close=True, side=1)),
    (POINTS, "It gives a score of 572, while the average is 610.",
     m.Score(link="then", figure=n(572)), m.Score(link="also", average=n(610))),
    (TENANT, "That chance is still above the model's cut-off.", m.CutOff(link="but", side=1)),
    (TENANT, "The chance of leaving is just below the model's cut-off of 30%.",
     m.CutOff(**CUT_OFF, side=-1, is_close=True)),
    (TENANT, "The chance of leaving is above the model's cut-off of 30%, so it predicts leaving.",
     m.CutOff(**CUT_OFF, side=1), m.Outcome(link="so", label="Yes")),
    (TENANT, "The model predicts leaving whenever the chance is more than 30%.",
     m.CutOff(**CUT_OFF, is_strict=True)),
    # The factors
    (TENANT, "Heat does most to lower the chance of leaving.",
     m.Effect(factors=(HEAT,), direction=m.Direction(side=-1, label="Yes"), rank="most")),
    (TENANT, "Heat does by far the most to raise that chance.",
     m.Effect(factors=(HEAT,), direction=m.Direction(side=1), rank="by far")),
    (TENANT, "Heat and age do most to raise it, in about equal measure.",
     raises(HEAT, AGE, rank="tied")),
    (PRICE, "Heat and age do most to raise it, by about $500 each.",
     raises(HEAT, AGE, rank="tied", amount=n(500, is_hedged=True))),
    (PRICE, "Heat lowers the estimate, by $500.",
     m.Effect(factors=(HEAT,), direction=m.Direction(side=-1, of="estimate"), amount=n(500))),
    (TENANT, "But heat and several smaller factors lower it by more.",
     m.Effect(link="but", factors=(HEAT, m.Rest(is_several=True, is_smaller=True)), direction=DOWN,
              outweighs=True)),
    (TENANT, "Heat may also raise it, though this effect is uncertain.",
     raises(HEAT, link="also", is_hedged=True), m.Tested(is_confirmed=False)),
    (TENANT, "Another factor also raises it a little.",
     raises(m.Rest(), link="also", size="slight")),
    (TENANT, "Taken together, the 15 factors not named here raise it about as much as the "
     "strongest factor does.", raises(m.Rest(count=15), size="equal")),
    (TENANT, "Taken together, the two factors not named here raise it more than any single "
     "factor does.", raises(m.Rest(count=2), size="greater")),
    (TENANT, "The one factor not named here makes little difference.",
     m.Effect(factors=(m.Rest(count=1),), direction=m.Direction(side=0))),
    (SPECIES, 'Heat favours "ash" over "elm" more than any other factor.',
     m.Effect(factors=(HEAT,), direction=ASH, rank="most")),
    (SPECIES, 'But heat favours "ash" over "elm" more strongly.',
     m.Effect(link="but", factors=(HEAT,), direction=ASH, outweighs=True)),
    (TENANT, "The effect of each factor named here was confirmed by testing the model.",
     m.Tested(is_confirmed=True, is_several=True)),
    (TENANT, f"{EXPECTS}, mainly because of heat.",
     STAYS, m.Reason(link="with", factors=(HEAT,), is_main=True)),
    (TENANT, f"{EXPECTS}. This is because of heat.", STAYS, m.Reason(factors=(HEAT,))),
    (TENANT, "Heat matters most to this prediction.\n\nAge comes next in importance.",
     m.Rank(factors=(HEAT,), place=1), m.Paragraph(), m.Rank(factors=(AGE,), place=0)),
    (PLAIN, 'Heat (where it says "It smoked.") raises it.',
     raises(of("heat", value=m.Passage(quote="It smoked.")))),
    (TENANT, "Even so, the factors as a whole raise it.", m.Balance(link="but", direction=UP)),
    (ESTIMATE, "The model's factors as a whole lower it.", m.Balance(direction=DOWN)),
    (TENANT, "The factors pull both ways.", m.BothWays()),
    (TENANT, "No single factor makes much difference.", m.NoStandout()),
    (TENANT, "The model may be guessing, as heat is unlike anything in its data. The same goes for "
     "age.", m.Unseen(mention=HEAT), m.Unseen(link="also", mention=AGE)),
    # One factor
    sighted(MONTHLY, "A monthly plan"),
    sighted(of("plan", phrase="the plan is free"), "The fact that the plan is free"),
    sighted(of("plan", phrase="Gold"), 'The plan ("Gold")'),
    sighted(of("plan", phrase="(on trial)"), "The plan (on trial)"),
    sighted(of("plan", value=m.Category(name="X1")), 'The plan ("X1")'),
    sighted(of("heat", value=m.Gap()), "The fact that heat was not recorded"),
    sighted(of("BMI", band="a slight build", value=n(17)), "A slight build (17)"),
    sighted(of("BMI", band="the weight is healthy"), "The fact that the weight is healthy"),
    sighted(of("BMI", band="obese", value=n(33), typical=n(26)),
            "A BMI in the obese range (33; typically 26)"),
    sighted(of("BMI", band='"high"', value=n(27)), 'BMI (27, “"high"”)'),
    sighted(of("location", columns=(of("latitude"), of("longitude"))),
            "The location (latitude and longitude)"),
    sighted(of("latitude", value=n(-34.2)), "Latitude (-34.2)"),
    sighted(of("heat", value=n(9), mean=n(12), is_beside_mean=True), "Heat (9; 12 on average)"),
    sighted(of("heat", value=n(9), level=-1, is_beside_mean=True), "Heat (9, below average)"),
    sighted(of("heat", value=n(9), typical=n(29)), "Heat (9; typically 29)"),
    sighted(of("heat", value=n(40), level=2), "Heat (40, higher than most)"),
    sighted(of("heat", level=-2), "Heat (lower than most)"),
    sighted(of("bill", value=n(107), typical=n(70), level=2), "A high bill ($107; typically $70)"),
    sighted(of("bill", level=-2), "A low bill"),
    sighted(of("term", value=n(1), level=-2), "A short term (1 month)"),
    sighted(of("term", value=n(48), typical=n(18), level=2),
            "A long term (48 months; typically 18)"),
    sighted(of("age", value=n(24), level=-2), "Being younger than most (aged 24)"),
    sighted(of("wait", value=n(70), typical=n(180), level=-2),
            "A short wait (70 seconds; typically 3 minutes)"),
    sighted(of("wait", value=n(201), typical=n(90), level=2),
            "A long wait (3 minutes 21 seconds; typically 90 seconds)"),
    sighted(of("age", level=2), "Being older than most"),
    sighted(of("length", level=2), "The length (longer than most)"),
    sighted(of("calls", level=-2, kind="count"), "The number of calls (fewer than most)"),
    sighted(of("age", value=n(37), kind="count"), "Being aged 37"),
    sighted(of("age", value=n(16), level=-1, is_beside_mean=True),
            "Being younger than average (aged 16)"),
    sighted(of("term", value=n(9), level=1, is_beside_mean=True),
            "The term (9 months, longer than average)"),
    sighted(of("heat", value=m.Range(low=1, high=5)), "Heat (above 1 and at most 5)"),
    sighted(of("heat", value=m.Range(low=1)), "Heat (above 1)"),
    sighted(of("heat", value=m.Range(high=5)), "Heat (at most 5)"),
    sighted(of("heat", value=m.Answer(is_yes=False)), "Heat (no)"),
    sighted(of("heat", value=m.Infinite()), "Heat (infinite)"),
    sighted(of("visit", value=m.Moment(date="2024-03-04", time="09:30"), level=-2, kind="date"),
            "The visit (4 March 2024 at 09:30, earlier than most)"),
    sighted(of("visit", value=m.Moment(weekday=5), kind="date"), "The visit (a Saturday)"),
    sighted(of("visit", value=m.Moment(month=12), kind="date"), "The visit (in December)"),
    sighted(of("visit", value=m.Moment(time="21:00"), kind="date"), "The visit (at 21:00)"),
    # What-ifs
    (TENANT, "A monthly plan would lead the model to expect this tenant to stay.",
     m.WhatIf(changes=(MONTHLY,), label="No", is_likely=True)),
    (TENANT, "The call is so close that a bill of $69.50 instead of $70 would reverse it.",
     m.WhatIf(changes=(change("bill", value=n(69.5), former=n(70), kind="number"),),
              is_close=True)),
    (TENANT, 'Changing the plan to "Gold" would change the prediction to staying.',
     m.WhatIf(changes=(change("plan", phrase="Gold"),), label="No")),
    (PRICE, "Reducing heat to 4 and changing age to yes would bring the estimate to $90, reaching "
     "the goal of $80.",
     m.WhatIf(changes=(change("heat", value=n(4), level=-1),
                       change("age", value=m.Answer(is_yes=True))), estimate=n(90), goal=n(80))),
    (TENANT, "A bill that low is rare.", m.Rare(feature="bill", side=-1)),
    (TENANT, "A visit that late is rare.", m.Rare(feature="visit", side=1, kind="date")),
    (PRICE, "No realistic change was found that would reach the goal of $80.",
     m.NoWhatIf(goal=n(80))),
    (SPECIES, 'No realistic change was found that would alter the prediction to "oak".',
     m.NoWhatIf(label="oak")),
    # Sequences
    (ANSWER, f'It relied mostly on {ON_FIRST} and sentence 2 ("Bo ran").',
     m.Reliance(segments=(FIRST, SECOND), degree="mostly")),
    (ANSWER, 'The sentence "No" (twice) and the sentence "Oh" (3 times) count against the answer.',
     m.Weighs(segments=(m.Segment(quote="No", times=2), m.Segment(quote="Oh", times=3)), side=-1)),
    (ANSWER, f"The model read {ON_FIRST} most, but a test did not confirm that this mattered.",
     m.Lead(segments=(FIRST,), is_read=True, is_doubted=True)),
    (ANSWER, f"The most support comes from {ON_FIRST}, but a test did not confirm that this "
     "mattered.", m.Lead(segments=(FIRST,), is_doubted=True)),
    (ANSWER, "That is 80% of what the model read.", m.ShareRead(figure=n(0.8))),
    (ANSWER, "Given only that sentence, the answer is the same, though less certain.",
     m.Trial(given="alone", count=1, is_same=True, is_weaker=True)),
    (ANSWER, "Given only these two, the answer is the same.",
     m.Trial(given="alone", count=2, is_same=True)),
    (ANSWER, 'Without that sentence, the answer changes to "hall".',
     m.Trial(given="removed", count=1, is_same=False, label="hall")),
    (ANSWER, "Even without them, the answer is the same.", m.Trial(given="removed", is_same=True)),
    (CHOICE, "With no sentence at all, the choice is the same.",
     m.Trial(given="empty", is_same=True)),
    (ANSWER, "No single sentence stands out.", m.NoStandout()),
    (ANSWER, "The model had no sentence to go on.", m.Independence(is_empty=True)),
    (ANSWER, "The answer does not depend on any sentence.", m.Independence()),
]  # fmt: skip


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[1][:60])
def test_a_meaning_is_written_as_its_text_and_read_back_from_it(case):
    wording, text, *meaning = case
    assert Writer(wording).write(meaning) == text
    assert [one.meaning for one in Parser(wording).parse(text)] == [one.meaning for one in meaning]


def test_a_gerund_never_seems_to_take_in_the_next_factor():
    listed = of("age", level=2), HEAT
    texts = [Writer(TENANT).write([one]) for one in (raises(*listed), m.Reason(factors=listed))]
    assert texts == [
        "Heat and being older than most raise it.",
        "This is because of being older than most, and heat.",
    ]


@pytest.mark.parametrize("page", ["prediction", *OTHER_PAGES])
def test_every_kind_of_sentence_has_a_judge(page):
    unjudged = hold.dispatch(m.Message)
    assert [kind for kind in sentence_kinds(page) if hold.dispatch(kind) is unjudged] == []


def test_every_entry_has_a_case(monkeypatch):
    used, fill = set(), Writer._parts

    def filled(writer, parts, *rest):
        said = fill(writer, parts, *rest)
        used.update([id(parts)] if said else [])
        return said

    monkeypatch.setattr(Writer, "_parts", filled)
    for wording, _, *meaning in CASES:
        Writer(wording).write(meaning)
    entries = [entry for some in phrasebook("prediction").values() for entry in some]
    assert [entry for entry in entries if id(entry.parts) not in used] == []


@pytest.mark.parametrize(
    "text",
    [
        "Heat raises it",
        "Heat raises it. Really.",
        "Heat never raises it.",
        "Cold raises it.",
        "Heat raises it, or not.",
        "A high bill (107 months) raises it.",
        ", because of age.",
    ],
)
def test_the_parser_accounts_for_every_word_or_gives_nothing(text):
    assert Parser(TENANT).parse(text) is None
