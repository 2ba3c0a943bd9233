"""A written-out sentence and its meaning for every entry on the phrasebook's other pages."""

import re

import pytest

from saywhy.checking.parser import Parser
from saywhy.data import messages as m
from saywhy.data.glossary import Glossary
from saywhy.language.phrasebook import OTHER_PAGES, phrasebook
from saywhy.language.wording import Wording
from saywhy.writing.writer import Writer

PLANS = {"M": "a monthly plan", "Y": "a yearly plan", "F": "the plan is free", "G": "Gold"}
PLANS |= {"S": "Silver", "T": "(on trial)", "N": "having no plan", "P": "paying in cash"}
FEATURES = {"bill": {"prefix": "$"}, "term": {"unit": "months"}, "plan": {"values": PLANS}}
FEATURES |= {"x9": {"values": {"A": "first"}}}
CODES = {"R1": {"features": ["bill", "term"], "statement": "Bills too high.", "missing": "No bill"}}
NAMES = [*FEATURES, "heat", "visit"]
TENANT = {"subject": "tenant", "outcomes": {"Yes": "leave", "No": "stay"}}
SETTINGS = {
    "tenant": (None, ("No", "Yes"), TENANT),
    "plain": (None, ("bad", "good"), {}),
    "points": (None, ("bad", "good"), {}),
    "detector": (None, ("not flagged", "flagged"), {}),
    "price": ("price", (), {"target": {"prefix": "$"}}),
    "estimate": (None, (), {}),
}


def wording(page, name):
    target, labels, keys = SETTINGS[name]
    glossary = Glossary(features=FEATURES, reason_codes=CODES, **keys)
    return Wording(NAMES, target, labels, glossary, in_points=name == "points", kind=page)


def n(value, **fields):
    return m.Figure(value=value, **fields)


def of(feature, kind=m.Mention, **fields):
    return kind(feature=feature, **fields)


def change(feature, **fields):
    return of(feature, is_change=True, **fields)


def raises(*factors, **fields):
    return m.Effect(factors=factors, direction=m.Direction(side=1, of="it"), **fields)


def cited(words, asserts, of_a_date, **more):
    fields = {"asserts": asserts, "of_a_date": of_a_date, "about": ("bill",), **more}
    return m.Cited(code="R1", statement=words, **fields)


def lowers(*changes):
    return m.Scores(changes=changes, label="Yes", side=-1)


HEAT, IT, RED = of("heat"), m.Output(of="it"), m.Category(name="red")
LEAVING, UP = m.Output(of="chance", label="Yes"), m.Direction(side=1, of="it")
HOT, OFTEN = change("heat", value=n(9)), n(0.7, is_hedged=True)

NOTICE = [
    ("plain", "Your application was not approved. This is the principal reason.",
     m.Adverse(), m.Principal(is_several=False)),
    ("plain", "These are the principal reasons, with the most important first.\n\n"
     "1. Bills too high.\n2. No bill.", m.Principal(is_several=True), m.Paragraph(),
     m.Item(number=1), cited("Bills too high", "high", "low", is_general=True),
     m.Line(), m.Item(number=2), cited("No bill", "missing", "missing")),
    ("plain", "Your heat status (no).", of("heat", m.Ground, value=m.Answer(is_yes=False))),
    ("plain", "You have no plan.", of("plan", m.Ground, phrase="having no plan")),
    ("plain", "Your monthly plan.", of("plan", m.Ground, phrase="a monthly plan")),
    ("plain", "Paying in cash.", of("plan", m.Ground, phrase="paying in cash")),
    ("plain", "The plan is free.", of("plan", m.Ground, phrase="the plan is free")),
    ("plain", "Your plan (on trial).", of("plan", m.Ground, phrase="(on trial)")),
    ("plain", 'Your plan ("Gold").', of("plan", m.Ground, phrase="Gold")),
    ("plain", 'Your "x9" ("first").', of("x9", m.Ground, phrase="first")),
    ("plain", "Your bill was not recorded.", of("bill", m.Ground, value=m.Gap())),
    ("plain", "Your term (6 months) is too short.", of("term", m.Ground, value=n(6), level=-1)),
    ("plain", "Your bill ($90) is too high.", of("bill", m.Ground, value=n(90), level=1)),
    ("points", "Your heat (2).", of("heat", m.Ground, value=n(2))),
    ("plain", 'Your "x9" (2).', of("x9", m.Ground, value=n(2))),
    ("plain", "With all else the same, a yearly plan would have been enough to pass our scoring.",
     m.WhatIf(changes=(of("plan", phrase="a yearly plan"),))),
]  # fmt: skip

