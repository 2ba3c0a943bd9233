"""A reader for each form that attributions come in."""

from dataclasses import replace
from typing import Any

from saywhy.errors import AttributionError, blaming
from saywhy.tables import frames
from saywhy.tables.imported.alignment import Tables, by_id, labels_of
from saywhy.tables.imported.attributions import Attributions, are_numbered
from saywhy.tables.imported.encodings import Encoding
from saywhy.tables.imported.forms import arrays, exports, lime_objects, shap_objects


def read(given: Any, tables: Tables, encoding: Encoding) -> Attributions:
    inputs, count = encoding.inputs, None if tables.rows is None else len(tables.rows)
    several = given if isinstance(given, list | tuple) and given else [given]
    if all(type(one).__name__ == "Cohorts" or hasattr(one, "op_history") for one in several):
        return shap_objects.from_shap(several, inputs)
    if all(hasattr(one, "as_map") for one in several):
        return lime_objects.from_lime(several, inputs)
    given = lime_objects.from_lists(several) or given
    if not frames.has_names(given):
        return arrays.from_array(given, inputs, count)
    with blaming(AttributionError):
        frame = by_id(frames.as_frame(given).rename(columns=str), tables.id)
    if not are_numbered(frame.columns):
        return exports.from_frame(frame, tables, {*(inputs or ()), *encoding.owners})
    found = arrays.from_array(frame.to_numpy(), inputs, count)
    return replace(found, index=labels_of(frame)) if len(frame) == len(found.weights) else found
