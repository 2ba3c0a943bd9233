"""Files of sequences: JSON Lines, an event log, or a table with a column of texts."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from saywhy.cli.options import Flags, keywords
from saywhy.cli.reading import Reader
from saywhy.errors import DataError, GlossaryError, ModelError, SettingError, listed, naming
from saywhy.explanations import Explanations
from saywhy.io.expected import Known
from saywhy.io.glossaries import with_labels
from saywhy.io.json_lines import objects
from saywhy.io.reader import is_json
from saywhy.sequence_explainer import SequenceExplainer
from saywhy.sequences.inputs.event_logs import Layout
from saywhy.tables.models.sources import Source

_REMEDY = (
    'Put one sequence on each line, as in {"id": "a", "segments": ["First.", "Second."]}. For an '
    "event log in a table, pass --case and --event."
)


def holds_sequences(path: Path, model: Any, background: Path | None) -> bool:
    """JSON Lines may also hold a table, even one with a column "text"."""
    if not is_json(path):
        return False
    _, first = next(objects(path, "Put one row or sequence on each line, as an object."), (0, {}))
    keys = {key.strip().lower() for key in first}
    return "segments" in keys or ("text" in keys and not (background or Source(model).width))


def read_sequences(path: Path, layout: Layout, read: Reader) -> Any:
    if not layout.case and is_json(path):
        return [record for _, record in objects(path, _REMEDY)]
    # Only these are read as numbers or dates: an event "007" or "NA" is just that.
    typed = list(
        dict.fromkeys(filter(None, [layout.time, *layout.details, layout.target or "label"]))
    )
    texts = [layout.case, layout.event] if layout.case else [layout.id or "id", "text", "query"]
    known = {layout.time: Known(only_orders=True)} if layout.time else {}
    table = read(path, columns=typed, known=known, labels=list(filter(None, texts)), target=None)
    if not layout.case and "text" not in table:
        raise DataError(
            f"{path} has no column 'text', among {listed(table)}. If it is an event log, name its "
            "columns with --case and --event."
        )
    if layout.event in table and table[layout.event].dtype.kind == "O":
        table[layout.event] = table[layout.event].str.normalize("NFC")
    return table


def sequence_explainer(model: Any, background: Path | None, flags: Flags) -> SequenceExplainer:
    if background is not None:
        raise SettingError("Sequences are explained without a table. Leave --background out.")
    if flags["group"]:
        raise SettingError("Only a table's columns can be grouped. Leave --group out.")
    settings = keywords(flags)
    settings["glossary"] = with_labels(flags["glossary"])
    with naming(flags["glossary"], GlossaryError):
        return SequenceExplainer(model, **settings)


def explain_sequences(
    model: Any, data: Path, background: Path | None, flags: Flags
) -> Explanations:
    explainer = sequence_explainer(model, background, flags)
    rows = read_sequences(data, replace(explainer._layout, target=flags["target"]), Reader(flags))
    with naming(data, DataError, ModelError):
        return explainer.explain(rows, flags["on_error"])