WHAT_IF = [
    ("plain", 'Changing heat to 9 would favour "good" over "bad".',
     m.Scores(changes=(HOT,), label="good", rival="bad", side=1)),
    ("plain", "Nor does any have a bill that high.", m.Beyond(feature="bill", side=1, link="also")),
    ("price", "Changing heat to 9 would leave the estimate at $5.",
     m.Scores(changes=(HOT,), figure=n(5), side=0)),
    ("points", "These 4 changes would leave the score at 5.",
     m.Scores(count=4, figure=n(5), side=0)),
    ("tenant", "Changing heat to 9 would leave the chance of leaving at 5%.",
     m.Scores(changes=(HOT,), label="Yes", figure=n(0.05), side=0)),
    ("tenant", "Changing heat to 9 would make little difference.",
     m.Scores(changes=(HOT,), side=0)),
    ("price", "Changing heat to 9 and the bill to $3 would raise the estimate from $5 to $7.",
     m.Scores(changes=(HOT, change("bill", value=n(3), link="also")), other=n(5), figure=n(7),
         side=1)),
    ("points", "Changing heat from 2 to 9 would lower the score from 7 to 5.",
     m.Scores(changes=(change("heat", former=n(2), value=n(9)),), other=n(7), figure=n(5),
         side=-1)),
    ("tenant", "Changing heat to 9 would lower the chance of leaving from 70% to 20%.",
     m.Scores(changes=(HOT,), label="Yes", other=n(0.7), figure=n(0.2), side=-1)),
    ("tenant", "Going from a monthly plan to a yearly plan would lower the chance of leaving.",
     lowers(change("plan", former_phrase="a monthly plan", phrase="a yearly plan"))),
    ("tenant", 'Changing the plan from "Gold" to "Silver" would lower the chance of leaving.',
     lowers(change("plan", former_phrase="Gold", phrase="Silver"))),
    ("tenant", 'Changing the plan to "Gold" would lower the chance of leaving.',
     lowers(change("plan", phrase="Gold"))),
    ("tenant", "A yearly plan would lower the chance of leaving.",
     lowers(of("plan", phrase="a yearly plan"))),
    ("detector", "The model would then find this case ordinary.", m.Outcomes(label="not flagged")),
    ("tenant", "The model would still expect this tenant to stay.",
     m.Outcomes(label="No", is_same=True, is_likely=True)),
    ("plain", 'The model would still predict "bad".', m.Outcomes(label="bad", is_same=True)),
    ("plain", 'The model would then predict "good" instead of "bad".',
     m.Outcomes(label="good", rival="bad")),
    ("tenant", "Nothing would change, as this tenant already has these values.", m.Identical()),
    ("plain", "The model may be guessing, as no case in its data has a visit that late.",
     m.Beyond(feature="visit", side=1, kind="date")),
    ("plain", "The model may be guessing, as no case in its data has a bill that low.",
     m.Beyond(feature="bill", side=-1)),
    ("plain", "The change in heat and the other changes raise it.",
     raises(HEAT, m.Rest(is_several=True))),
    ("plain", "Another change raises it.", raises(m.Rest())),
]  # fmt: skip

