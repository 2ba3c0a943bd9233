"""Score the checker on published narratives: python benchmarks/checker.py FOLDER [scores] [speed]

FOLDER holds shapnarrative.jsonl and explingo.jsonl, as docs/checking-texts.md describes them.
"""

import json
import sys
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import saywhy

DEVELOPED_ON, HELD_OUT = "credit", "fifa"


def read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def claims_of(record: dict) -> tuple[saywhy.Claim, ...]:
    return saywhy.check(record["text"], {k: v for k, v in record.items() if k != "truth"}).claims


def is_wrong(record: dict) -> bool:
    return bool({"sign", "value"} & set(record["truth"]["errors"]))


def is_clean(record: dict) -> bool:
    return not record["truth"]["errors"] and not record["truth"].get("falsified")


def is_caught(record: dict) -> bool:
    kinds = {claim.kind for claim in claims_of(record) if claim.status == "contradicted"}
    return bool(kinds & {"direction", "value"})


def is_flagged(record: dict) -> bool:
    return any(claim.status == "contradicted" for claim in claims_of(record))


def directions(record: dict) -> list[str]:
    """The status of each of the four strongest factors' directions."""
    claims = [claim for claim in claims_of(record) if claim.kind == "direction"]
    strongest = sorted(record["factors"], key=lambda factor: -abs(factor["weight"]))[:4]
    found = ({c.status for c in claims if c.feature == factor["name"]} for factor in strongest)
    order = "contradicted", "supported"
    return [next((s for s in order if s in statuses), "unverified") for statuses in found]


def turned(record: dict) -> dict:
    """With every weight negated, so that each direction of a clean text is false."""
    return record | {"factors": [f | {"weight": -f["weight"]} for f in record["factors"]]}


def measures(records: list[dict]) -> dict[str, list[bool]]:
    wrong, clean = list(filter(is_wrong, records)), list(filter(is_clean, records))
    caught = [(is_caught(record), record["truth"]["falsified"]) for record in wrong]
    false = [status for record in clean for status in directions(turned(record))]
    return {
        "wrong texts caught": [hit for hit, _ in caught],
        "of those with a planted error": [hit for hit, planted in caught if planted],
        "of those whose error was not planted": [hit for hit, planted in caught if not planted],
        "false alarms on clean texts": list(map(is_flagged, clean)),
        "their four strongest factors with a supported direction": [
            status == "supported" for record in clean for status in directions(record)
        ],
        "with the weights negated, those directions contradicted": [
            status == "contradicted" for status in false
        ],
        "with the weights negated, those still supported": [s == "supported" for s in false],
    }


def share(hits: list[bool]) -> str:
    return f"{sum(hits)} of {len(hits)} ({sum(hits) / len(hits):.1%})"


def scores(folder: Path) -> None:
    records = read(folder / "shapnarrative.jsonl")
    own, other = (
        measures([record for record in records if record["id"].startswith(domain)])
        for domain in (DEVELOPED_ON, HELD_OUT)
    )
    print(f"| SHAPnarrative | {DEVELOPED_ON}, developed on | {HELD_OUT}, held out | both |")
    print("|---|--:|--:|--:|")
    for name in own:
        cells = own[name], other[name], own[name] + other[name]
        print(f"| {name} | {' | '.join(map(share, cells))} |")
    judged = Counter(
        (is_wrong(record), is_caught(record) if is_wrong(record) else not is_flagged(record))
        for record in read(folder / "explingo.jsonl")
    )
    print(
        f"Explingo: {judged[True, True] + judged[False, True]} of {judged.total()} as labelled; "
        f"{judged[True, False]} missed, and {judged[False, False]} false alarms"
    )


def speed(folder: Path) -> None:
    records = read(folder / "shapnarrative.jsonl")
    thousand = list(islice(cycle(records), 1000))
    words = sum(len(record["text"].split()) for record in thousand) / len(thousand)
    print(f"1,000 texts of {words:.0f} words: {_seconds(thousand):.1f} s")
    for name, text in ("sentences", records[0]["text"]), ("one sentence", _run_on(records[0])):
        texts = (records[0] | {"text": f"{text} " * copies} for copies in (7, 70))
        short, long = (min(_seconds([record]) for _ in range(5)) for record in texts)
        print(f"Ten times the text, as {name}: {long / short:.1f} times the time")


def _run_on(record: dict) -> str:
    return " ".join(record["text"].split()).replace(". ", ", ").rstrip(".") + ","


def _seconds(records: list[dict]) -> float:
    start = time.process_time()
    for record in records:
        claims_of(record)
    return time.process_time() - start


if __name__ == "__main__":
    for part in sys.argv[2:] or ["scores", "speed"]:
        globals()[part](Path(sys.argv[1]))
