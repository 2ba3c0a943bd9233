"""Say why a model made a prediction, in plain words, with every statement checked."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from saywhy.checker import Claim, Verdict
    from saywhy.checking import check
    from saywhy.errors import SaywhyError
    from saywhy.explainer import Explainer
    from saywhy.explanation import Explanation
    from saywhy.explanations import Explanations, load
    from saywhy.glossary import Glossary
    from saywhy.narration import narrate
    from saywhy.sequence_explainer import SequenceExplainer
    from saywhy.sequences.memory import MemoryNetwork
    from saywhy.trace import Trace
    from saywhy.training.memory import train_memory

__all__ = [
    "Claim",
    "Explainer",
    "Explanation",
    "Explanations",
    "Glossary",
    "MemoryNetwork",
    "SaywhyError",
    "SequenceExplainer",
    "Trace",
    "Verdict",
    "check",
    "load",
    "narrate",
    "train_memory",
]

# Imported on first use, so that `saywhy --help` does not wait for pandas and scikit-learn.
_MODULES = {
    "Claim": "checker",
    "Explainer": "explainer",
    "Explanation": "explanation",
    "Explanations": "explanations",
    "Glossary": "glossary",
    "MemoryNetwork": "sequences.memory",
    "SaywhyError": "errors",
    "SequenceExplainer": "sequence_explainer",
    "Trace": "trace",
    "Verdict": "checker",
    "check": "checking",
    "load": "explanations",
    "narrate": "narration",
    "train_memory": "training.memory",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version("saywhy")
    if name not in _MODULES:
        raise AttributeError(f"module 'saywhy' has no attribute {name!r}")
    return getattr(import_module(f"saywhy.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
