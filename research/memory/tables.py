"""The memory paper's tables, from measured figures, beside the reported ones."""

from collections.abc import Iterator

from research.markdown import NOTHING, mean, percent, table
from research.memory.cloze import PARTS, TOPS
from research.runs import Figures
from saywhy.data.trace import TOP
from saywhy.sequences.networks.folder import KINDS

# Over 10 runs: on train, dev and test; and on dev, by the number of cells.
_PREMISES = {"best": (66.0, 73.3, 63.8), "random": (57.5, 60.0, 55.6), "worst": (51.3, 53.3, 53.6)}
SWEEP = {
    "best": {"1": 75.6, "5": 75.6, "10": 73.3, "25": 71.1},
    "worst": {"1": 60.0, "5": 60.0, "10": 53.3, "25": 40.0},
}
NETWORKS = {"sealed": "sealed", "sdnc": "SDNC"}


def cloze(figures: Figures) -> dict[str, str]:
    def shares(*keys: str) -> list[str]:
        return [percent(found(figures, part, *keys)) for part in PARTS]

    premises: list[list[object]] = []
    for name, reported in _PREMISES.items():
        keys = [name] if name == "random" else [name, str(TOP)]
        premises.append([name, *shares("premises", *keys), " / ".join(map(str, reported))])
    premises.append(["always the last", *shares("premises", "last"), NOTHING])
    covered = ([run[p]["scored"] / run[p]["stories"] for run in figures["runs"]] for p in PARTS)
    premises.append(["coverage", *map(percent, covered), NOTHING])
    premises.append(
        ["stories scored", *(mean(found(figures, p, "scored"), 0) for p in PARTS), NOTHING]
    )
    sweep = [
        [top]
        + [percent(found(figures, p, "premises", end, top)) for p in PARTS[1:] for end in SWEEP]
        + [" / ".join(str(own[top]) for own in SWEEP.values() if top in own) or NOTHING]
        for top in TOPS
    ]
    controls = [
        [name, *shares("accuracy", name), percent(found(figures, "test", "same answer", name))]
        for name in figures["runs"][0]["test"]["accuracy"]
    ]
    seeds, seconds = len(figures["runs"]), mean(found(figures, "training"), 0)
    return {
        "Premises": table(["premise, %", *PARTS, "reported"], premises)
        + f"\n\nSeeds: {seeds}. Training, s: {seconds}. Embeddings: {figures['embeddings']}.",
        "Cells counted": table(
            ["X", *(f"{p}, {end}" for p in PARTS[1:] for end in SWEEP), "dev, reported"], sweep
        ),
        "Controls": table(["accuracy, %", *PARTS, "test answers unchanged"], controls),
    }


def maze(figures: Figures) -> dict[str, str]:
    return {
        "The sign ranks first": _by_method(figures, "corridor", "exact", "success"),
        "Flipping the top step flips the turn": _by_method(figures, "corridor", "flips", "success"),
        "The cost in mazes": _costs(figures, "corridor"),
    }


def babi(figures: Figures) -> dict[str, str]:
    return {
        "Exactly the supporting facts": _by_method(figures, "task", "exact", "accuracy"),
        "The cost in bAbI": _costs(figures, "task"),
    }


def found(figures: Figures, *keys: str) -> list[float]:
    """In every run that has it. A run that scored no story has no figures for premises."""
    values = figures["runs"]
    for key in keys:
        values = [value[key] for value in values if key in value]
    return list(values)


def groups(figures: Figures) -> Iterator[tuple[str, int, Figures]]:
    """The seeds of each network and task."""
    runs = figures["runs"]
    for kind in KINDS:
        for task in dict.fromkeys(run["task"] for run in runs):
            own = [run for run in runs if (run["network"], run["task"]) == (kind, task)]
            yield NETWORKS[kind], task, {"runs": own}


def _by_method(figures: Figures, unit: str, measure: str, accuracy: str) -> str:
    first = figures["runs"][0]
    rows = [
        [network, task, len(own["runs"]), percent(found(own, "accuracy"))]
        + [percent(found(own, "methods", method, measure)) for method in first["methods"]]
        for network, task, own in groups(figures)
    ]
    header = ["network", unit, "seeds", accuracy, *first["methods"]]
    return table(header, rows) + f"\n\nIn percent. Test rows explained: {first['explained']}."


def _costs(figures: Figures, unit: str) -> str:
    methods = [name for name in figures["runs"][0]["methods"] if name != "last segment"]
    rows = [
        [network, task, mean(found(own, "training"), 0)]
        + [mean(found(own, "methods", method, "ms"), 1) for method in methods]
        for network, task, own in groups(figures)
    ]
    return table(["network", unit, "training, s", *methods], rows) + "\n\nIn milliseconds a row."
