import json
import re

import numpy as np
import pandas as pd
import pytest
from corruptions import corrupted
from lightgbm import LGBMClassifier
from msgspec.structs import replace
from pipelines import brute_force, factor
from scipy import special
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import saywhy
from saywhy.errors import SaywhyError, SaywhyWarning
from saywhy.language.protected import basis_of
from saywhy.planning import notices as planner

LABELS = ["declined", "approved"]
CODES = {
    "R01": {"features": ["income"], "statement": "Income is too low"},
    "R07": {"features": ["debt", "cards"], "statement": "Debts are too large for your income."},
    "R09": {"features": ["housing"], "statement": "Type of residence"},
}


@pytest.fixture(scope="module")
def applicants():
    random, size = np.random.default_rng(0), 600
    columns = {
        "income": random.lognormal(10.5, 0.4, size).round(-2),
        "debt": random.gamma(2, 4000, size).round(),
        "cards": random.integers(0, 9, size),
        "late_payments": random.choice([0, 1, 2], size, p=[0.7, 0.2, 0.1]),
        "job_years": random.integers(0, 30, size),
        "housing": random.choice(["own", "rent", "family"], size),
    }
    return pd.DataFrame(columns)


def points(rows):
    return pd.DataFrame(
        {
            "income": 20 * np.digitize(rows["income"], [25_000, 35_000, 50_000]),
            "debt": -rows["debt"] / 400,
            "cards": -3 * rows["cards"],
            "late_payments": -25 * rows["late_payments"],
            "job_years": 3 * np.minimum(rows["job_years"], 10),
            "housing": rows["housing"].map({"own": 20, "family": 8, "rent": 0}),
        }
    )


def scorecard(rows):
    return 600 + points(rows).sum(axis=1)


def explainer(table, model=scorecard, **settings):
    return saywhy.Explainer(model, table, **{"labels": LABELS, "threshold": 610} | settings)


def records(notices):
    return [json.loads(json.dumps(one.to_dict())) for one in notices]


@pytest.fixture(scope="module")
def coded(applicants):
    glossary = {"reason_codes": CODES, "features": {"debt": {"prefix": "$", "change": "down"}}}
    return explainer(applicants, glossary=glossary).notices(applicants[:90], "declined")


