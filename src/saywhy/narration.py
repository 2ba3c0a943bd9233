"""narrate: from attributions made elsewhere to their Evidence, and on through the pipeline."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal, get_args

from saywhy.data.context import Context
from saywhy.data.evidence import Scale
from saywhy.data.explanation import Explanation, Length
from saywhy.errors import require_choice
from saywhy.execution.batches import in_batches
from saywhy.explanations import Explanations
from saywhy.pipeline import Pipeline
from saywhy.planning import selection
from saywhy.settings import GlossaryLike, NarratorLike, Settings
from saywhy.tables.imported.importer import Importer
from saywhy.tables.models.decisions import require_list

BATCH = 256


def narrate(
    attributions: Any,
    rows: Any = None,
    *,
    background: Any = None,
    predictions: Any = None,
    scale: Scale | None = None,
    groups: Any = None,
    glossary: GlossaryLike = None,
    subject: str | None = None,
    outcomes: Mapping[Any, str] | None = None,
    narrator: NarratorLike = "auto",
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
    settings = Settings(
        narrator=narrator,
        length=length,
        reasons=reasons,
        seed=seed,
        glossary=glossary,
        subject=subject,
        outcomes=outcomes,
    )
    target = None if target is None else str(target)
    with settings.fitting_glossary():
        importer = Importer(
            attributions,
            rows,
            background=background,
            predictions=predictions,
            scale=scale,
            groups=groups,
            glossary=settings.glossary,
            target=target,
            labels=labels,
            positive=positive,
            threshold=threshold,
            id=None if id is None else str(id),
        )
    settings.glossary = importer.glossary
    signature = settings.signature("imported", target, importer.fingerprint)
    pipeline = Pipeline(settings, signature, Context(settings.glossary, importer.spreads))
    select = partial(selection.select, length=length, reasons=settings.reasons)

    def tell(batch: slice) -> list[Explanation]:
        found = [importer.evidence(row, select) for row in range(batch.start, batch.stop)]
        return pipeline(importer.ids[batch], found)

    return in_batches(tell, importer.ids, size=BATCH, on_error=on_error, kind="table")