COMPARISON = [
    ("detector", "The model finds both this case and the other ordinary.",
     m.Outcomes(label="not flagged", is_same=True)),
    ("detector", "The model finds this case unusual enough to be flagged, and the other ordinary.",
     m.Outcomes(label="flagged", rival="not flagged")),
    ("tenant", "The model expects both this tenant and the other to stay.",
     m.Outcomes(label="No", is_same=True, is_likely=True)),
    ("plain", 'The model predicts "bad" for both this case and the other.',
     m.Outcomes(label="bad", is_same=True)),
    ("tenant", "The model expects this tenant to leave, and the other to stay.",
     m.Outcomes(label="Yes", rival="No", is_likely=True)),
    ("plain", 'The model predicts "bad" for this case, and "good" for the other.',
     m.Outcomes(label="bad", rival="good")),
    ("price", "The model's estimate is $5 for both this case and the other.",
     m.Scores(figure=n(5), side=0)),
    ("price", "The model estimates the price at $5 for this case, against $7 for the other.",
     m.Scores(figure=n(5), other=n(7))),
    ("estimate", "The model's estimate is 5 for this case, against 7 for the other.",
     m.Scores(figure=n(5), other=n(7))),
    ("points", "It gives both a score of 5.", m.Scores(figure=n(5), side=0)),
    ("points", "It gives this case a score of 5, against 7 for the other.",
     m.Scores(figure=n(5), other=n(7))),
    ("tenant", "It puts the chance of leaving at 5% for both.",
     m.Scores(label="Yes", figure=n(0.05), side=0)),
    ("tenant", "It puts the chance of leaving at 5% for this tenant, against 70% for the other.",
     m.Scores(label="Yes", figure=n(0.05), other=n(0.7))),
    ("plain", "They differ in nothing that the model takes.", m.Identical()),
    ("plain", "None of their differences matters much.", m.NoStandout()),
    ("tenant", "Heat (2 against 9) lowers the chance for this tenant.",
     m.Effect(factors=(of("heat", value=n(2), former=n(9)),), direction=m.Direction(side=-1))),
    ("plain", "A monthly plan (rather than a yearly plan) and several smaller differences "
     "raise it.",
     raises(of("plan", phrase="a monthly plan", former_phrase="a yearly plan"),
            m.Rest(is_several=True, is_smaller=True))),
    ("plain", 'The plan ("Gold" against "Silver") and another difference raise it.',
     raises(of("plan", phrase="Gold", former_phrase="Silver"), m.Rest())),
    ("plain", 'The plan ("Gold" against not recorded) raises it.',
     raises(of("plan", phrase="Gold", former=m.Gap()))),
    ("plain", 'The plan (3 against "Gold") raises it.',
     raises(of("plan", value=n(3), former_phrase="Gold"))),
    ("plain", "The model may be guessing for the other, where heat is unlike anything in its data.",
     m.Unseen(mention=HEAT, is_of_other=True)),
]  # fmt: skip

WHY_NOT = [
    ("price", "Among the cases that it puts at $5 or less, the average is $3.",
     m.Peers(goal=n(5), side=-1, average=n(3))),
    ("tenant", "Among those that it expects to stay, the average is 14%.",
     m.Peers(label="No", average=n(0.14))),
    ("plain", 'Among the cases where it predicts "good", the average is 80%.',
     m.Peers(label="good", average=n(0.8))),
    ("plain", 'This case is compared here with the cases where the model predicts "good".',
     m.Peers(label="good")),
    ("detector", "This case is compared here with those that the model finds ordinary.",
     m.Peers(label="not flagged")),
    ("plain", "That is already the outcome that was asked about.", m.Reached()),
    ("tenant", "Compared with them, heat (2; typically 9 among them) does most to raise "
     "that chance.",
     m.Effect(factors=(of("heat", value=n(2), typical=n(9), link="with"),),
              direction=m.Direction(side=1),
         rank="most")),
    ("tenant", "Compared with them, heat raises that chance.",
     m.Effect(factors=(of("heat"),), direction=m.Direction(side=1))),
    ("tenant", "Heat (2; 9 on average among them) raises it.",
     raises(of("heat", value=n(2), mean=n(9), is_beside_mean=True, link="with"))),
]  # fmt: skip

