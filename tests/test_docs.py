"""What the README and the docs show is what the product does."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from pipelines import factor, record

import saywhy

ROOT = Path(__file__).parent.parent


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


@pytest.mark.slow
def test_the_readmes_sample_is_the_demos_output(run):
    quoted = " ".join(re.findall(r"^> (.*)", (ROOT / "README.md").read_text(), re.MULTILINE))
    assert f"Loan 1004\n{quoted}\n" in run("demo")[1]


def test_every_link_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*/*.md")]:
        for path, section in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if section else [""]
            assert section in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_example_glossary_is_accepted(customers, churn_model):
    glossary = tomllib.loads(example("docs/glossary.md", "toml"))
    assert (
        "this customer" in record(churn_model, customers, customers[:1], glossary=glossary)["text"]
    )


def test_the_sample_of_a_sequence_is_the_examples_output(capsys):
    exec(example("docs/sequences.md", "python"), {})
    assert capsys.readouterr().out.split() == example("docs/sequences.md", "text").split()


def test_the_example_dictionary_is_read(customers, churn_model, tmp_path):
    dictionary = tmp_path / "dictionary.csv"
    dictionary.write_text(example("docs/glossary.md", "csv"))
    found = record(churn_model, customers, customers[:1].assign(tenure=70), glossary=dictionary)
    assert "time as a customer (70 months" in found["text"]


@pytest.mark.parametrize("page", ["notices", "sequences"])
def test_an_example_glossary_is_well_formed(page):
    assert saywhy.Glossary(**tomllib.loads(example(f"docs/{page}.md", "toml"))) != saywhy.Glossary()


def test_the_example_letter_gives_the_reasons(customers, churn_model, tmp_path):
    (tmp_path / "letter.html").write_text(example("docs/notices.md", "html"))
    glossary = {"features": {"age": {"protected": "permitted"}}}
    explainer = saywhy.Explainer(churn_model, customers, glossary=glossary)
    notices = explainer.notices(customers[:20].assign(name="Ada"), adverse="Yes")
    notices.save(tmp_path / "letters.html", template=tmp_path / "letter.html")
    letters = (tmp_path / "letters.html").read_text()
    assert "Dear Ada," in letters and notices[0].to_dict()["reasons"][0]["statement"] in letters


def test_the_example_what_if_is_sought(customers, churn_model):
    glossary = tomllib.loads(example("docs/questions.md", "toml"))
    leaver = customers[churn_model.predict(customers) == "Yes"][:1]
    assert record(churn_model, customers, leaver, glossary=glossary)["what_if"]


def test_the_example_record_has_a_real_records_keys(customers, churn_model):
    shown = json.loads(example("docs/record.md", "json"))
    real = record(churn_model, customers, customers[:1].assign(tenure=2), length="full")
    assert (list(shown), list(shown["factors"][0])) == (list(real), list(factor(real, "tenure")))
    assert saywhy.check("The main reason is low tenure.", shown).status == "supported"


def test_the_example_style_reads_its_phrases(customers, churn_model):
    glossary = tomllib.loads(example("docs/glossary.md", "toml"))
    glossary |= tomllib.loads(example("docs/narrators.md", "toml"))
    found = record(churn_model, customers, customers[:1].assign(tenure=70), glossary=glossary)
    verdict = saywhy.check("Dear customer, your tenure worries us.", found, glossary)
    assert verdict.status == "contradicted"
