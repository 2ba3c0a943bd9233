"""The paper's Tables 7 to 9, from a tally of ratings, beside the reported ones."""

from research.markdown import NOTHING, mean, table
from research.narrative.systems import MODELS, MODIFIED
from research.runs import Figures
from research.study.questionnaire import FAITHFULNESS, OF_BOTH, OF_TEXTS, RAW

# Each in the order of MODELS.
_TABLE_7 = {
    "fluency": (-0.56, -0.32, 0.34, 0.32, 0.36, 0.79),
    "relevance": (-0.21, -0.05, 0.45, 0.48, 0.63, 0.86),
    "style": (0.25, 0.32, 0.36, 0.82, 0.45, 0.76),
}
_TABLE_8 = {
    "Yes": (30, 42, 76, 69, 71, 82),
    "No": (52, 34, 14, 20, 19, 6),
    "Partially": (8, 21, 7, 6, 7, 5),
    "Can't say": (10, 3, 3, 5, 3, 7),
}
_TABLE_9 = {"readability": (0.2, 0.89), "understanding": (-0.72, 0.78), "trust": (-0.45, 0.84)}


def ratings(figures: Figures) -> dict[str, str]:
    def score(question: str, system: str) -> str:
        found = figures["scores"].get(question, {}).get(system)
        if found is None:
            return NOTHING
        return f"{found['mean']:.2f}" + ("" if found["p"] is None else f" (p = {found['p']:.2g})")

    def share(answer: str, system: str) -> str:
        shares = figures["faithfulness"].get(system)
        return f"{100 * shares[answer]:.0f}" if shares else NOTHING

    seven: list[list[object]] = []
    for question in (*OF_TEXTS, "rank"):
        seven.append([question, *(score(question, system) for system in MODELS)])
        seven += [["reported", *_TABLE_7[question]]] if question in _TABLE_7 else []
    eight: list[list[object]] = []
    for answer in FAITHFULNESS:
        eight += [[answer, *(share(answer, s) for s in MODELS)], ["reported", *_TABLE_8[answer]]]
    nine = [[q, score(q, RAW), score(q, MODIFIED), *_TABLE_9[q]] for q in OF_BOTH]
    alphas = [[question, mean([alpha], 2)] for question, alpha in figures["agreement"].items()]
    basis = (
        f"\n\nRaters: {figures['raters']}. Answers: {figures['answers']:,}. Unanswered: "
        f"{figures['unanswered']:,}. Ratings run from -1 to 1, and the best rank is 1. Each p is "
        f"against the {MODIFIED}."
    )
    return {
        "Table 7": table(["question", *MODELS], seven) + basis,
        "Table 8": table(["faithful, %", *MODELS], eight),
        "Table 9": table(
            ["question", RAW, "narrative", "raw, reported", "narrative, reported"], nine
        ),
        "Agreement": table(["question", "Krippendorff's alpha"], alphas),
    }
