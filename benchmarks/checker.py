"""Score the checker on narratives: python benchmarks/checker.py [FOLDER] [scores] [own] [speed]

`scores` and `speed` need FOLDER, with shapnarrative.jsonl and explingo.jsonl as
docs/figures.md describes them. `own` reads the texts in benchmarks/narratives.
"""

import json
import re
import sys
import time
import tomllib
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import saywhy

HALVES = "credit", "fifa"
OWN = Path(__file__).with_name("narratives")
PLANTED = re.compile(r"\{(sign|value|rank):([^|]*)\|([^}]*)\}")

Claims = tuple[saywhy.Claim, ...]


def read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def planted(path: Path) -> Iterator[dict]:
    """Each text as it is true, and then once with each of its planted errors."""
    for case in tomllib.loads(path.read_text("utf-8"))["case"]:
        keys = "name", "description", "value", "typical", "weight"
        case["factors"] = [dict(zip(keys, cells, strict=True)) for cells in case["factors"]]
        for text in case.pop("texts"):
            yield case | {"text": PLANTED.sub(r"\2", text), "truth": {"errors": []}}
            for error in PLANTED.finditer(text):
                wrong = PLANTED.sub(r"\2", text[: error.start()] + error[3] + text[error.end() :])
                yield case | {"text": wrong, "truth": {"errors": [error[1]]}}


def claims_of(record: dict) -> Claims:
    return saywhy.check(record["text"], {k: v for k, v in record.items() if k != "truth"}).claims


def has_error(record: dict, *kinds: str) -> bool:
    return not set(kinds).isdisjoint(record["truth"]["errors"])


def is_clean(record: dict) -> bool:
    return not record["truth"]["errors"] and not record["truth"].get("falsified")


def contradicts(claims: Claims, *kinds: str) -> bool:
    """A claim of one of these kinds, or of any."""
    return any(c.status == "contradicted" and (c.kind in kinds or not kinds) for c in claims)


def directions(record: dict, claims: Claims) -> list[str]:
    """The status of each of the four strongest factors' directions."""
    claims = tuple(claim for claim in claims if claim.kind == "direction")
    strongest = sorted(record["factors"], key=lambda factor: -abs(factor["weight"]))[:4]
    found = ({c.status for c in claims if c.feature == factor["name"]} for factor in strongest)
    order = "contradicted", "supported"
    return [next((s for s in order if s in statuses), "unverified") for statuses in found]


def turned(record: dict) -> dict:
    """With every weight negated, so that each direction of a clean text is false."""
    return record | {"factors": [f | {"weight": -f["weight"]} for f in record["factors"]]}


def measures(records: list[dict]) -> dict[str, list[bool]]:
    checked = [(record, claims_of(record)) for record in records]
    clean = [(record, claims) for record, claims in checked if is_clean(record)]
    caught = [
        (contradicts(claims, "direction", "value"), record["truth"].get("falsified", True))
        for record, claims in checked
        if has_error(record, "sign", "value")
    ]
    true = [status for record, claims in clean for status in directions(record, claims)]
    false = [s for record, _ in clean for s in directions(record, claims_of(turned(record)))]
    return {
        "wrong texts caught": [hit for hit, _ in caught],
        "of those with a planted error": [hit for hit, is_planted in caught if is_planted],
        "false alarms on clean texts": [contradicts(claims) for _, claims in clean],
        "texts with a rank error that have a contradicted rank": [
            contradicts(claims, "rank") for record, claims in checked if has_error(record, "rank")
        ],
        "clean texts that have one": [contradicts(claims, "rank") for _, claims in clean],
        "their four strongest factors with a supported direction": [s == "supported" for s in true],
        "with the weights negated, those contradicted": [s == "contradicted" for s in false],
        "with the weights negated, those still supported": [s == "supported" for s in false],
    }


def tabulate(title: str, sets: dict[str, list[dict]]) -> None:
    columns = [measures(records) for records in sets.values()]
    print(f"| {title} | {' | '.join(sets)} |\n|---|{'--:|' * len(sets)}")
    for name in columns[0]:
        cells = (f"{sum(hits := one[name])} of {len(hits)}" for one in columns)
        print(f"| {name} | {' | '.join(cells)} |")


def scores(folder: Path) -> None:
    records = read(folder / "shapnarrative.jsonl")
    halves = {half: [one for one in records if one["id"].startswith(half)] for half in HALVES}
    tabulate("SHAPnarrative", halves)
    judged = Counter[tuple[bool, bool]]()
    for record in read(folder / "explingo.jsonl"):
        is_wrong = has_error(record, "sign", "value")
        judged[is_wrong, contradicts(claims_of(record), *("direction", "value") * is_wrong)] += 1
    print(
        f"Explingo: {judged[True, True] + judged[False, False]} of {judged.total()} as labelled; "
        f"{judged[True, False]} missed, and {judged[False, True]} false alarms"
    )


def own(_: Path | None) -> None:
    files = {name: sorted((OWN / name).glob("*.toml")) for name in ("held_out", "developed_on")}
    sets = {name: [one for path in some for one in planted(path)] for name, some in files.items()}
    tabulate("own texts", sets)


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
    parts = {part.__name__: part for part in (scores, own, speed)}
    folder = next((Path(word) for word in sys.argv[1:] if word not in parts), None)
    for name in [word for word in sys.argv[1:] if word in parts] or (parts if folder else ["own"]):
        parts[name](folder)