@pytest.mark.parametrize("reference", ["cutoff", "all"])
@pytest.mark.parametrize("form", ["high is good", "low is good", "a chance"])
def test_a_scorecards_reasons_are_the_regulations_own_arithmetic(applicants, reference, form):
    own, scores = points(applicants), scorecard(applicants)
    model, settings, scale = {
        "high is good": (scorecard, {}, -1),
        "low is good": (
            lambda r: -scorecard(r),
            {"labels": LABELS[::-1], "threshold": -609.9999},
            1,
        ),
        "a chance": (lambda r: special.expit((scorecard(r) - 610) / 20), {"threshold": 0.5}, -0.05),
    }[form]
    found = records(
        explainer(applicants, model, **settings).notices(applicants[:150], "declined", reference)
    )
    approved = scores[scores >= 610]
    nearest = approved[approved <= approved.nsmallest(-(-len(approved) // 3)).max()]
    peers = own if reference == "all" else own.loc[nearest.index]
    assert [one["id"] for one in found] == list(map(str, scores[:150].index[scores[:150] < 610]))
    for one in found:
        shortfalls = (peers.mean() - own.loc[int(one["id"])]).nlargest(4)
        due = shortfalls[shortfalls > min(0.02 * scores.std(ddof=0), 0.05 * shortfalls.max())]
        assert [reason["features"] for reason in one["reasons"]] == [[name] for name in due.index]
        assert [reason["weight"] for reason in one["reasons"]] == pytest.approx(list(scale * due))
        assert (one["reference"]["name"], one["reference"]["rows"]) == (reference, len(peers))


def test_a_codes_features_are_summed_before_ranking(applicants, coded):
    alone = records(explainer(applicants).notices(applicants[:90], "declined"))
    for one, other in zip(records(coded), alone, strict=True):
        weights = {f["name"]: f["weight"] for f in other["factors"]}
        weights["debt"] += weights.pop("cards")
        codes = {"income": "R01", "debt": "R07", "housing": "R09"}
        due = [codes.get(name) for name in sorted(weights, key=weights.get)]
        assert [reason["code"] for reason in one["reasons"]] == due[: len(one["reasons"])]


def test_a_notice_as_it_is_sent(applicants):
    row = {"income": 20_000, "debt": 16_000, "cards": 4, "late_payments": 0, "job_years": 6}
    features = {
        "debt": {"prefix": "$", "change": "down"},
        "job_years": {"label": "time in the current job", "unit": "years"},
        "housing": {"values": {"rent": "having no home of your own"}},
    }
    glossary = {"reason_codes": {key: CODES[key] for key in ("R01", "R07")}, "features": features}
    [notice] = explainer(applicants, glossary=glossary).notices(
        row | {"housing": "rent"}, "declined"
    )
    head, listed = notice.text.split("\n\n")
    assert head.startswith("Your application was not approved. These are the principal reasons")
    assert listed.splitlines() == [
        "1. Income is too low.",
        "2. Debts are too large for your income.",
        "3. You have no home of your own.",
        "4. Your time in the current job (6 years) is too short.",
    ]


def test_the_what_if_is_one_that_would_have_passed(applicants, coded):
    found = [one for one in records(coded) if one["what_if"]]
    assert found and len(found) < len(coded)
    for one in found:
        [way] = one["what_if"]
        assert scorecard(applicants.loc[[int(one["id"])]].assign(**way["changes"])).item() >= 610
        assert one["text"].endswith(way["statement"]) and "would have been" in way["statement"]


def test_saved_notices_check_without_the_glossary(coded, tmp_path):
    for name in "notices.jsonl", "notices.parquet":
        coded.save(tmp_path / name)
        loaded = saywhy.load(tmp_path / name)
        assert records(loaded) == records(coded)
    assert {saywhy.check(one.text, one).status for one in loaded} == {"supported"}


def test_a_reason_left_out_misplaced_favourable_or_unscored_is_contradicted(coded):
    found = [one for one in records(coded) if len(one["reasons"]) in (2, 3)]
    assert len(found) > 3
    glossary = {"reason_codes": CODES | {"R20": {"features": ["shoes"], "statement": "Shoe size"}}}
    for one in found[:4]:
        said = [reason["statement"] for reason in one["reasons"]]
        best = max(one["factors"], key=lambda f: f["weight"] * (f["name"] not in ("debt", "cards")))
        favourable = {"job_years": "Your job years", "late_payments": "Your late payments"}
        favourable |= {"income": "Income is too low", "housing": "Type of residence"}

        def verdict(statements, one=one):
            listed = "\n".join(f"{n}. {words}." for n, words in enumerate(statements, 1))
            return saywhy.check(
                f"Your application was not approved.\n\n{listed}", one, glossary
            ).status

        assert verdict(said) == "supported"
        extras = favourable[best["name"]], "Shoe size", "Your star sign is unlucky", said[0]
        for wrong in said[:-1], said[1:], said[::-1], *([*said, extra] for extra in extras):
            assert verdict(wrong) == "contradicted", wrong
        for text in corrupted(one["text"]):
            assert saywhy.check(text, one).status != "supported", text


@pytest.mark.parametrize(
    "fault",
    [lambda reasons: reasons[::-1], lambda reasons: reasons[1:], lambda reasons: reasons[:-1]],
)
def test_a_faulty_planner_gets_no_notice_out(applicants, monkeypatch, fault):
    def faulty(evidence, glossary):
        sound = planner.with_reasons(evidence, glossary)
        return replace(sound, reasons=fault(sound.reasons))

    monkeypatch.setattr("saywhy.explainer.with_reasons", faulty)
    worst = applicants.loc[[scorecard(applicants).idxmin()]]
    with pytest.raises(SaywhyError, match="No text passed"):
        explainer(applicants).notices(worst, "declined")


class TestStatements:
    @staticmethod
    def told(applicants, incomes, **statements):
        def arch(rows):
            return 640 - (rows["income"].fillna(0) - 40_000).abs() / 400 + rows["cards"] / 100

        glossary = {"reason_codes": {"R01": {"features": ["income"], **statements}}}
        rows = applicants[: len(incomes)].assign(income=incomes)
        found = records(explainer(applicants, arch, glossary=glossary).notices(rows, "declined"))
        assert {one["reasons"][0]["code"] for one in found} == {"R01"}
        return [one["reasons"][0]["statement"] for one in found], found

    def test_each_side_has_its_own(self, applicants):
        said = {"too_low": "Too little", "too_high": "Implausible income", "missing": "No proof"}
        told, found = self.told(applicants, [15_000, 90_000, np.nan], **said)
        assert told == list(said.values())
        for one, other in zip(found, [*told[1:], told[0]], strict=True):
            swapped = one["text"].replace(one["reasons"][0]["statement"], other)
            assert saywhy.check(swapped, one).status == "contradicted"

    @pytest.mark.parametrize(
        "words",
        ["Income too low", "Insufficient income", "Pay isn't high enough", "Under our minimum"],
    )
    def test_a_general_one_is_sent_only_where_it_is_true(self, applicants, words):
        with pytest.warns(SaywhyWarning, match="No statement of the reason code 'R01'"):
            told, _ = self.told(applicants, [15_000, 90_000, np.nan], statement=words)
        assert told == [words, "Your income (90,000) is too high", "Your income was not recorded"]

    def test_a_neutral_one_is_sent_to_all(self, applicants):
        words = "Long-term level of income. See section 4.2"
        assert self.told(applicants, [15_000, 90_000, np.nan], statement=words)[0] == [words] * 3

    def test_debts_are_not_called_large_where_only_the_income_is_low(self, applicants):
        code = {
            "features": ["debt", "income"],
            "statement": "Excessive obligations for your income",
        }
        rows = applicants[:2].assign(income=10_000, debt=[0, 30_000], late_payments=2)
        with pytest.warns(SaywhyWarning):
            found = explainer(applicants, glossary={"reason_codes": {"R": code}}).notices(
                rows, "declined"
            )
        assert "Your income (10,000) is too low" in found[0].text
        assert code["statement"] in found[1].text


DATES = pd.Series(pd.date_range("2015-01-01", periods=120, freq="30D"))
COUNTS = pd.Series([0, 0, 0, 1, 3, 5] * 20, dtype=float)


@pytest.mark.filterwarnings("ignore:No statement")
@pytest.mark.parametrize(
    ("cells", "value", "sent", "withheld"),
    [
        (DATES, DATES.max(), "Opened too recently", "Account is too old"),
        (DATES, DATES.min(), "Opened too early", "Credit history is too short"),
        (COUNTS, 5, "Bankruptcy", "Unable to verify"),
        (COUNTS, 5, "A history of missing payments", "No credit file"),
        (COUNTS, 0, "No credit file", "Bankruptcy"),
        (COUNTS, np.nan, "Unable to verify", "Bankruptcy"),
        (COUNTS > 0, False, "No guarantor", "Bankruptcy"),
        (COUNTS.replace(5, 999), 999, "Amount owed", "Balance too high"),
    ],
)
def test_a_statement_is_held_to_what_it_says(cells, value, sent, withheld):
    table = pd.DataFrame({"x": cells, "y": np.arange(120)})
    entry = {"values": {"999": "having no record"}} if value == 999 else {}

    def model(rows):
        return 640 - 99 * (rows["x"].isna() | (rows["x"] == value)) + rows["y"] / 1e3

    for words in sent, withheld:
        glossary = {
            "features": {"x": entry},
            "reason_codes": {"R": {"features": ["x"], "statement": words}},
        }
        [notice] = explainer(table, model, glossary=glossary).notices(
            table[:1].assign(x=value), "declined", "all"
        )
        assert (words in notice.text) == (words == sent)


@pytest.mark.filterwarnings("ignore:No statement")
def test_a_statement_is_not_sent_for_another_feature_category_or_a_whole_group(applicants):
    def told(code, table=applicants, model=scorecard, **settings):
        own = explainer(table, model, glossary={"reason_codes": {"R": code}}, **settings)
        found = own.notices(table[:60], "declined")
        return table.loc[[int(one.id) for one in found if code["statement"] in one.text]]

    table = applicants.rename(columns={"debt": "loan_balance", "cards": "card_balance"})
    code = {"features": ["loan_balance", "card_balance"], "statement": "Card balance is too high"}
    sent = told(code, table, lambda r: scorecard(r.set_axis(applicants.columns, axis=1)))
    assert sent["card_balance"].min() >= 4
    assert told(CODES["R01"], groups={"means": ["income", "debt"]}).empty
    table, code = (
        pd.get_dummies(applicants),
        {"features": ["housing_family"], "statement": "With family"},
    )
    sent = told(code, table, lambda r: 580 + 40 * r["housing_own"] + r["cards"] / 9)
    assert len(sent) and sent["housing_family"].all()


def test_a_record_whose_list_of_reasons_was_doctored_is_contradicted(coded):
    one = next(one for one in records(coded) if len(one["reasons"]) == 3)
    first, *others = one["reasons"]
    for reasons in (
        others,
        [*others, first],
        *([first | {key: "Bankruptcy"}, *others] for key in ("code", "statement")),
    ):
        assert saywhy.check(one["text"], one | {"reasons": reasons}).status == "contradicted"


def test_a_low_threshold_must_say_which_class_it_is_on(applicants):
    def declined(**settings):
        own = explainer(applicants, chance, threshold=0.15, **settings)
        return len(own.notices(applicants[:30], "declined"))

    def chance(rows):
        return special.expit((scorecard(rows) - 610) / 20)

    with pytest.raises(SaywhyError, match=r"Give 'positive' as 'declined' .* or as 'approved'"):
        declined()
    assert declined(positive="approved") == (chance(applicants[:30]) < 0.15).sum()
    assert declined(positive="declined") == (chance(applicants[:30]) <= 0.85).sum()


@pytest.mark.filterwarnings("ignore:No statement")
@pytest.mark.parametrize(
    ("name", "effects", "is_encoded", "is_amount"),
    [
        ("region", [0, -60, 5, -40, 9, 0, -30, -90], False, False),
        ("region", range(0, -80, -10), True, False),
        ("region", [0, -70, 0], True, False),
        ("PurposeCode", range(0, -80, -10), False, False),
        ("debt", range(0, -80, -10), False, True),
    ],
)
def test_a_code_is_never_too_high(name, effects, is_encoded, is_amount):
    table = pd.DataFrame({name: np.arange(240) % len(effects), "income": np.arange(240) * 9.5})

    def own(rows):
        return 630 + np.array(effects)[rows[name]] + rows["income"] / 500

    encoder = make_column_transformer((OneHotEncoder(), [name]), remainder="passthrough")
    model = make_pipeline(encoder, LinearRegression()).fit(table, own(table)) if is_encoded else own
    for codes in {}, {"R": {"features": [name], "too_high": "Far too high"}}:
        found = explainer(table, model, glossary={"reason_codes": codes}).notices(
            table[:8], "declined"
        )
        said = {"too high" in one["reasons"][0]["statement"] for one in records(found)}
        assert said == {is_amount}


def test_sampled_reasons_are_the_exact_ones_under_any_seed_and_in_any_batch(applicants):
    def tangled(rows):
        own = points(rows)
        return scorecard(rows) + own["income"] * own["cards"] * own["job_years"] / 1500

    table, rows = applicants[:90], applicants[100:130]
    first = records(explainer(table, tangled).notices(rows, "declined", "all", "record"))
    first = [one for one in first if "error" not in one][:6]
    declined = rows.loc[[int(one["id"]) for one in first]]
    exact, _ = brute_force(lambda r: tangled(r).to_numpy(), declined, table, np.arange(6))
    for at, (one, weights) in enumerate(zip(first, exact[..., 0], strict=True)):
        names = [reason["features"][0] for reason in one["reasons"]]
        assert one["method"] == "shapley" and names == list(
            table.columns[weights.argsort()[: len(names)]]
        )
        if at < 2:
            again = explainer(table, tangled, seed=7).notices(
                declined[at : at + 1], "declined", "all"
            )
            assert records(again)[0]["reasons"] == one["reasons"]


def test_a_classifier_is_declined_by_its_own_threshold_and_named_by_its_verb(applicants):
    table = pd.get_dummies(applicants)
    model = LGBMClassifier(n_estimators=20, verbose=-1, n_jobs=1).fit(
        table, scorecard(applicants) < 600
    )
    glossary = {"reason_codes": {"R09": {"features": ["housing_rent"], "statement": "Residence"}}}
    settings = {"threshold": 0.15, "outcomes": {True: "default", False: "repay"}, "reasons": 1}
    found = saywhy.Explainer(model, table, glossary=glossary, **settings).notices(
        table[:80], "default"
    )
    due = table[:80].index[model.predict_proba(table[:80])[:, 1] >= 0.15]
    assert [one.id for one in found] == list(map(str, due))
    reasons = [one["reasons"] for one in records(found)]
    assert max(map(len, reasons)) == 4 and all(r["weight"] > 0 for own in reasons for r in own)
    assert "R09" in set(found.summary()["code"])


def test_a_declined_row_that_is_above_average_in_all_names_the_other_reference(applicants):
    row = {"income": 36_000, "debt": 7000, "cards": 3, "late_payments": 0, "job_years": 9}
    row, strict = row | {"housing": "own"}, explainer(applicants, threshold=661)
    with pytest.raises(SaywhyError, match="Use the reference 'cutoff'"):
        strict.notices(row, "declined", "all")
    assert "cutoff" in strict.notices(row, "declined", "all", on_error="record")[0].error
    assert strict.notices(row, "declined")[0].verdict == "supported"


@pytest.mark.parametrize(
    ("settings", "asked", "message"),
    [
        ({"threshold": 690}, {}, r"too few approved applicants .*\(\d+; 40 are needed\)"),
        ({}, {"adverse": "decline"}, "Did you mean 'declined'"),
        ({}, {"reference": "cut-off"}, "Did you mean 'cutoff'"),
        ({"labels": None, "threshold": None}, {}, "is a regression. For a score, give"),
        ({"glossary": {"reason_codes": {"R": {"features": ["incom"]}}}}, {}, "mean 'income'"),
        (
            {"groups": {"means": ["income", "debt"]}, "glossary": {"reason_codes": CODES}},
            {},
            "weighed as one, but have the reason codes 'R01', 'R07'",
        ),
        ({"glossary": {"reason_codes": CODES | {"X": {"features": ["debt"]}}}}, {}, "twice"),
        (
            {"glossary": {"reason_codes": CODES | {"X": CODES["R01"] | {"features": ["x"]}}}},
            {},
            "two codes say",
        ),
    ],
)
def test_what_cannot_give_a_true_notice_is_refused(applicants, settings, asked, message):
    with pytest.raises(SaywhyError, match=message):
        explainer(applicants, **settings).notices(applicants, **{"adverse": "declined"} | asked)


class TestProtection:
    @staticmethod
    def notices(applicants, name, cells, effect, mark=None, rows=slice(20), **settings):
        table = applicants.assign(**{name: cells})
        glossary = {"features": {name: {"protected": mark}}}
        own = explainer(table, lambda r: scorecard(r) + effect(r), glossary=glossary, **settings)
        return own.notices(
            table[rows] if isinstance(rows, slice) else rows, "declined", on_error="record"
        )

    @pytest.mark.parametrize(("name", "mark"), [("age", None), ("Sex", None), ("x7", True)])
    def test_one_that_is_used_stops_the_run(self, applicants, name, mark):
        with pytest.raises(SaywhyError, match=f"No notice is written.*'{name}'.*permitted"):
            self.notices(applicants, name, applicants.index % 50, lambda r: r[name] / 1e3, mark)

    @pytest.mark.parametrize(("mark", "size"), [("permitted", 1), (False, 1), (True, 0), (None, 0)])
    def test_one_that_is_permitted_or_unused_does_not(self, applicants, mark, size):
        found = self.notices(
            applicants, "age", applicants.index % 50, lambda r: size * (r["age"] - 25), mark
        )
        assert found and any("Your age" in one.text for one in found) == bool(size)

    def test_a_use_that_only_a_new_applicant_shows_stops_it_too(self, applicants):
        row = applicants[:1].assign(debt=90_000, age=30)
        with pytest.raises(SaywhyError, match="No notice is written"):
            self.notices(
                applicants,
                "age",
                applicants.index % 50,
                lambda r: r["age"] * (r["debt"] > 80_000),
                rows=row,
            )

    def test_one_hot_columns_are_protected_and_permitted_by_any_of_their_names(self, applicants):
        status = np.array(["married", "single", "widowed"])[applicants.index % 3]
        table = pd.get_dummies(applicants[["cards"]].assign(c=status))
        model = LogisticRegression().fit(table, applicants["cards"] + table["c_single"] > 5)
        with pytest.raises(SaywhyError, match=r"'c' \(marital status\)"):
            saywhy.Explainer(model, table).notices(table, True)
        glossary = {"features": {"c_single": {"protected": "permitted"}}}
        assert saywhy.Explainer(model, table, glossary=glossary).notices(table[:20], True)

    @pytest.mark.parametrize(
        "said",
        [
            {"description": "Age of the applicant in whole years on the day of applying"},
            {"protected": "yes"},
        ],
    )
    def test_a_dictionary_shows_or_marks_one(self, applicants, said):
        with pytest.raises(SaywhyError, match=r"No notice is written.*'cards'"):
            explainer(applicants, glossary=pd.DataFrame([{"name": "cards"} | said])).notices(
                applicants, "declined"
            )

    def test_plain_names_and_categories_show_a_basis(self):
        names = (
            "age Age_years applicantAge AGE_BAND DAYS_BIRTH dob CODE_GENDER is_male race Ethnicity "
        )
        names += (
            "religion nationality country_of_birth foreign_worker MaritalStatus NAME_FAMILY_STATUS "
        )
        names += "receives_public_assistance SeniorCitizen age_at_origination coapplicant_age "
        names += "remainder__age age_at_application agegroup yob MARITALSTATUS is_black us_citizen"
        assert [name for name in names.split() if not basis_of([name], [])] == []
        others = (
            "account_age age_of_oldest_trade vehicle_age mortgage average usage Essex trace country"
        )
        assert [name for name in others.split() if basis_of([name], [])] == []
        assert basis_of(["v9"], ["male : single", "female : divorced"]) == "sex"
        for categories in ["Mr", "Mrs"], ["M", "F", "U"], ["wages", "public assistance"]:
            assert basis_of(["v9"], categories)
        assert basis_of(["good_faith_deposit", "application_age_days"], []) is None
        assert basis_of(["paint"], ["white", "black", "red"]) is None


class TestOutput:
    def test_a_table_has_a_code_and_a_reason_for_each_place(self, coded, applicants, tmp_path):
        coded.save(tmp_path / "n.csv")
        coded.save(tmp_path / "n.xlsx")
        sheets = pd.read_excel(tmp_path / "n.xlsx", None, keep_default_na=False)
        for table in pd.read_csv(tmp_path / "n.csv", keep_default_na=False), sheets["Explanations"]:
            for (_, row), one in zip(table.iterrows(), records(coded), strict=True):
                due = [(reason["code"] or "", reason["statement"]) for reason in one["reasons"]]
                found = [(row[f"code_{n}"], row[f"reason_{n}"]) for n in (1, 2, 3, 4)]
                assert found == due + [("", "")] * (4 - len(due))
        assert list(sheets["Summary"]["given"]) == list(coded.summary()["given"])
        assert list(coded[:0].to_frame()) == list(table) and coded[:0].summary().empty

    def test_the_summary_counts_each_code_and_its_first_places(self, coded):
        codes = [[reason["code"] for reason in one["reasons"]] for one in records(coded)]
        own = coded.summary().set_index("code").loc["R07"]
        assert own["given"] == sum("R07" in some for some in codes)
        assert own["first"] == sum(some[0] == "R07" for some in codes) < own["given"]
        assert coded.summary()["first"].sum() == len(coded)

    def test_letters_print_one_to_a_page(self, coded, opened):
        page = opened(coded[:3])
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf())) == 3
        assert page.locator(".text").first.inner_text() == coded[0].text

    def test_a_template_gets_the_row_as_text_and_can_hide_no_reason(self, applicants, tmp_path):
        rows = applicants[:20].assign(name="<b>O'Neil</b>")
        found, path = explainer(applicants).notices(rows, "declined"), tmp_path / "letter.html"
        path.write_text(
            "Dear {{ row.name }}, $5 {% for r in reasons %}<li>{{ r.statement }}{% endfor %}"
        )
        found.save(tmp_path / "out.html", template=path)
        letters = (tmp_path / "out.html").read_text()
        assert letters.count("Dear &lt;b&gt;O&#39;Neil&lt;/b&gt;, $5") == len(found)
        faults = {
            "{{ reasons[0].statement }}": "leaves out a reason",
            "<!-- {{ text }} -->": "leaves out a reason",
            "{{ text }} {{ row.adress }}": "adress",
            "\n{% if %}": "line 2",
        }
        for template, message in faults.items():
            path.write_text(template)
            with pytest.raises(SaywhyError, match=message):
                found.save(tmp_path / "out.html", template=path)
        assert (tmp_path / "out.html").read_text() == letters


def test_a_level_is_told_only_on_the_references_side(applicants):
    found = records(explainer(applicants).notices(applicants, "declined"))
    told = [
        factor(one, "income") for one in found if re.search(r"income \S+ is too low", one["text"])
    ]
    assert len(told) > 50 and all(one["value"] < one["mean"] for one in told)
    assert not any(re.search(r"income \S+ is too high", one["text"]) for one in found)
