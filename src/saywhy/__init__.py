"""Say why a model made a prediction, in plain words, with every statement checked."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from saywhy.checking.claims import Claim as Claim
    from saywhy.checking.claims import Verdict as Verdict
    from saywhy.data.explanation import Explanation as Explanation
    from saywhy.data.glossary import Glossary as Glossary
    from saywhy.data.trace import Trace as Trace
    from saywhy.errors import SaywhyError as SaywhyError
    from saywhy.explainer import Explainer as Explainer
    from saywhy.explanations import Explanations as Explanations
    from saywhy.explanations import load as load
    from saywhy.narration import narrate as narrate
    from saywhy.sequence_explainer import SequenceExplainer as SequenceExplainer
    from saywhy.sequences.networks.memory import MemoryNetwork as MemoryNetwork
    from saywhy.text_check import check as check
    from saywhy.training.memory.train import train_memory as train_memory

# Imported on first use, so that `saywhy --help` does not wait for pandas and scikit-learn.
_MODULES = {
    "Claim": "checking.claims",
    "Explainer": "explainer",
    "Explanation": "data.explanation",
    "Explanations": "explanations",
    "Glossary": "data.glossary",
    "MemoryNetwork": "sequences.networks.memory",
    "SaywhyError": "errors",
    "SequenceExplainer": "sequence_explainer",
    "Trace": "data.trace",
    "Verdict": "checking.claims",
    "check": "text_check",
    "load": "explanations",
    "narrate": "narration",
    "train_memory": "training.memory.train",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version("saywhy")
    if name not in _MODULES:
        raise AttributeError(f"module 'saywhy' has no attribute {name!r}")
    return getattr(import_module(f"saywhy.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
