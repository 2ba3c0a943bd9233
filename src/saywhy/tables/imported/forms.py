"""Which form attributions are in."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from saywhy.errors import AttributionError, blaming
from saywhy.tables import frames
from saywhy.tables.imported import arrays, exports, lime_objects, shap_objects
from saywhy.tables.imported.alignment import Tables, by_id, labels_of
from saywhy.tables.imported.encodings import Encoding
from saywhy.tables.imported.handover import Handover, are_numbered


def read(given: Any, tables: Tables, encoding: Encoding) -> Handover:
    inputs, count = encoding.inputs, None if tables.rows is None else len(tables.rows)
    several = given if isinstance(given, list | tuple) and given else [given]
    if all(map(shap_objects.is_of_shap, several)):
        return shap_objects.from_shap(several, inputs)
    if all(hasattr(one, "as_map") for one in several):
        return lime_objects.from_lime(several, inputs)
    if _are_pairs(several) or all(map(_are_pairs, several)):
        given = [dict(pairs) for pairs in ([several] if _are_pairs(several) else several)]
    if not frames.has_names(given):
        return arrays.from_array(given, inputs, count)
    with blaming(AttributionError):
        frame = by_id(frames.as_frame(given).rename(columns=str), tables.id)
    if not are_numbered(list(frame.columns)):
        return exports.from_frame(frame, tables, {*(inputs or ()), *encoding.owners})
    handover = arrays.from_array(frame.to_numpy(), inputs, count)
    is_by_row = len(frame) == len(handover.weights)
    return replace(handover, index=labels_of(frame)) if is_by_row else handover


def _are_pairs(given: Sequence[Any]) -> bool:
    """As lime's as_list gives."""
    pairs = given if isinstance(given, list) else []
    return bool(pairs) and all(
        isinstance(p, list | tuple) and len(p) == 2 and isinstance(p[0], str) for p in pairs
    )
