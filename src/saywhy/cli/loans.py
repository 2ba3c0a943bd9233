"""A made-up table of loans for the demo, with its glossary."""

import numpy as np
import pandas as pd

TARGET, ID = "defaulted", "loan"

GLOSSARY = {
    "subject": "applicant",
    "outcomes": {"yes": "default", "no": "repay the loan"},
    "what_if": {"toward": "no"},
    "features": {
        "income": {"label": "yearly income", "prefix": "$"},
        "amount": {"label": "loan amount", "prefix": "$", "change": "down"},
        "late_payments": {"values": {0: "a clean payment record"}},
        "job_years": {"label": "time in the current job", "unit": "years"},
        "home": {
            "values": {
                "own": "owning a home",
                "mortgage": "having a mortgage",
                "rent": "living in a rented home",
            }
        },
        "guarantor": {
            "values": {True: "having a guarantor", False: "having no guarantor"},
            "change": "up",
        },
    },
}


def table(size: int = 2000) -> pd.DataFrame:
    random = np.random.default_rng(7)
    loans = pd.DataFrame(
        {
            ID: [f"Loan {1001 + number}" for number in range(size)],
            "income": random.lognormal(10.8, 0.45, size).round(-2),
            "amount": random.lognormal(9.4, 0.55, size).round(-2),
            "credit_score": random.normal(680, 60, size).clip(300, 850).astype(int),
            "late_payments": random.poisson(0.9, size),
            "job_years": random.gamma(2, 3, size).round() + 1,
            "home": random.choice(["rent", "mortgage", "own"], size, p=[0.45, 0.35, 0.2]),
            "guarantor": random.random(size) < 0.2,
        }
    )
    log_odds = (
        1.3 * np.log(4 * loans["amount"] / loans["income"])
        - (loans["credit_score"] - 680) / 55
        + 0.7 * loans["late_payments"]
        - 0.1 * loans["job_years"]
        + loans["home"].map({"rent": 0.5, "mortgage": 0.0, "own": -0.7})
        - 1.2 * loans["guarantor"]
        - 1.0
    )
    loans[TARGET] = np.where(random.logistic(size=size) < log_odds, "yes", "no")
    loans.loc[random.random(size) < 0.04, "job_years"] = np.nan
    return loans
