"""The narrative paper's tables, from measured figures, beside the reported ones."""

from collections.abc import Sequence

from research.markdown import NOTHING, interval, mean, percent, table
from research.narrative.systems import MODIFIED
from research.narrative.wordnet import ABSENT
from research.runs import Figures

SCORES = ("BLEU", "ROUGE-1", "ROUGE-2", "ROUGE-3", "ROUGE-L", "METEOR")

# Table 6, and then the "Yes" row of Table 8.
_MODELS = {
    "LSTM": (0.561, 0.465, 0.468, 0.472, 0.481, 0.416, 30),
    "sequence-to-sequence": (0.564, 0.469, 0.471, 0.475, 0.485, 0.420, 42),
    "standard transformer": (0.586, 0.512, 0.522, 0.527, 0.562, 0.469, 76),
    "pointer-generator": (0.592, 0.481, 0.493, 0.501, 0.518, 0.481, 69),
    "CopyNet": (0.598, 0.492, 0.519, 0.505, 0.521, 0.483, 71),
    MODIFIED: (0.639, 0.651, 0.665, 0.674, 0.678, 0.569, 82),
}
# Table 10: BLEU, ROUGE, METEOR and seconds.
_ABLATIONS = {
    "none of the four": (0.42, 0.48, 0.412, 0.79),
    "copying, Leaky ReLU": (0.62, 0.656, 0.51, 0.72),
    "copying, RMS": (0.626, 0.668, 0.528, 0.61),
    "copying, RMS, beam": (0.631, 0.671, 0.559, 0.59),
    "all four": (0.639, 0.678, 0.569, 0.32),
}
_SHORT = ("BLEU", "ROUGE-L", "METEOR")
_MISSED = ("faithful", "variety")
_COSTS = ("training, s", "decoding, ms a text")


def models(figures: Figures) -> dict[str, str]:
    systems, other = _by_system(figures), figures["another reference"]
    overlaps = []
    for name, runs in systems.items():
        overlaps.append([name, "measured", *_scores(runs, SCORES)])
        overlaps.append(["", "reported", *(f"{score:.3f}" for score in _MODELS[name][:-1])])
    overlaps.append(["another reference", "measured", *_scores([other], SCORES)])
    rest = [
        [name, _MODELS[name][-1], *_shares(runs, *_MISSED), *_costs(runs), *_settings(runs[0])]
        for name, runs in systems.items()
    ]
    rest.append(["another reference", NOTHING, *_shares([other], *_MISSED), *NOTHING * 4])
    shares = ("faithful, reported", *_MISSED)
    header = ["model", *(f"{share}, %" for share in shares), *_COSTS, "weights", "rate"]
    samples = [[name, runs[0]["sample"] or NOTHING] for name, runs in systems.items()]
    return {
        "Figure 6": _steps(figures["example"]),
        "Table 5": table(["model", "text"], samples, words=2),
        "Table 6": table(["model", "", *SCORES], overlaps, words=2) + _basis(figures),
        "What the scores miss": table(header, rest),
    }


def ablations(figures: Figures) -> dict[str, str]:
    rows = []
    for name, runs in _by_system(figures).items():
        reported = " / ".join(map(str, _ABLATIONS.get(name, [NOTHING])))
        rows.append(
            [name, *_scores(runs, _SHORT), *_shares(runs, "faithful"), *_costs(runs), reported]
        )
    header = ["transformer with", *_SHORT, "faithful, %", *_COSTS, "reported scores / seconds"]
    return {"Table 10": table(header, rows) + _basis(figures)}


def unseen(figures: Figures) -> dict[str, str]:
    systems = _by_system(figures)
    rows = [
        [name, *_scores(runs, _SHORT), *_shares(runs, "faithful")] for name, runs in systems.items()
    ]
    samples = [["a reference", figures["example"]["references"][0]]]
    samples += [[name, runs[0]["sample"] or NOTHING] for name, runs in systems.items()]
    return {
        "Unseen names": table(["model", *_SHORT, "faithful, %"], rows) + _basis(figures),
        "Texts with unseen names": table(["model", "text"], samples, words=2),
    }


def _steps(example: Figures) -> str:
    rows = [
        [f"`{bin}`", "yes" if bin in example["kept"] else "", f"{weight:+.3f}"]
        for bin, weight in example["weights"].items()
    ]
    references = (f"{number}. {text}" for number, text in enumerate(example["references"], 1))
    outcome = "diabetes" if example["label"] else "no diabetes"
    return "\n\n".join(
        [
            f"The SVM predicts {outcome}. LIME, and the cleaning:",
            table(["bin", "kept", "weight"], rows, words=2),
            "The linearized record, and its references:",
            "```\n" + example["source"].replace("</cell> ", "</cell>\n") + "\n```",
            "\n".join(references),
        ]
    )


def _basis(figures: Figures) -> str:
    seeds = len({run["seed"] for run in figures["runs"]})
    basis = f"\n\nSeeds: {seeds}. Test patients: {figures['patients'][-1]}, of whom "
    basis += f"{figures['new combinations']} have a set of bins that no training patient has."
    return basis if figures["wordnet"] else f"{basis} {ABSENT}"


def _by_system(figures: Figures) -> dict[str, list[Figures]]:
    systems: dict[str, list[Figures]] = {}
    for run in figures["runs"]:
        systems.setdefault(run["system"], []).append(run)
    return systems


def _scores(runs: Sequence[Figures], names: Sequence[str]) -> list[str]:
    return [interval((run[name] for run in runs), 3) for name in names]


def _shares(runs: Sequence[Figures], *names: str) -> list[str]:
    return [percent(run[name] for run in runs) for name in names]


def _settings(run: Figures) -> list[object]:
    return [f"{run['weights']:,}", run["rate"]]


def _costs(runs: Sequence[Figures]) -> list[str]:
    return [mean((run["training"] for run in runs), 0), mean((run["decoding"] for run in runs), 1)]
