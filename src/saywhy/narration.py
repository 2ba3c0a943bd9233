"""narrate: from attributions made elsewhere to their Evidence, and on through the pipeline."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, get_args

from saywhy.data.classes import as_labels
from saywhy.data.context import Context
from saywhy.data.evidence import Scale
from saywhy.data.explanation import Explanation, Length
from saywhy.errors import require_choice
from saywhy.execution.batches import in_batches
from saywhy.explanations import Explanations
from saywhy.io.glossaries import with_descriptions
from saywhy.pipeline import Pipeline
from saywhy.planning import selection
from saywhy.settings import GlossaryLike, NarratorLike, Settings
from saywhy.tables.background.profiles import plain
from saywhy.tables.background.spreads import spread
from saywhy.tables.imported import forms
from saywhy.tables.imported.alignment import Tables, aligned
from saywhy.tables.imported.encodings import encoding_of, fitted_columns
from saywhy.tables.imported.evidence import Importer
from saywhy.tables.imported.meanings import meanings
from saywhy.tables.imported.originals import originals
from saywhy.tables.imported.outcomes import settled
from saywhy.tables.imported.predictions import understood
from saywhy.tables.imported.values import values_of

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
    settings = Settings(
        narrator=narrator,
        length=length,
        reasons=reasons,
        seed=seed,
        glossary=glossary,
        subject=subject,
        outcomes=outcomes,
    )
    target, id = (None if name is None else str(name) for name in (target, id))
    labels = as_labels(labels, plain)

    tables = Tables(rows, background, predictions, id, target).read(fitted_columns(groups))
    encoding = encoding_of(groups, tables)  # the model's inputs, and the column behind each
    given = forms.read(attributions, tables, encoding)  # one shape for every form
    given = replace(given, scale=scale or given.scale)
    tables, ids = aligned(tables, given)  # rows and predictions in its order
    found = originals(given, tables, encoding, settings.glossary)  # encoded columns summed
    predicted = understood(found.given, tables.predictions, labels, positive, threshold)
    outputs = settled(found.given, predicted)  # the class and the scale of the weights
    with settings.fitting_glossary():
        words = with_descriptions(settings.glossary, found.given.descriptions)
        words = settings.glossary = meanings(words, found, tables, outputs)
    values = values_of(found, words)  # what there is to say of each cell
    importer = Importer(outputs, values, words, target)

    spreads = {name: spread(*column) for name, column in values.background.items()}
    fingerprint = ascii((spreads, predicted.labels, scale, positive, threshold))
    signature = settings.signature("imported", target, fingerprint)
    pipeline = Pipeline(settings, signature, Context(words, spreads))
    select = partial(selection.select, length=length, reasons=settings.reasons)

    def tell(batch: slice) -> list[Explanation]:
        evidence = [importer.evidence(row, select) for row in range(batch.start, batch.stop)]
        return pipeline(ids[batch], evidence)

    return in_batches(tell, ids, size=BATCH, on_error=on_error, kind="table")
