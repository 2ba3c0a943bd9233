"""The words that a dictionary's descriptions and meanings come to."""

import pytest

from saywhy.data.dictionary import Dictionary, Variable
from saywhy.language.entries import fitted


def glossary(*variables, values=(), **keys):
    dictionary = Dictionary.model_construct(variables=variables)
    return fitted(dictionary, {one.name: values for one in variables}, **keys)


def entry(description, values=(), name="field", **keys):
    return glossary(Variable(name, (description,), **keys), values=values).feature(name)


@pytest.mark.parametrize(
    ("description", "label", "unit", "prefix"),
    [
        ("Lease Term in month", "lease term", "months", ""),
        ("Rent, in euros (numeric). Set each May.", "rent", "", "€"),
        ("Price in USD per night", "price", "per night", "$"),
        ("Deposit as a percentage of the price", "deposit", "% of the price", ""),
        ("Weight (kg) at birth", "weight at birth", "kg", ""),
        ("Blood pressure (systolic)", "systolic blood pressure", "", ""),
        ("Age in years", "age", "", ""),
        ("Change in price", "change in price", "", ""),
        ("# of rooms/halls", "number of rooms or halls", "", ""),
        ("Sales in millions of dollars", "sales in millions of dollars", "", ""),
        ("Sales (in 1000s)", "sales in thousands", "", ""),
        ("Distance to London [km]", "distance to London", "km", ""),
        ("Tenancy since", "length of tenancy", "", ""),
        ("Used to work out the bonus", None, "", ""),
        ("How long the call took, in seconds", None, "seconds", ""),
        ("Total of all the bills that were sent out over the year", None, "", ""),
    ],
)
def test_a_short_description_gives_a_label_and_any_gives_its_unit(description, label, unit, prefix):
    found = entry(description)
    assert (found.label, found.unit, found.prefix) == (label, unit, prefix)


def test_a_name_that_says_nothing_yields_to_a_question_and_a_year_is_no_length():
    assert entry("Q3. How was the food?", name="q3").label == "the answer to ‘How was the food’"
    assert entry("Tenancy since", [2015]).label == "start of tenancy"


@pytest.mark.parametrize(
    ("description", "meaning", "phrase"),
    [
        ("Parking", "on the street", "(on the street)"),
        ("Parking", "None", "having no parking"),
        ("Pain level", "none", "(none)"),
        ("Type of pension plan", "no pension plan", "having no pension plan"),
        ("Streaming", "No internet service", "(no internet service)"),
        ("Wait", "1 <= ... < 4 weeks", "a wait of 1 to 4 weeks"),
        ("Last visit", "1 - 4 weeks", "(1 to 4 weeks)"),
        ("Time at this address", "< 1 year", "having under 1 year at this address"),
        ("Age group", "18 - 24", "being aged 18 to 24"),
        ("Income", "$10,000 - $19,999", "an income of $10,000 to $19,999"),
        ("Deposit account", "< $50", "having under $50 in a deposit account"),
        ("Deposit account", "< $0", "having a negative balance in a deposit account"),
        ("Account fee", "< $50", "an account fee of under $50"),
        ("Roof", "tiles/slate - repaired (go to Q5)", "(tiles or slate, repaired)"),
        ("Roof", "if not K2 : thatch", "(thatch)"),
        ("Seasonal worker", "no", "not being a seasonal worker"),
        ("Fever", "Yes", "(yes)"),
        ("Has car loan?", "yes", "having a car loan"),
        ("Whether the tenant owns a car or not", "no", "not owning a car"),
        ("Is the tenant's spouse employed?", "no", "the tenant's spouse is not employed"),
        ("Whether the tenant is male or female", "yes", "(yes)"),
        ("Tenure", "living with parents", "living with parents"),
        ("Status", "Divorced/widowed", "being divorced or widowed"),
        ("Room", "living room", "(living room)"),
        ("Room", "single", "(single)"),
        ("Sex", "Female", "being female"),
        ("Sex and marital status", "male, widowed", "being male and widowed"),
        ("Sex of the baby", "male", "(male)"),
        ("Preferred gender", "male", "(male)"),
        ("Spouse's employment", "retired", "(retired)"),
        ("Occupation", "engineer", "being an engineer"),
        ("Occupation", "farming", "working in farming"),
        ("Occupation", "senior", "(senior)"),
        ("Month of arrival", "May", "the arrival being in May"),
        ("Day of the week of the accident", "Monday", "the accident being on a Monday"),
        ("Last working day", "Monday", "(Monday)"),
        ("Previous trial result", "failure", "the previous trial ending in failure"),
        ("Shipping mode", "air", "shipping by air"),
        ("Payment type", "by card", "(by card)"),
        ("Type of lease", "Two years", "a two-year lease"),
        ("Garage type", "attached", "an attached garage"),
        ("Heating", "electric", "electric heating"),
        ("Side effects", "mild", "mild side effects"),
        ("Risk level", "low", "a low risk level"),
        ("Insurance", "uninsured", "(uninsured)"),
        ("Country", "portugal", "(portugal)"),
        ("Purpose of the trip", "business", "a trip for business"),
        ("Loan purpose", "credit card", "a loan for a credit card"),
        ("Purpose", "training", "having training as the purpose"),
        ("Purpose", "buy appliances", "(buy appliances)"),
        ("Payment history", "late payments", "having late payments"),
        ("Payment history", "never makes payments", "(never makes payments)"),
        ("Valid licence", "no", "not having a valid licence"),
        ("Loyalty points", "yes", "having loyalty points"),
        ("Exercises", "yes", "(yes)"),
    ],
)
def test_a_meaning_stands_alone_only_if_it_names_its_feature(description, meaning, phrase):
    assert entry(description, meanings={"K1": meaning, "K2": "other"}).phrase_of("K1") == phrase


