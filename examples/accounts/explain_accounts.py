"""Makes up an event log, trains a memory network on it, and explains new accounts."""

import sys
from pathlib import Path
from random import Random

import pandas as pd

import saywhy

EVERYDAY = ["logged in", "viewed balance", "paid a bill", "opened a statement", "logged out"]
SENSITIVE = ["password reset", "new payee added", "identity confirmed"]


def outcome(events):
    """The rule to be learned: a new payee after a reset, with no identity check in between."""
    is_exposed = False
    for event in events:
        if event == "new payee added" and is_exposed:
            return "taken over"
        is_exposed = event == "password reset" or (is_exposed and event != "identity confirmed")
    return "safe"


def event_log(accounts, seed):
    draw, rows = Random(seed), []
    for number in range(accounts):
        events = draw.choices(EVERYDAY, k=draw.randint(4, 12))
        for event in draw.sample(SENSITIVE, counts=(2, 2, 1), k=draw.randint(1, 3)):
            events.insert(draw.randint(0, len(events)), event)
        times = pd.date_range("2025-03-01", periods=len(events), freq="37min")
        rows += [
            {"account": f"A{seed}{number:04}", "at": at, "event": event, "status": outcome(events)}
            for at, event in zip(times, events, strict=True)
        ]
    return pd.DataFrame(rows)


if __name__ == "__main__":
    work = Path(sys.argv[1])
    work.mkdir(exist_ok=True)
    past, new = event_log(2000, seed=1), event_log(8, seed=2)
    past.to_csv(work / "past.csv", index=False)
    new.to_csv(work / "new.csv", index=False)
    columns = {"case": "account", "event": "event", "time": "at"}
    network = saywhy.train_memory(
        past, work / "network", target="status", **columns, progress=print
    )
    for explanation in saywhy.SequenceExplainer(network, **columns).explain(new):
        print(f"\n{explanation.id}\n{explanation.text}")
