"""The models that are compared, each of about the same size."""

from dataclasses import dataclass, replace
from itertools import count

from research.narrative.recurrent import CopyNet, Lstm, PointerGenerator, Seq2Seq
from saywhy.training.narrator.model import CopyTransformer, Writer
from saywhy.writing.transformer.architecture import Architecture
from saywhy.writing.transformer.linearization import Vocabulary

OURS = Architecture(decoder_layers=2, hidden=128)
NO_COPIES = replace(OURS, copies=False)
PLAIN = replace(NO_COPIES, norm="layer", activation="relu")
DEEP = replace(OURS, encoder_layers=8, decoder_layers=8)


@dataclass(frozen=True)
class System:
    kind: type[Writer]
    architecture: Architecture = OURS
    rates: tuple[float, ...] = (0.003, 0.01)  # the validation loss of the first seed picks one
    warms_up: bool = True

    def build(self, vocabulary: Vocabulary) -> Writer:
        """A recurrent model's state is widened until it has as many weights as the transformer."""
        if self.kind is CopyTransformer:
            return CopyTransformer(self.architecture, vocabulary)
        budget = weights(CopyTransformer(OURS, vocabulary))
        sizes = (replace(self.architecture, hidden=hidden) for hidden in count(64, 4))
        models = (self.kind(size, vocabulary) for size in sizes)
        return next(model for model in models if weights(model) >= budget)


def weights(model: Writer) -> int:
    return sum(one.numel() for one in model.parameters())


def _transformer(architecture: Architecture, **changes: object) -> System:
    return System(CopyTransformer, replace(architecture, **changes))  # type: ignore[arg-type]


MODIFIED = "modified transformer"

MODELS = {
    "LSTM": System(Lstm, NO_COPIES),
    "sequence-to-sequence": System(Seq2Seq, NO_COPIES),
    "standard transformer": _transformer(PLAIN, positions="sequence"),
    "pointer-generator": System(PointerGenerator),
    "CopyNet": System(CopyNet),
    MODIFIED: _transformer(OURS),
}

ABLATIONS = {
    # The five rows of the paper's Table 10.
    "none of the four": _transformer(PLAIN, beam=1),
    "copying, Leaky ReLU": _transformer(OURS, norm="layer", beam=1),
    "copying, RMS": _transformer(OURS, activation="relu", beam=1),
    "copying, RMS, beam": _transformer(OURS, activation="relu"),
    "all four": MODELS[MODIFIED],
    "all four, no positions": _transformer(OURS, positions="none"),
    "all four, standard positions": _transformer(OURS, positions="sequence"),
    "the paper's exact settings": System(
        CopyTransformer, replace(DEEP, positions="none", norm_first=False), (0.01,), warms_up=False
    ),
    "8 + 8 layers with our changes": System(CopyTransformer, DEEP, (0.01,)),
}

UNSEEN = {
    "modified transformer without copying": _transformer(NO_COPIES),
    **{name: MODELS[name] for name in ("pointer-generator", "CopyNet", MODIFIED)},
}