def test_where_one_code_means_none_the_others_mean_having_it():
    found = entry("Meal plan", meanings={"0": "none", "1": "half board", "9": "not decided"})
    assert [*found.values.values()][1:] == ["having a meal plan (half board)", "(not decided)"]
    found = entry("Other parties", meanings={"0": "none", "1": "co-signer"})
    assert found.phrase_of(1) == "having a co-signer"


def test_codes_match_whatever_their_case_spacing_or_leading_zeros():
    found = entry("Zone", ["a 1", "07", "b", "B"], meanings={"A1": "x", "7": "y", "b": "z"})
    assert found.values == {"a 1": "(x)", "07": "(y)", "b": "(z)"}


def test_a_category_that_is_not_listed_is_its_own_meaning_unless_it_is_a_code():
    assert entry("Month", ["sep", "unknown", "X9"]).values == {
        "sep": "(September)",
        "unknown": "having no recorded month",
    }
    assert entry("Has a garden?", [0, 1]).phrase_of(0) == "not having a garden"
    assert entry("Has a garden?", [1, 2]).values == {}


def test_a_lists_capitals_go_unless_they_may_be_those_of_names():
    assert entry("Term", ["Monthly", "One year", "Rolling"]).phrase_of("Rolling") == "(rolling)"
    assert entry("Port", ["Other", "Unknown", "Leith"]).phrase_of("Leith") == "(Leith)"


def test_only_a_meaning_that_is_surely_a_gap_makes_one():
    meanings = {"2": "refused", "99": "refused", "3": "not recorded", "98": "none left"}
    assert entry("Claim", meanings=meanings).missing == ("99", "3")


def test_the_targets_codes_name_its_classes_unless_they_say_no_more_than_it():
    def outcomes(meanings):
        variable = Variable("risk", meanings=meanings)
        return glossary(variable, target="risk", labels=[0, 1]).outcomes

    assert outcomes({"0": "Good", "1": "Bad"}) == {"0": "(good)", "1": "(bad)"}
    assert outcomes({"0": "yes", "1": "no"}) == {"0": "(yes)", "1": "(no)"}
    assert outcomes({"0": "no", "1": "yes"}) == outcomes({"1": "Bad"}) == {}


def test_the_subject_is_taken_only_where_rows_can_be_about_nothing_else():
    age = Variable("age", ("Age of the guest",))
    assert glossary(age).subject == "guest"
    assert glossary(age, Variable("nights", ("Length of the booking",))).subject is None
