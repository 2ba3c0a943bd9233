"""What the README and the docs show is what the product does."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from pipelines import factor, record

import saywhy

ROOT = Path(__file__).parent.parent


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


@pytest.mark.slow
def test_the_readmes_sample_is_the_demos_output():
    quoted = " ".join(re.findall(r"^> (.*)", (ROOT / "README.md").read_text(), re.MULTILINE))
    printed = subprocess.check_output([sys.executable, "-m", "saywhy", "demo"], text=True)
    assert f"Loan 1004\n{quoted}\n" in printed


def test_every_link_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/*.md")]:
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


def test_the_example_what_if_is_sought(customers, churn_model):
    glossary = tomllib.loads(example("docs/what-ifs.md", "toml"))
    leaver = customers[churn_model.predict(customers) == "Yes"][:1]
    assert record(churn_model, customers, leaver, glossary=glossary)["what_if"]


def test_the_example_record_has_a_real_records_keys(customers, churn_model):
    shown = json.loads(example("docs/record.md", "json"))
    real = record(churn_model, customers, customers[:1].assign(tenure=2), length="full")
    assert (list(shown), list(shown["factors"][0])) == (list(real), list(factor(real, "tenure")))
    assert saywhy.check("The main reason is low tenure.", shown).status == "supported"


def test_the_example_style_reads_its_phrases(customers, churn_model):
    glossary = tomllib.loads(example("docs/glossary.md", "toml"))
    glossary |= tomllib.loads(example("docs/training.md", "toml"))
    found = record(churn_model, customers, customers[:1].assign(tenure=70), glossary=glossary)
    verdict = saywhy.check("Dear customer, your tenure worries us.", found, glossary)
    assert verdict.status == "contradicted"
