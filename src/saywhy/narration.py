"""The road for attributions made elsewhere: Evidence -> Plan -> text -> Verdict -> Explanation."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args

from saywhy.checking import Checkers
from saywhy.data.context import Context
from saywhy.data.evidence import Scale
from saywhy.data.explanation import Explanation
from saywhy.data.glossary import Glossary
from saywhy.errors import require_choice
from saywhy.execution.batches import in_batches
from saywhy.explanations import Explanations
from saywhy.io.glossaries import as_glossary
from saywhy.pipeline import Teller
from saywhy.planning import selection
from saywhy.planning.plan import Length
from saywhy.tables.imported.importer import Importer
from saywhy.tables.models.decisions import require_list
from saywhy.writing import choice

BATCH = 256


def narrate(
    attributions: Any,
    rows: Any = None,
    *,
    background: Any = None,
    predictions: Any = None,
    scale: Scale | None = None,
    groups: Any = None,
    glossary: Glossary | Mapping[str, Any] | str | os.PathLike[str] | None = None,
    narrator: str | os.PathLike[str] | choice.Function = "auto",
    length: Length = "standard",
    reasons: int = 4,
    target: str | None = None,
    labels: Sequence[Any] | None = None,
    positive: Any = None,
    threshold: float | None = None,
    id: str | None = None,
    seed: int = 0,
    on_error: Literal["raise", "record"] = "raise",
) -> Explanations:
    """One explanation for each row of attributions from shap, lime, a booster, Captum or a frame.

    A text says only what is given here. docs/narrate.md describes the arguments.
    """
    if scale is not None:
        require_choice("scale", scale, get_args(Scale))
    require_list(labels)
    teller = Teller(narrator, length, reasons, seed)
    target = None if target is None else str(target)
    with teller.narrator.glossary_with(
        None if glossary is None else as_glossary(glossary)
    ) as words:
        importer = Importer(
            attributions,
            rows,
            background=background,
            predictions=predictions,
            scale=scale,
            groups=groups,
            glossary=words,
            target=target,
            labels=labels,
            positive=positive,
            threshold=threshold,
            id=None if id is None else str(id),
        )
    context, settings = Context(words, importer.spreads), (target, words.model_dump())
    signature = teller.signature("imported", *settings, importer.fingerprint)
    checker_for = Checkers(words)

    def tell(batch: slice) -> list[Explanation]:
        found = [
            selection.select(importer.evidence(row), teller.length, teller.reasons)
            for row in range(batch.start, batch.stop)
        ]
        ids = importer.ids[batch]
        return teller.tell(ids, found, list(map(checker_for, found)), signature, context)

    return in_batches(tell, importer.ids, size=BATCH, on_error=on_error, kind="table")
