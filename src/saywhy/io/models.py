"""Model files. Opening one runs no code of its own unless the user trusts it."""

import importlib
import re
import sys
import zipfile
from functools import partial, reduce
from pathlib import Path
from typing import Any

from saywhy.errors import ModelError, SaywhyError, listed, nearest, summary
from saywhy.io.disk import first_bytes
from saywhy.io.stock_parts import STOCK_PARTS
from saywhy.limits import MOST_MODEL_BYTES, require_within

_OLD_TORCH = b"\x8a\x0al\xfc\x9cF\xf9 j\xa8P\x19"  # its magic number, in a pickle
_CATBOOST_JSON = rb'\s*{\s*"(ctr_data|features_info|model_info|oblivious_trees|trees)"'
_WHOLE_MODULE = (
    "Save the whole module with torch.save(model, path), or load the weights into it in a Python "
    "file and give module:attribute."
)


def open_model(source: str, *, trust: bool) -> Any:
    path = Path(source)
    try:
        is_named = not path.exists() and re.fullmatch(r"[\w.]+:[\w.]+", source)
        if is_named or trust:
            # A user's own transformers live in the working folder, which a command's path lacks.
            sys.path.insert(0, str(Path.cwd()))
        return _imported(source) if is_named else _from_file(path, trust)
    except SaywhyError:
        raise
    except ImportError as error:
        raise ModelError(
            f"{source} needs a module that cannot be imported ({summary(error)}). Install it, or "
            "run saywhy in the folder that holds it."
        ) from error
    except Exception as error:  # each format fails in its own way
        raise ModelError(
            f"{source} cannot be opened ({summary(error)}). Check the name, or save the model "
            "again with the library versions that are installed here."
        ) from error


def _imported(source: str) -> Any:
    module, _, attribute = source.partition(":")
    imported = importlib.import_module(module.removesuffix(".py"))
    try:
        return reduce(getattr, attribute.split("."), imported)
    except AttributeError as error:
        names = (name for name in dir(error.obj) if not name.startswith("_"))
        raise ModelError(f"{source} does not exist. {nearest(error.name, names)}") from None


def _from_file(path: Path, trust: bool) -> Any:
    start = first_bytes(path)
    is_archive = start.startswith(b"PK")
    if not trust:
        size = _unpacked_size(path) if is_archive else path.stat().st_size
        remedy = "Pass --trust if you trust where it came from."
        require_within(path, size, "bytes unpacked", MOST_MODEL_BYTES, remedy)
    members = _members(path) if is_archive else set()
    if "schema.json" in members:
        return _from_skops(path, trust)
    if "data.pkl" in members or (start.startswith(b"\x80") and _OLD_TORCH in start):
        return _from_torch(path, trust, is_script="constants.pkl" in members)
    if start.startswith(b"CBM1") or re.match(_CATBOOST_JSON, start):
        import catboost

        return catboost.CatBoost().load_model(str(path), "cbm" if start[:4] == b"CBM1" else "json")
    if start.startswith((b"tree\n", b"tree\r\n")):
        import lightgbm

        return lightgbm.Booster(model_str=path.read_text(encoding="utf-8"))
    if start.lstrip().startswith(b"{"):
        import xgboost

        return xgboost.Booster(model_file=bytearray(path.read_bytes()))
    is_pickle = start.startswith(b"\x80") or path.suffix in (".pkl", ".pickle", ".joblib", ".gz")
    if is_archive or not is_pickle:
        raise ModelError(
            f"{path} is not a model file. Give a .skops file, a LightGBM, XGBoost or CatBoost "
            "model file, a pickle, joblib or torch file with --trust, or module:attribute."
        )
    if not trust:
        raise ModelError(
            f"{path} is a pickle or joblib file, which runs code when it is opened. Pass --trust "
            "if you trust where it came from, or save the model with skops."
        )
    import joblib

    return joblib.load(path)


def _members(path: Path) -> set[str]:
    """torch keeps its own in a folder of any name."""
    with zipfile.ZipFile(path) as archive:
        return {name.split("/", 1)[-1] for name in archive.namelist()}


def _unpacked_size(path: Path) -> int:
    """As the archive states it, since Python unpacks no more."""
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        for name in archive.namelist():
            if size <= MOST_MODEL_BYTES and name.endswith(".npz"):  # a sparse array's own archive
                with archive.open(name) as inner, zipfile.ZipFile(inner) as arrays:
                    size += sum(member.file_size for member in arrays.infolist())
        return size


def _from_torch(path: Path, trust: bool, *, is_script: bool) -> Any:
    if not trust:
        raise ModelError(
            f"{path} is a torch file, which runs code when it is opened. Pass --trust if you trust "
            f"where it came from. A state dict alone is no model. {_WHOLE_MODULE}"
        )
    import torch

    load: Any = torch.jit.load if is_script else partial(torch.load, weights_only=False)
    model = load(path, map_location="cpu")
    if not isinstance(model, torch.nn.Module):
        raise ModelError(
            f"{path} holds a state dict or other data, and not the model's code. {_WHOLE_MODULE}"
        )
    return model


def _skops() -> Any:
    """It imports all of scikit-learn, whose shims would bring in torch and Dask: 2 s and 200 MB."""
    shims = [f"sklearn.externals.array_api_compat.{name}" for name in ("torch", "dask")]
    barred = [name for name in shims if name not in sys.modules]
    sys.modules.update(dict.fromkeys(barred))  # type: ignore[arg-type]
    try:
        return importlib.import_module("skops.io")
    finally:
        for name in barred:
            del sys.modules[name]


def _from_skops(path: Path, trust: bool) -> Any:
    io = _skops()
    types = io.get_untrusted_types(file=path)
    unknown = [name for name in types if name not in STOCK_PARTS]
    if unknown and not trust:
        raise ModelError(
            f"{path} holds {listed(unknown)}, which may run code. Pass --trust if you trust "
            "where it came from."
        )
    return io.load(path, trusted=types)