MODEL = [
    ("plain", "No common value of heat moves it much on average.", of("heat", m.Faint, output=IT)),
    ("points", 'For heat, "red" lowers the score for "bad".',
     of("heat", m.Tilt, options=(m.Option(value=RED),),
        direction=m.Direction(side=-1, of="score", label="bad"))),
    ("price", "Across 1,200 cases, the model estimates the price at $5 on average.",
     m.Survey(count=1200, average=n(5))),
    ("estimate", "Across 90 cases, the model's estimate is 5 on average.",
     m.Survey(count=90, average=n(5))),
    ("points", "Across 90 cases, the model's score is 5 on average.",
     m.Survey(count=90, average=n(5))),
    ("tenant", "Across 90 cases, the model puts the chance of leaving at 27% on average.",
     m.Survey(count=90, label="Yes", average=n(0.27))),
    ("plain", "This is how the model behaves across 90 cases.", m.Survey(count=90)),
    ("tenant", "Heat matters most, moving that chance up or down by 12 percentage points on "
     "average.",
     m.Foremost(factors=(HEAT,), output=m.Output(of="chance"), amount=n(0.12))),
    ("tenant", "Next, the bill moves it by 1 point and heat by 0.5 points.",
     m.Next(sways=(m.Sway(mention=of("bill"), amount=n(0.01)),
                   m.Sway(mention=HEAT, amount=n(0.005), link="also")))),
    ("points", "One other factor moves the score by 3 or less.",
     m.Minor(count=1, output=m.Output(of="score"), amount=n(3))),
    ("price", "Each of the other 4 factors moves the estimate by $3 or less.",
     m.Minor(count=4, output=m.Output(of="estimate"), amount=n(3))),
    ("plain", "The model ignores 9 columns, among them heat.", m.Ignored(factors=(HEAT,), count=9)),
    ("plain", "The model ignores heat.", m.Ignored(factors=(HEAT,))),
    ("plain", "No factor makes any difference.", m.NoStandout()),
    ("tenant", "Once the bill reaches $40, it steps down, from 30% to 10%.",
     of("bill", m.Trend, side=-1, is_step=True, output=IT, end=n(40), before=n(0.3), after=n(0.1))),
    ("tenant", "As the bill goes from $5 to $40, the chance of leaving falls unevenly from 30% to "
     "10% on average (about 70% of cases show a fall). It then rises, to 20% when the bill "
     "reaches $90. It then levels off.",
     of("bill", m.Trend, side=-1, is_uneven=True, output=LEAVING, start=n(5), end=n(40),
        before=n(0.3), after=n(0.1), share=OFTEN),
     of("bill", m.Trend, side=1, end=n(90), after=n(0.2), link="then"), m.Flat(at="end")),
    ("plain", "At lower values, it hardly changes in about 70% of cases.",
     m.Flat(at="start", share=OFTEN)),
    ("plain", "An increase in heat raises it in some cases, and lowers it in others.",
     of("heat", m.Irregular, output=IT, is_by_case=True)),
    ("plain", "As heat increases, it goes up and down with no simple pattern.",
     of("heat", m.Irregular, output=IT, is_by_case=False)),
    ("plain", 'For heat, "red" and a missing value raise it.',
     of("heat", m.Tilt, options=(m.Option(value=RED), m.Option(value=m.Gap(link="with"))),
         direction=UP)),
    ("plain", 'A monthly plan raises it, while "Gold" lowers it in about 70% of cases.',
     m.Tilt(options=(m.Option(phrase="a monthly plan"),), direction=UP, link="then"),
     m.Tilt(options=(m.Option(phrase="Gold"),), direction=m.Direction(side=-1, of="it"),
         share=OFTEN, link="but")),
    ("plain", "The effect of heat depends on the plan.", m.Depends(mention=HEAT, on=of("plan"))),
    ("tenant", "Combined with a yearly plan, changing heat from 2 to 9 raises it by 5 "
     "points on average.",
     m.Given(condition=of("plan", m.Condition, phrase="a yearly plan"), direction=UP,
         amount=n(0.05),
             shift=of("heat", m.Shift, former=n(2), value=n(9)))),
    ("tenant", "Where the bill is $5, going from a monthly plan to a yearly plan raises it.",
     m.Given(condition=of("bill", m.Condition, value=n(5)), direction=UP,
             shift=of("plan", m.Shift, former_phrase="a monthly plan", phrase="a yearly plan"))),
    ("tenant", 'Where the plan is "Gold", the same change makes little difference.',
     m.Given(condition=of("plan", m.Condition, phrase="Gold"), direction=m.Direction(side=0))),
]  # fmt: skip

ALIKE = re.compile('"(Gold|first)"')
PAGES = dict(zip(OTHER_PAGES, (NOTICE, WHAT_IF, WHY_NOT, COMPARISON, MODEL), strict=True))


@pytest.mark.parametrize("page", PAGES)
def test_each_meaning_is_written_as_its_text_and_read_back_from_it(page, monkeypatch):
    used, fill = set(), Writer._parts

    def filled(writer, parts, *rest):
        said = fill(writer, parts, *rest)
        used.update([id(parts)] if said else [])
        return said

    monkeypatch.setattr(Writer, "_parts", filled)
    for name, text, *meaning in PAGES[page]:
        assert Writer(wording(page, name)).write(meaning) == text
        read = [one.meaning for one in Parser(wording(page, name)).parse(text)]
        # A phrase in quotes looks like a value, and the judge takes it for either.
        assert read == [one.meaning for one in meaning] or (
            ALIKE.search(text) and Writer(wording(page, name)).write(read) == text
        ), text
    used |= {id(entry.parts) for some in phrasebook("prediction").values() for entry in some}
    entries = [entry for some in phrasebook(page).values() for entry in some]
    assert [entry for entry in entries if id(entry.parts) not in used] == []
